import { compareText } from "../../model/collections.ts";
import type { Change, FileChange, FileVersion, Snapshot } from "../../model/snapshot.ts";

/** A snapshot that also knows what its edits replaced, so that two can be compared without listing a tree. */
export interface TreeState {
  readonly tree: string;
  /** From `tree` to this state, sorted by path. */
  readonly edits: readonly FileChange[];
}

export function snapshotOf({ tree, edits }: TreeState): Snapshot {
  return { tree, edits: new Map(edits.map(({ path, after }) => [path, after ?? null])) };
}

export function differs({ before, after }: FileChange): boolean {
  return before?.blob !== after?.blob || before?.mode !== after?.mode;
}

export function sortedByPath(files: Iterable<FileChange>): FileChange[] {
  return [...files].sort((a, b) => compareText(a.path, b.path));
}

/** The change from one state to another, given the change between their trees. */
export function changeOf(base: TreeState, head: TreeState, betweenTrees: readonly FileChange[]): Change {
  const undone = base.edits.map(({ path, before, after }) => ({ path, before: after, after: before }));
  const files = new Map<string, { path: string; before?: FileVersion; after?: FileVersion }>();
  for (const { path, before, after } of [...undone, ...betweenTrees, ...head.edits]) {
    files.set(path, { path, before: files.has(path) ? files.get(path)!.before : before, after });
  }
  return { base: snapshotOf(base), head: snapshotOf(head), files: sortedByPath(files.values().filter(differs)) };
}
