import type { PlannerManifest } from "./manifest.ts";
import type { KeyPath } from "./yaml_document.ts";

/** Every glob of a manifest, with where it stands. */
export function manifestGlobs(manifest: PlannerManifest): { glob: string; path: KeyPath }[] {
  const under = <T>(owner: T, path: KeyPath, ...keys: (keyof T)[]) =>
    keys.flatMap((key) => (owner[key] as readonly string[]).map((glob, at) => ({ glob, path: [...path, key, at] })));
  return [
    ...(manifest.tests ?? []).flatMap((target, at) => under(target, ["tests", at], "paths")),
    ...manifest.test_observations.flatMap((observation, at) => under(observation, ["test_observations", at], "paths")),
    ...under(manifest.test_policy, ["test_policy"], "tracked_paths", "ignored_paths"),
    ...Object.entries(manifest.suites).flatMap(([name, suite]) =>
      under(suite, ["suites", name], "tests", "exclude", "inputs", "drives")
    ),
    ...manifest.links.flatMap((link, at) => under(link, ["links", at], "when", "affects")),
  ];
}
