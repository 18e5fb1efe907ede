import { normalisePath } from "../../app/normalise_path.ts";
import { append, sortedUnique } from "../../model/collections.ts";
import { foldersAbove, joinPaths } from "../../model/paths.ts";
import type { Change, FileVersion } from "../../model/snapshot.ts";
import { isInStore } from "../store/store_name.ts";
import { snapshotOf, type TreeState } from "./tree_state.ts";

/** The change in which the typed files, and all files under the typed folders, changed whole. */
export async function namePaths(
  typed: readonly string[],
  prefix: string,
  head: TreeState,
  listTree: (paths: readonly string[]) => Promise<Map<string, FileVersion>>,
  ignoresCase: () => Promise<boolean> = () => Promise.resolve(false),
): Promise<Change> {
  const readings = typed.map((path) => readingsOf(path, prefix));
  let committed = typed.length > 0 ? await listTree(readings.flat()) : new Map<string, FileVersion>();
  const { edits } = snapshotOf(head);

  let filesAt = finder([...committed.keys(), ...edits.keys()], readings.flat(), (path) => path);
  // On macOS and Windows, a path in the wrong case opens the file, so people and their tools have it so.
  if (readings.some((places) => places.flatMap(filesAt).length === 0) && await ignoresCase()) {
    committed = await listTree([]);
    filesAt = finder([...committed.keys(), ...edits.keys()], readings.flat(), (path) => path.normalize().toLowerCase());
  }
  const paths = new Set(readings.flatMap((places) => {
    const existing = places.flatMap(filesAt);
    return existing.length > 0 ? existing : [places[0] || "."];
  }));

  const files = sortedUnique(paths).filter((path) => !isInStore(path)).map((path) => {
    const before = committed.get(path);
    return { path, before, after: edits.has(path) ? edits.get(path) ?? undefined : before, whole: true };
  });
  // Other edits are on both sides, so the two differ in nothing but these files.
  const base = snapshotOf({ tree: head.tree, edits: head.edits.filter(({ path }) => !paths.has(path)) });
  return { base, head: snapshotOf(head), files };
}

/** Gives the files that are one of `places`, or lie under it, where two paths are the same if `fold` makes them so. */
function finder(files: string[], places: string[], fold: (path: string) => string): (place: string) => string[] {
  const wanted = new Set(places.map(fold));
  const found = new Map<string, string[]>();
  for (const path of files) {
    for (const place of [path, ...foldersAbove(path)].map(fold)) if (wanted.has(place)) append(found, place, path);
  }
  return (place) => found.get(fold(place)) ?? [];
}

/**
 * What a typed path may mean. In a subfolder, people type paths from there and `git diff --name-only` prints them from
 * the root, so both count where both exist. The first is taken where none does.
 */
function readingsOf(typed: string, prefix: string): string[] {
  const fromFolder = normalisePath(typed, prefix);
  const fromRoot = joinPaths(typed.replaceAll("\\", "/"));
  const isRelative = /^\.\.?($|[\\/])/.test(typed) || fromRoot.startsWith("..");
  return [...new Set(isRelative ? [fromFolder] : [fromRoot, fromFolder])];
}
