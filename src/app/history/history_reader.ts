import { deserialize, serialize } from "node:v8";
import { buildHistory } from "../../insight/history/build_history.ts";
import { type Commit, shortBlob } from "../../insight/history/commit.ts";
import { History, type HistoryData } from "../../insight/history/history.ts";
import { groupDigits } from "../../model/wording.ts";
import { GitError } from "../git_error.ts";
import type { Progress } from "../ports.ts";
import type { Workspace } from "../workspace.ts";
import { gitLines } from "./git_output.ts";
import { readCommits } from "./read_commits.ts";

const CACHE_NAME = "history-1";
/** The same without the commits' own text, which is nine tenths of it. */
const OUTLINE_NAME = "history-outline-1";
/** Older commits weigh next to nothing in any score, and memory has its limits. */
const MOST_COMMITS = 250_000;

/** The history of one HEAD, as far as the clone has it. */
export interface KnownHistory {
  readonly history: History;
  readonly head: string | undefined;
  /** The commits at which a shallow clone ends. What was worked out from another edge does not hold. */
  readonly edge: string;
  /** The clone may lack old trees and blobs. */
  readonly isPartial: boolean;
  /** Why older commits are missing, if they are. */
  readonly cutShort?: string;
}

type Stored = Omit<KnownHistory, "history"> & { readonly data: HistoryData };

/** Keeps a checkout's history current. Each commit is read from git once. */
export class HistoryReader {
  /** How many commits it has had to read from git. */
  commitsRead = 0;
  readonly #workspace: Workspace;
  #last: KnownHistory | undefined;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  /** With `outline`, the caller asks only which files changed together, and never for a commit itself. */
  async current(progress: Progress, { force = false, outline = false } = {}): Promise<KnownHistory> {
    const { git, cache } = this.#workspace;
    const state = ["rev-parse", "--is-shallow-repository", "--quiet", "--verify", "HEAD^{commit}"];
    const [shallow, head] = await gitLines(git, state, { okCodes: [0, 1] });
    const edge = shallow === "true" && head
      ? (await gitLines(git, ["rev-list", "--max-parents=0", head])).sort().join()
      : "";
    const isCurrent = (known?: KnownHistory) => known && known.head === head && known.edge === edge;

    const light = outline && !this.#last ? this.stored(OUTLINE_NAME) : undefined;
    if (isCurrent(light)) return light!;
    // Another process may have read the new commits already.
    const earlier = force ? undefined : isCurrent(this.#last) ? this.#last : this.stored() ?? this.#last;
    if (isCurrent(earlier)) return this.#last = earlier!;
    const stored = await this.#read(head, edge, earlier?.edge === edge ? earlier.history : undefined, progress);
    cache.put(CACHE_NAME, serialize(stored));
    cache.put(OUTLINE_NAME, serialize({ ...stored, data: { ...stored.data, text: new Uint8Array() } }));
    return this.#last = { ...stored, history: new History(stored.data) };
  }

  /** The history as it was last read, by any process. */
  stored(name = CACHE_NAME): KnownHistory | undefined {
    const bytes = this.#workspace.cache.get(name);
    try {
      const stored: Stored | undefined = bytes && deserialize(bytes);
      return stored && { ...stored, history: new History(stored.data) };
    } catch {
      // It is damaged, or from another runtime, and will be replaced.
      return undefined;
    }
  }

  async #read(
    head: string | undefined,
    edge: string,
    earlier: History | undefined,
    progress: Progress,
  ): Promise<Stored> {
    const { git, objects } = this.#workspace;
    if (head === undefined) return { head, edge, isPartial: false, data: buildHistory(head, new Map(), new Map()) };
    const known = new Map<string, Commit>([...earlier?.allCommits() ?? []].map((commit) => [commit.hash, commit]));
    // The earlier HEAD may have been rebased away and pruned.
    const without = earlier?.length ? ["--ignore-missing", `^${earlier.commit(0).hash}`] : [];
    const [listed, promisors, tree] = await Promise.all([
      gitLines(git, ["rev-list", `--max-count=${MOST_COMMITS}`, ...without, head, "--"]),
      gitLines(git, ["config", "--get-regexp", "^(remote\\..*\\.promisor|extensions\\.partialclone)$"], {
        okCodes: [0, 1],
      }),
      objects.listTree(head),
    ]);
    const isPartial = promisors.length > 0;
    const hashes = listed.filter((hash) => !known.has(hash));
    const onProgress = (done: number) => progress("history", done, hashes.length);
    onProgress(0);
    await readCommits(git, hashes, known, { exactRenamesOnly: isPartial, onProgress }).catch((error) => {
      if (!(isPartial && error instanceof GitError)) throw error;
    });

    this.commitsRead += hashes.length;
    const data = buildHistory(head, known, new Map([...tree].map(([path, { blob }]) => [path, shortBlob(blob)])));
    const lacksCommits = !known.has(head) ||
      [...known.values()].some(({ parents }) => parents.some((id) => !known.has(id)));
    let cutShort: string | undefined;
    if (edge !== "") cutShort = "this clone is shallow (`git fetch --unshallow` gets the rest)";
    else if (lacksCommits && isPartial) cutShort = "this partial clone lacks the trees of older commits";
    else if (lacksCommits) cutShort = `only the newest ${groupDigits(MOST_COMMITS)} commits are read`;
    return { head, edge, isPartial, cutShort, data };
  }
}
