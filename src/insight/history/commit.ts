/** One commit, as git recorded it. It is plain JSON. */
export interface Commit {
  readonly hash: string;
  readonly parents: readonly string[];
  /** `Name <address>`, before any mailmap. */
  readonly author: string;
  /** The author's date in ISO 8601, with the author's zone. */
  readonly date: string;
  /** Unix seconds. */
  readonly committedAt: number;
  readonly subject: string;
  /** For a merge, only the files that differ from every parent. */
  readonly edits: readonly Edit[];
}

/** What a commit made of one file, and from what. A rename is one edit, under the new name. */
export type Edit = readonly [path: string, blob: ShortBlob, ...sources: Source[]];

/** The file in one parent, or in none for a first commit. It has a path of its own only if it was renamed. */
export type Source = readonly [blob: ShortBlob, path?: string];

/** The start of a blob id, or "" for no file. Whole ids would nearly double the size of a history. */
export type ShortBlob = string;

export function shortBlob(id: string): ShortBlob {
  return /^0+$/.test(id) ? "" : id.slice(0, 16);
}

/** Two versions of a file, and where git can compare them. */
export interface Comparison {
  readonly before: ShortBlob;
  readonly after: ShortBlob;
  readonly commit: string;
  readonly parent: string | undefined;
  /** The path after, then the path before if it differs. */
  readonly paths: readonly string[];
}

export function comparisonOf(commit: Commit, [path, after, ...sources]: Edit, parent = 0): Comparison {
  const [before, oldPath] = sources[parent];
  const paths = oldPath === undefined ? [path] : [path, oldPath];
  return { before, after, commit: commit.hash, parent: commit.parents[parent], paths };
}

/** Lines that differ, counted from 0. An empty side gives the line before which the other side stands. */
export type Hunk = readonly [beforeStart: number, beforeCount: number, afterStart: number, afterCount: number];

/** A comparison's hunks in order; none for a binary file, and `undefined` if the clone lacks a side. */
export type HunksOf = (comparison: Comparison) => readonly Hunk[] | undefined;
