import { remember } from "../../model/collections.ts";
import { type Commit, type Comparison, comparisonOf, type Edit, type ShortBlob } from "./commit.ts";
import { listAt, type Lists } from "./lists.ts";

/** A commit is its position, from 0 for the newest. A path or a file is its position in `paths`. */
export interface HistoryData {
  readonly paths: readonly string[];
  readonly headBlobs: readonly ShortBlob[];
  /** Author dates, in milliseconds since 1970. */
  readonly times: Float64Array;
  readonly parents: Lists;
  /** By path, the commits and merges that have an edit under just that name. */
  readonly editedAt: Lists;
  /** By commit, the file of each edit, under its latest name. */
  readonly filesOfCommits: Lists;
  readonly commitsOfFiles: Lists;
  /** Each `Commit` as a line of JSON. Most questions need none of them. */
  readonly text: Uint8Array;
  readonly offsets: Uint32Array;
}

/** Every commit that one HEAD reaches. Files go by their latest names, and merges count only for lines. */
export class History {
  readonly data: HistoryData;
  readonly #pathIds: Map<string, number>;
  readonly #commits = new Map<number, Commit>();
  readonly #edits = new Map<number, Map<string, Edit>>();

  constructor(data: HistoryData) {
    this.data = data;
    this.#pathIds = new Map(data.paths.map((path, id) => [path, id]));
  }

  get length(): number {
    return this.data.times.length;
  }

  commit(at: number): Commit {
    return remember(this.#commits, at, () => this.#decode(at));
  }

  *allCommits(): Iterable<Commit> {
    for (let at = 0; at < this.length; at++) yield this.#decode(at);
  }

  /** The latest author date among these commits. */
  latestDate(commits: readonly number[]): string | null {
    const { times } = this.data;
    return commits.length === 0 ? null : this.commit(commits.reduce((a, b) => times[b] > times[a] ? b : a)).date;
  }

  /** Whether any commit has touched this path. */
  knows(path: string): boolean {
    return this.#pathIds.has(path);
  }

  /** "" if HEAD has no such file. */
  headBlob(path: string): ShortBlob {
    return this.data.headBlobs[this.#pathIds.get(path) ?? -1] ?? "";
  }

  /** The commits that changed a file under any of its names, newest first. */
  commitsOf(path: string): Uint32Array {
    return this.#listOf(this.data.commitsOfFiles, path);
  }

  /** What one of a file's commits did to it. */
  comparisonAt(at: number, path: string): Comparison {
    const edit = listAt(this.data.filesOfCommits, at).indexOf(this.#pathIds.get(path)!);
    return comparisonOf(this.commit(at), this.commit(at).edits[edit]);
  }

  /** The commits and merges that changed just this path, newest first. */
  editedAt(path: string): Uint32Array {
    return this.#listOf(this.data.editedAt, path);
  }

  editAt(at: number, path: string): Edit {
    return remember(this.#edits, at, () => new Map(this.commit(at).edits.map((edit) => [edit[0], edit]))).get(path)!;
  }

  /** Which of `candidates` gave `path` the content that it has at `from`. As in git, the first parent is asked first. */
  originAmong(candidates: readonly number[], path: string, from: number): number | undefined {
    // Any other edit of the path on the way back shows that the content did not come down that way.
    const closed = new Set(this.editedAt(path));
    const { starts, items } = this.data.parents;
    for (const stack = [from]; stack.length > 0;) {
      const at = stack.pop()!;
      if (candidates.includes(at)) return at;
      if (at > candidates.at(-1)! || closed.has(at)) continue;
      closed.add(at);
      for (let parent = starts[at + 1] - 1; parent >= starts[at]; parent--) stack.push(items[parent]);
    }
    return candidates.find((at) => at >= from);
  }

  #listOf(lists: Lists, path: string): Uint32Array {
    const id = this.#pathIds.get(path);
    return id === undefined ? new Uint32Array() : listAt(lists, id);
  }

  #decode(at: number): Commit {
    return JSON.parse(decoder.decode(this.data.text.subarray(this.data.offsets[at], this.data.offsets[at + 1])));
  }
}

const decoder = new TextDecoder();
