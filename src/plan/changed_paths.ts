import type { Rules } from "./plan_input.ts";

/** What the manifest's policy makes of a changed path. */
export type PathPolicy = "manifest" | "tracked" | "ignored" | "ordinary";

export function pathPolicy({ manifest, manifestPaths, globs }: Rules): (path: string) => PathPolicy {
  const isTracked = globs.matcher(manifest.test_policy.tracked_paths);
  const isIgnored = globs.matcher(manifest.test_policy.ignored_paths);
  return (path) => {
    if (manifestPaths.includes(path)) return "manifest";
    if (isTracked(path)) return "tracked";
    return isIgnored(path) ? "ignored" : "ordinary";
  };
}

/** A change's paths by policy, each list sorted. */
export interface ChangedPaths extends Readonly<Record<PathPolicy, readonly string[]>> {
  /** All but the ignored. */
  readonly live: readonly string[];
}

export function sortChangedPaths(rules: Rules, paths: readonly string[]): ChangedPaths {
  const { manifest = [], tracked = [], ignored = [], ordinary = [] } = Object.groupBy(paths, pathPolicy(rules));
  return { manifest, tracked, ignored, ordinary, live: [...manifest, ...tracked, ...ordinary].sort() };
}
