import { append, remember } from "../../model/collections.ts";
import { type Comparison, comparisonOf, type ShortBlob } from "./commit.ts";
import type { History } from "./history.ts";
import { listAt } from "./lists.ts";

/** One content that a file has had, where it first had it. */
export interface Version {
  readonly commit: number;
  /** One for each parent. `version` is absent where the file begins, or history does. */
  readonly sources: { readonly comparison: Comparison; readonly version?: Version }[];
}

/** The versions that HEAD's file descends from, through merges and renames. Each comes before its sources. */
export function versionsOf(history: History, path: string): Version[] {
  const introductions = new Map<string, Map<ShortBlob, number[]>>();
  const found = new Map<string, Version & { path: string }>();

  const versionAt = (commit: number | undefined, path: string, blob: ShortBlob): Version | undefined => {
    if (commit === undefined || blob === "") return undefined;
    const candidates = remember(introductions, path, () => {
      const byBlob = new Map<ShortBlob, number[]>();
      for (const at of history.editedAt(path)) append(byBlob, history.editAt(at, path)[1], at);
      return byBlob;
    }).get(blob) ?? [];
    // A revert or a cherry-pick brings the same content in more than once.
    const origin = candidates.length > 1 ? history.originAmong(candidates, path, commit) : candidates[0];
    if (origin === undefined || origin < commit) return undefined;
    return remember(found, `${origin} ${path}`, () => ({ commit: origin, path, sources: [] }));
  };

  versionAt(0, path, history.headBlob(path));
  // A map's iterator also visits what is added on the way.
  for (const version of found.values()) {
    const edit = history.editAt(version.commit, version.path);
    const parents = listAt(history.data.parents, version.commit);
    for (let parent = 0; parent < edit.length - 2; parent++) {
      const comparison = comparisonOf(history.commit(version.commit), edit, parent);
      const source = versionAt(parents[parent], comparison.paths.at(-1)!, comparison.before);
      version.sources.push({ comparison, version: source });
    }
  }
  return [...found.values()].sort((a, b) => a.commit - b.commit);
}

export function comparisonsOf(versions: readonly Version[]): Comparison[] {
  return versions.flatMap((version) => version.sources.map((source) => source.comparison));
}
