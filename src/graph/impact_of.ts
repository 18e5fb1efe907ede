import { compareText, sortedUnique } from "../model/collections.ts";
import type { ChangedUnit, Impact, ManualLink, PathFinding, Reached } from "../model/impact.ts";
import type { FileChange } from "../model/snapshot.ts";
import type { Comparison } from "./comparison.ts";
import { seedChange } from "./diff/seed_change.ts";
import { type Seed, Seeds } from "./diff/seeds.ts";
import { followLinks } from "./follow_links.ts";
import { runnersOf, testsOf } from "./graph.ts";
import { FileScope } from "./link/file_scope.ts";
import { isSource } from "./link/update_ledger.ts";
import { Kind } from "./node_table.ts";
import { findReached } from "./reach/find_reached.ts";

/** Which tests the changed files can affect, and why. */
export async function impactOf(
  files: readonly FileChange[],
  comparison: Comparison,
  links: readonly ManualLink[],
): Promise<Impact & { readonly seeds: readonly Seed[] }> {
  const { head, nodes, incoming } = comparison;
  const { seeds, judgements, units } = await seedChange(files, comparison);
  const edited = new Set(units.map(({ path }) => path));
  const touched = files.map(({ path }) => path)
    .filter((path) => judgements.get(path)!.finding.kind !== "code" || edited.has(path));
  const fired = followLinks(links, touched, comparison, seeds);
  const tests = testsOf(head);
  const roots = tests.map((path) => nodes.findIn(Kind.Test, path));
  const found = findReached(roots, seeds, nodes, incoming);
  addOneThatCompiles(units, roots, comparison, found);

  const withHeadLines = headLines(files, comparison);
  const reached = new Map(tests.flatMap((path, index) => {
    const entry = found.get(roots[index]);
    return entry ? [[path, withHeadLines(entry)] as const] : [];
  }));
  const reachedPaths = new Set([...reached.values()].flatMap(({ paths }) => paths));
  const paths = new Map<string, PathFinding>();
  for (const [path, { finding, unlessUnreached }] of judgements) {
    const settled = reachedPaths.has(path) ? finding : unlessUnreached ?? finding;
    const link = settled.kind === "unknown" || settled.kind === "inert"
      ? links.find((link) => link.when(path))
      : undefined;
    if (head.missingBlobs.length > 0 && settled.kind !== "inert") {
      paths.set(path, { kind: "unknown", reason: "this clone lacks files that may depend on it" });
    } else paths.set(path, link ? { kind: "linked", reason: `matches ${link.label}` } : settled);
  }
  return {
    runners: runnersOf(head),
    tests,
    unplannedRunners: sortedUnique([
      ...Object.values(head.projects).flatMap((project) => project.unplannedRunners),
      ...head.foreignRunners,
    ]),
    reached,
    links: fired,
    paths,
    units: units.sort((a, b) => compareText(a.path, b.path) || a.line - b.line || compareText(a.name, b.name)),
    missingBlobs: head.missingBlobs,
    seeds,
  };
}

/**
 * An edit that no test executes may still not compile, and a changed import may name what an outside package lacks.
 * Either breaks all tests of the file alike, so the nearest one is enough to show it.
 */
function addOneThatCompiles(
  units: readonly ChangedUnit[],
  roots: readonly number[],
  { head, nodes, incoming }: Comparison,
  found: Map<number, Reached>,
): void {
  const checking = new Set(runnersOf(head).flatMap((runner) => runner.checksTypes ? runner.tests : []));
  const checked = new Set([...found].flatMap(([root, { paths }]) => checking.has(nodes.path(root)) ? paths : []));
  const loaded = new Set([...found.values()].flatMap(({ paths }) => paths));
  const seeds = [...Map.groupBy(units, (unit) => unit.path)].flatMap(([path, own]) => {
    const seeds = new Seeds(nodes, path);
    if (checking.size > 0 && !checked.has(path)) seeds.addIn(Kind.Types, path, "", `shows that ${path} still compiles`);
    if (!loaded.has(path) && own.some(({ kind }) => kind === "module")) {
      seeds.addIn(Kind.Load, path, "", `shows that ${path} still loads`);
    }
    return seeds.list;
  });
  const candidates = [...findReached(roots, seeds, nodes, incoming)].sort(([a, first], [b, second]) =>
    Number(found.has(b)) - Number(found.has(a)) ||
    Number(checking.has(nodes.path(b))) - Number(checking.has(nodes.path(a))) ||
    first.via.length - second.via.length || compareText(nodes.path(a), nodes.path(b))
  );
  const covered = new Set<string>();
  for (const [root, candidate] of candidates) {
    const paths = candidate.paths.filter((path) => !covered.has(path));
    if (paths.length === 0) continue;
    for (const path of paths) covered.add(path);
    const entry = found.get(root) ?? { ...candidate, paths: [] };
    found.set(root, { ...entry, paths: sortedUnique([...entry.paths, ...paths]) });
  }
}

/** Where the base's graph served for both sides, its lines in the edited files are out of date. */
function headLines(files: readonly FileChange[], { update, sources }: Comparison): (reached: Reached) => Reached {
  const scopes = new Map<string, FileScope>();
  for (const { path, after } of update ? [] : files) {
    if (isSource(path, after)) scopes.set(path, new FileScope(path, sources.factsOf(path, after)));
  }
  return (reached) => ({
    ...reached,
    via: reached.via.map((step) => {
      const line = scopes.get(step.file)?.definitions.get(step.unit)?.units[0].line;
      return line === undefined ? step : { ...step, line };
    }),
  });
}
