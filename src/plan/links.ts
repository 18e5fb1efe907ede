import type { Link } from "../manifest/manifest.ts";
import { sortedUnique } from "../model/collections.ts";
import type { ManualLink, Reached } from "../model/impact.ts";
import type { GlobList } from "./globs.ts";
import type { PlanInput, Rules } from "./plan_input.ts";

/** A link whose `affects` count as changed. */
export interface FiredLink extends Pick<Reached, "paths" | "via"> {
  readonly link: Link;
}

function labelOf({ when, affects }: Link): string {
  return `link ${when.join(", ")} -> ${affects.join(", ")}`;
}

/** The manifest's links as the code graph takes them. */
export function manualLinks({ manifest, globs }: Rules): ManualLink[] {
  return manifest.links.map((link) => ({
    label: labelOf(link),
    when: globs.matcher(link.when),
    affects: globs.matcher(link.affects),
  }));
}

/**
 * The links that these paths set off: by matching `when`, through the code graph, or through another link. What a link
 * affects may be generated and in no snapshot, so links are chained by their globs and not by files.
 */
export function firedLinks(
  { manifest, manifestPaths, globs, analysis }: PlanInput,
  paths: readonly string[],
): FiredLink[] {
  const matches = globs.among(manifest.links.map((link) => link.when), paths);
  const stepOf = (link: Link) => ({ file: manifestPaths[0] ?? "(manifest)", unit: `(${labelOf(link)})`, line: 0 });
  const fired = new Map<Link, FiredLink>();
  for (const link of manifest.links) {
    const direct = matches.of(link.when);
    const reached = analysis?.impact.links.get(labelOf(link));
    if (direct.length === 0 && !reached) continue;
    const via = direct.length > 0 ? [stepOf(link), { file: direct[0], unit: "(file)", line: 0 }] : reached!.via;
    fired.set(link, { link, via, paths: sortedUnique([...direct, ...reached?.paths ?? []]) });
  }
  // A map's iterator also visits what is added on the way, and each link is added once, so cycles end.
  for (const cause of fired.values()) {
    for (const link of manifest.links) {
      if (fired.has(link) || !globs.mayOverlap(cause.link.affects, link.when)) continue;
      fired.set(link, { link, paths: cause.paths, via: [stepOf(link), ...cause.via] });
    }
  }
  return [...fired.values()];
}

/** How a fired link touches files that `list` matches, if one may. */
export function reachedByLink({ globs }: Rules, fired: readonly FiredLink[], list: GlobList): Reached | undefined {
  const found = fired.find(({ link }) => globs.mayOverlap(link.affects, list));
  return found && { reason: `${found.paths[0]} is linked to ${found.link.affects.join(", ")}`, ...found };
}
