import { LANGUAGES } from "../languages/registry.ts";
import { sortedUnique } from "../model/collections.ts";
import type { ManualLink, Reached, Step } from "../model/impact.ts";
import { foldersAbove, joinPaths } from "../model/paths.ts";
import type { Comparison } from "./comparison.ts";
import { fileStep, type Seed, Seeds } from "./diff/seeds.ts";
import { Kind, NONE } from "./node_table.ts";
import { findReached } from "./reach/find_reached.ts";

/** Sets off each link that the change reaches, again and again, and adds the seeds of all that it affects. */
export function followLinks(
  links: readonly ManualLink[],
  changedPaths: readonly string[],
  comparison: Comparison,
  seeds: Seed[],
): Map<string, Reached> {
  const fired = new Map<string, Reached>();
  if (links.length === 0) return fired;
  const { nodes, incoming } = comparison;
  const paths = [...comparison.head.ledger().files.keys()].sort();
  const causes = new Map<string, Reached>(
    changedPaths.map((path) => [path, { reason: `${path} changed`, via: [fileStep(path)], paths: [path] }]),
  );
  const watched = new Map(links.map((link) => [link, paths.filter((path) => link.when(path))]));
  for (let isGrowing = true; isGrowing;) {
    isGrowing = false;
    const roots = sortedUnique([...watched.values()].flat()).map((path) => nodes.findIn(Kind.Whole, path));
    const reached = findReached(roots.filter((root) => root !== NONE), seeds, nodes, incoming);
    for (const link of links) {
      const found = [
        ...[...causes].flatMap(([path, cause]) => link.when(path) ? cause : []),
        ...watched.get(link)!.flatMap((path) => reached.get(nodes.findIn(Kind.Whole, path)) ?? []),
      ];
      const origins = sortedUnique(found.flatMap((cause) => cause.paths));
      if (origins.length === (fired.get(link.label)?.paths.length ?? 0)) continue;
      isGrowing = true;
      const via = fired.get(link.label)?.via ??
        [{ file: found[0].via[0].file, unit: `(${link.label})`, line: 0 }, ...found[0].via];
      const cause = { reason: `is linked to ${origins[0]} by ${link.label}`, via, paths: origins };
      fired.set(link.label, cause);
      const affected = paths.filter((path) => link.affects(path));
      for (const path of affected) if (!changedPaths.includes(path)) causes.set(path, cause);
      const linked = new Seeds(nodes, origins[0]);
      for (const path of affected) seedWholeFile(path, comparison, linked, cause.reason, via);
      for (const [path, node] of comparison.strings.absent) {
        if (ABSENT_ENDINGS.some((ending) => link.affects(path + ending))) {
          linked.add(node, cause.reason, [fileStep(path), ...via]);
        }
      }
      for (const node of generatedPackages(link, comparison)) linked.add(node, cause.reason, via);
      for (const path of origins) for (const seed of linked.list) seeds.push({ ...seed, path });
    }
  }
  return fired;
}

/** An import of a generated file that git ignores gives its path without the ending. */
const ABSENT_ENDINGS = ["", "/generated", ...LANGUAGES.flatMap(({ omittedEndings }) => omittedEndings ?? [])];

/** The dependencies that may really be a folder that the link generates, beside or above a file that imports them. */
function generatedPackages(link: ManualLink, comparison: Comparison): number[] {
  const { nodes } = comparison;
  return nodes.ofKind(Kind.Package).filter((node) => {
    const name = nodes.label(node).replace(/^\w+:/, "");
    const folders = new Set(comparison.sourcesOf(node).flatMap((importer) => foldersAbove(nodes.path(importer))));
    const places = [...folders].flatMap((folder) => [joinPaths(folder, name), joinPaths(folder, "src", name)]);
    return places.some((place) => ABSENT_ENDINGS.some((ending) => link.affects(place + ending)));
  });
}

/** Using anything in a file loads it, so its load stands for all of it. */
function seedWholeFile(path: string, comparison: Comparison, seeds: Seeds, reason: string, via: readonly Step[]): void {
  for (const kind of [Kind.Load, Kind.Types, Kind.File, Kind.Test]) seeds.addIn(kind, path, "", reason, via);
  const isSource = comparison.head.ledger().files.get(path)?.source !== undefined;
  for (const { node, kind, isPlaced } of comparison.strings.matching(path)) {
    if (isSource ? kind === "file" : isPlaced) seeds.add(node, reason, [fileStep(path), ...via]);
  }
}
