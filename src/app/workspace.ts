import type { DatabaseSync } from "node:sqlite";
import type { Change, Snapshot } from "../model/snapshot.ts";
import type { Cache, IndexPorts } from "./ports.ts";

/** All that a use case may ask of one checkout. A mistake of the user's, or a failure of git's, is a `UserError`. */
export interface Workspace extends IndexPorts {
  readonly cache: MaintainedCache;
  /** Outside a repository only `changed` paths name a change, and whatever needs git's history is a `GitError`. */
  readonly isRepository: boolean;
  /** The absolute path of the root, for matching paths in imported reports. It belongs in no report. */
  readonly root: string;
  /** The current folder (or `--repo`) as a repository path: "" at the root. */
  readonly prefix: string;
  readonly store: Store;
  readonly git: Git;
  /** Another cache, in the store's `NAME.db`. */
  cacheNamed(name: string): MaintainedCache;

  nameChange(options: ChangeOptions): Promise<NamedChange>;
  /** HEAD with staged, unstaged and untracked edits, as they are now. Nothing is remembered between calls. */
  workingTree(): Promise<Snapshot>;
  /** A name that does not resolve is an error. A branch that exists only on `origin` is found there. */
  resolve(ref: string): Promise<{ readonly commit: string; readonly snapshot: Snapshot }>;
  /** The commit that is checked out, if there is one yet. */
  headCommit(): Promise<string | undefined>;
  /** The change from one commit to another, with no merge base. Without `base`, from the empty tree. */
  changeBetween(base: string | undefined, head: string): Promise<Change>;

  /**
   * A file that the user names: absolute, or relative to the process's folder. `undefined` if there is none. A last
   * line without a line end gains one.
   */
  readFile(path: string, options?: { maxBytes?: number }): Promise<Uint8Array | undefined>;
  /** The same in pieces. A file that does not exist is an error. */
  streamFile(path: string): AsyncIterable<Uint8Array>;
  /** Checks now that `path` may be written, and gives the function that replaces it atomically. */
  prepareOutput(path: string): Promise<(text: string) => Promise<void>>;

  /** Milliseconds since 1970. */
  now(): number;
  /** Ends workers and closes databases. */
  close(): void;
}

/** The default branch is the first of these that exists. */
export const DEFAULT_BRANCHES: readonly string[] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/** The ways to name a change. With none, it is the working tree against the default branch. */
export interface ChangeOptions {
  readonly base?: string;
  readonly head?: string;
  readonly workingTree?: boolean;
  /** Files or folders as the user typed them, from the root or from the current folder. */
  readonly changed?: readonly string[];
  /** The `snapshot` of an earlier change. If the store no longer has it, the other options name the change. */
  readonly since?: string;
}

export type NamedChange = KnownChange | UnknownChange;

interface ChangeDetails {
  readonly change: Change;
  /** For people: `origin/main...working tree`. */
  readonly label: string;
  /** The id of the head, when that is the working tree. It is a hash of content, and `since` takes it. */
  readonly snapshot?: string;
  /** What the report should tell the user, such as that `since` was not found. */
  readonly notes: readonly string[];
}

export interface KnownChange extends ChangeDetails {
  readonly kind: "known";
  /** The commit that `change.base` is, where it is one. */
  readonly baseCommit?: string;
  /** The change starts from the snapshot that `since` names. */
  readonly isSince?: boolean;
  /**
   * Set for the default change when HEAD adds no commit to the default branch. If the change then selects no test, it
   * is unknown, and this is the reason.
   */
  readonly addsNoCommit?: string;
}

/** Git cannot say what changed. `change` goes from the head to itself, so that its tests can be listed. */
export interface UnknownChange extends ChangeDetails {
  readonly kind: "unknown";
  /** One sentence, with how to do better. */
  readonly reason: string;
}

export interface MaintainedCache extends Cache {
  /** Drops what nothing has used for long, and gives free pages back if there are many. */
  optimize(): { readonly dropped: number; readonly vacuumed: boolean };
}

/** The root's `.impactweave` folder, made on first use. Names are plain file names inside it. */
export interface Store {
  /** Why nothing can be stored here, as a clause, or `undefined` if all is well. */
  whyUnavailable(): string | undefined;
  /** Whether the file is there. It never makes the store, and is false where the store is refused. */
  has(name: string): boolean;
  readText(name: string): string | undefined;
  /**
   * Opens or creates a database: WAL, incremental vacuum, and waiting when busy. The workspace closes it. An
   * unavailable store is a `UserError`; SQLite's own errors pass through, and the file is left as it is.
   */
  openDatabase(name: string): DatabaseSync;
  /** Gives `use` a database made of these bytes, such as a file of coverage.py's. It needs no store. */
  withDatabaseCopy<T>(bytes: Uint8Array, use: (database: DatabaseSync) => T): T;
  /**
   * Takes an OS file lock, which dies with the process, and gives the function that releases it; or `undefined` if
   * another holder kept it for `waitMs`. Without a store nothing is shared, and the lock is always granted.
   */
  lock(name: string, waitMs?: number): Promise<(() => void) | undefined>;
}

/**
 * Git at the root. It runs no program that its configuration names, fetches nothing, and takes paths literally. Callers
 * still put `--end-of-options` before revisions, and give `--no-ext-diff --no-textconv` to whatever prints a diff.
 */
export interface Git {
  readonly isShallow: boolean;
  /** Standard output. Another exit code than `okCodes` is a `GitError`. */
  run(args: readonly string[], options?: GitOptions): Promise<Uint8Array>;
  /** The same in pieces. Leaving the loop early ends the process. */
  stream(args: readonly string[], options?: GitOptions): AsyncIterable<Uint8Array>;
}

export interface GitOptions {
  readonly input?: string | Uint8Array;
  /** Default `[0]`. */
  readonly okCodes?: readonly number[];
  /** How long git may stay silent. Default two minutes. */
  readonly timeoutMs?: number;
}
