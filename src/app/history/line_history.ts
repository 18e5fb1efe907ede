import { blame } from "../../insight/history/blame.ts";
import type { Comparison, HunksOf } from "../../insight/history/commit.ts";
import { lineLog } from "../../insight/history/line_log.ts";
import { comparisonsOf, type Version, versionsOf } from "../../insight/history/versions.ts";
import { hashText } from "../../model/hash.ts";
import type { Progress } from "../ports.ts";
import type { Workspace } from "../workspace.ts";
import type { KnownHistory } from "./history_reader.ts";
import { mapAuthors } from "./mailmap.ts";
import { readHunks } from "./read_hunks.ts";

/** Lines from 1, inclusive. */
export type LineRange = readonly [line: number, endLine: number];

/** The commits that changed a range of lines, newest first, with what each did. */
export interface RangeLog {
  /** Author dates, in milliseconds since 1970. */
  readonly times: readonly number[];
  readonly insertions: number;
  readonly deletions: number;
  /** Before the mailmap. */
  readonly authors: readonly string[];
  readonly lastDate: string | null;
}

/** What takes the lines of old versions: counts, blame, and the commits of a unit. Each is worked out on demand, once. */
export class LineHistory {
  readonly #workspace: Workspace;
  readonly #known: KnownHistory;
  readonly #progress: Progress;
  readonly #warn: (message: string) => void;

  constructor(workspace: Workspace, known: KnownHistory, call: { progress: Progress; warn(message: string): void }) {
    this.#workspace = workspace;
    this.#known = known;
    this.#progress = call.progress;
    this.#warn = call.warn;
  }

  /** A file's commits, newest first, with the lines that each added and removed. */
  async changesTo(path: string, most: number): Promise<{ at: number; insertions: number; deletions: number }[]> {
    const { history } = this.#known;
    const commits = [...history.commitsOf(path).subarray(0, most)];
    const comparisons = commits.map((at) => history.comparisonAt(at, path));
    const hunksOf = await this.#hunks(comparisons);
    return commits.map((at, row) => {
      const hunks = hunksOf(comparisons[row]) ?? [];
      const total = (side: 1 | 3) => hunks.reduce((sum, hunk) => sum + hunk[side], 0);
      return { at, insertions: total(3), deletions: total(1) };
    });
  }

  /** For each file, how many of its lines at HEAD each author wrote. */
  async linesByAuthor(paths: readonly string[]): Promise<Map<string, Map<string, number>>> {
    const { history } = this.#known;
    const blamed = await this.#derive("blame", paths.map((path) => [path, null]), (versions, hunksOf) => {
      const commits = [...blame(versions, hunksOf)];
      return [...totals(commits.map(([at, lines]) => [history.commit(at).author, lines]))];
    });
    const mapped = await mapAuthors(this.#workspace.git, [...blamed.values()].flat().map(([author]) => author));
    return new Map(
      [...blamed].map(([path, rows]) => [path, totals(rows.map(([author, lines]) => [mapped(author), lines]))]),
    );
  }

  /** How many of these files have their blame in the cache. */
  countBlamed(paths: readonly string[]): number {
    return paths.length -
      this.#workspace.cache.lacksFacts(paths.map((path) => this.#keyOf("blame", path, null))).length;
  }

  /** For each file, the log of each of these ranges of its lines at HEAD. */
  logsOf(ranges: ReadonlyMap<string, readonly LineRange[]>): Promise<Map<string, RangeLog[]>> {
    const { history } = this.#known;
    return this.#derive(
      "lines",
      [...ranges],
      (versions, hunksOf, asked) =>
        lineLog(versions, hunksOf, asked).map((edits) => ({
          times: edits.map(([at]) => history.data.times[at]),
          insertions: edits.reduce((sum, edit) => sum + edit[1], 0),
          deletions: edits.reduce((sum, edit) => sum + edit[2], 0),
          authors: [...new Set(edits.map(([at]) => history.commit(at).author))],
          lastDate: history.latestDate(edits.map(([at]) => at)),
        })),
    );
  }

  /** Answers one question for each file from the cache, and for the rest from one batch of hunks. */
  async #derive<Question, T>(
    kind: string,
    questions: readonly (readonly [path: string, Question])[],
    answer: (versions: Version[], hunksOf: HunksOf, question: Question) => T,
  ): Promise<Map<string, T>> {
    const { history, isPartial } = this.#known;
    const { cache } = this.#workspace;
    const answers = new Map<string, T>();
    const open: { path: string; question: Question; key: string; versions: Version[] }[] = [];
    for (const [path, question] of questions) {
      const key = this.#keyOf(kind, path, question);
      const cached = cache.getFacts(key);
      if (cached === undefined) open.push({ path, question, key, versions: versionsOf(history, path) });
      else answers.set(path, JSON.parse(cached));
    }
    const hunksOf = await this.#hunks(open.flatMap(({ versions }) => comparisonsOf(versions)));
    for (const { path, question, versions } of open) answers.set(path, answer(versions, hunksOf, question));
    // A partial clone may get the blobs that it lacks, and then has better answers.
    const lasting = open.filter(({ versions }) => !isPartial || comparisonsOf(versions).every(hunksOf));
    cache.putFacts(lasting.map(({ path, key }) => [key, JSON.stringify(answers.get(path))]));
    return answers;
  }

  /** An answer holds until the file is edited again, or the clone's edge moves. */
  #keyOf(kind: string, path: string, question: unknown): string {
    const { history, edge } = this.#known;
    const edits = history.editedAt(path);
    const past = edits.length === 0 ? "" : `${history.commit(edits[0]).hash}:${edits.length}`;
    return `${kind}:${history.headBlob(path)}:${past}:${hashText(JSON.stringify([path, question, edge]))}`;
  }

  async #hunks(comparisons: readonly Comparison[]): Promise<HunksOf> {
    const { isPartial } = this.#known;
    const onProgress = (done: number, total: number) => this.#progress("history", done, total);
    const hunksOf = await readHunks(this.#workspace, comparisons, { isPartial, onProgress });
    if (isPartial && !comparisons.every(hunksOf)) {
      this.#warn(
        "History is cut short: this partial clone lacks old versions of files, so their lines are not counted",
      );
    }
    return hunksOf;
  }
}

function totals(rows: readonly (readonly [string, number])[]): Map<string, number> {
  const sums = new Map<string, number>();
  for (const [name, count] of rows) sums.set(name, (sums.get(name) ?? 0) + count);
  return sums;
}
