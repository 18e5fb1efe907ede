/** One version of one file, as git records it. */
export interface FileVersion {
  /** A blob id, or a commit id for a submodule. */
  readonly blob: string;
  /** `100644`, `100755`, `SYMLINK` or `SUBMODULE`. */
  readonly mode: string;
}

export const SYMLINK = "120000";
export const SUBMODULE = "160000";

/** Every file of a repository at one moment. A working tree is HEAD's tree with edits; nothing later can tell. */
export interface Snapshot {
  /** A git tree id. A repository with no commit has the empty tree. */
  readonly tree: string;
  /** What differs from `tree`, by path. `null` is a deleted file. */
  readonly edits: ReadonlyMap<string, FileVersion | null>;
}

/** One path that differs between two snapshots. A rename is a deletion and an addition. */
export interface FileChange {
  readonly path: string;
  readonly before?: FileVersion;
  readonly after?: FileVersion;
  /** All of the file counts as changed, whatever its versions say, as for a path given with `--changed`. */
  readonly whole?: boolean;
}

/** What a plan is made for. */
export interface Change {
  readonly base: Snapshot;
  readonly head: Snapshot;
  /** Sorted by path. */
  readonly files: readonly FileChange[];
}

/** Whether the version has content of its own, unlike a symlink or a submodule. */
export function isRegularFile(version: FileVersion): boolean {
  return version.mode.startsWith("100");
}
