import { discoversTests } from "../manifest/manifest.ts";
import { append } from "../model/collections.ts";
import type { Reached } from "../model/impact.ts";
import { isFresh, parseZonedTime } from "../model/time.ts";
import { someOf } from "../model/wording.ts";
import { type FiredLink, reachedByLink } from "./links.ts";
import type { PlanInput } from "./plan_input.ts";
import type { Targets } from "./targets.ts";

/** One reason to select a target for its own sake. */
export interface Ground extends Reached {
  /** What `evidence_sources` calls it. */
  readonly source: string;
}

export interface Matched {
  /** By target id, the most telling ground first. */
  readonly grounds: ReadonlyMap<string, readonly Ground[]>;
  /** Why a target that came close has no ground. */
  readonly excuses: ReadonlyMap<string, string>;
  /** The changed paths whose effect on tests is known. */
  readonly justified: ReadonlySet<string>;
}

/** Paths listed in all decisions together. Thousands of targets that each match thousands would list their product. */
const LISTED_PATHS = 1_000_000;

/** How many of its matched paths each of so many targets may list. */
export function pathsPerTarget(targets: number): number {
  return Math.max(10, Math.floor(LISTED_PATHS / Math.max(1, targets)));
}

/** Finds every ground that the manifest, the graph, contracts and evidence give. `paths` holds no ignored one. */
export function matchTargets(
  input: PlanInput,
  targets: Targets,
  paths: readonly string[],
  links: readonly FiredLink[],
): Matched {
  const { manifest, globs, analysis, evidence, contracts } = input;
  const declared = manifest.tests ?? [];
  const grounds = new Map<string, Ground[]>();
  const excuses = new Map<string, string>();
  const add = (id: string, source: string, ground: Pick<Reached, "reason"> & Partial<Reached>): void => {
    const { reason, paths = [], via = [] } = ground;
    if (targets.byId.has(id)) append(grounds, id, { source, reason, paths, via });
  };

  const observations = manifest.test_observations.filter(({ test_id }) => targets.byId.has(test_id));
  const linkSources = manifest.links.map((link) => link.when);
  const matches = globs.among([...[...declared, ...observations].map((owner) => owner.paths), ...linkSources], paths);
  // One more than is listed, so that a decision can tell that its list was cut.
  const limit = pathsPerTarget(targets.byId.size) + 1;

  for (const target of declared) {
    const own = matches.of(target.paths, limit);
    if (own.length > 0) add(target.id, "manifest", { reason: `its paths match ${firstOf(own)}`, paths: own });
  }

  const fresh = [];
  for (const observation of observations) {
    const { test_id, source, observed_at } = observation;
    const seen = matches.of(observation.paths, limit);
    const time = parseZonedTime(observed_at) ?? NaN;
    if (seen.length === 0) continue;
    if (isFresh(time, input.now, manifest.test_policy.stale_after_days)) {
      fresh.push(observation);
      add(test_id, source, { reason: `${source} saw it use ${firstOf(seen)}`, paths: seen });
    } else {
      excuses.set(test_id, `its observation of ${seen[0]} is ${time > input.now ? "dated in the future" : "stale"}`);
    }
  }

  const reached = new Map(analysis?.impact.reached);
  for (const [file, reason] of evidence?.narrowed ?? []) if (reached.delete(file)) excuses.set(file, reason);
  for (const [file, reach] of reached) add(file, "graph", reach);

  const reachedFiles = globs.among(declared.map((target) => target.paths), [...reached.keys()].sort());
  for (const target of declared) {
    const [file] = reachedFiles.of(target.paths, 1);
    const reach = reached.get(file);
    if (reach) add(target.id, "graph", { ...reach, reason: `${file} ${reach.reason}` });
    const linked = reachedByLink(input, links, target.paths);
    if (linked) add(target.id, "link", linked);
  }

  for (const [id, broken] of contracts?.targets ?? []) add(id, "contract", broken);
  for (const [id, reach] of evidence?.covered ?? []) add(id, "coverage", reach);
  if (input.change.isSince) {
    for (const id of evidence?.failing ?? []) add(id, "results", { reason: "failed when it last ran" });
  }
  for (const { id, always } of declared) if (always) add(id, "always", { reason: "always runs" });

  const justified = matches.ofAny([...[...declared, ...fresh].map((owner) => owner.paths), ...linkSources]);
  for (const path of contracts?.justified ?? []) justified.add(path);
  // For declared targets the graph only adds: their commands may run what it cannot see.
  if (discoversTests(manifest)) {
    for (const [path, { kind }] of analysis?.impact.paths ?? []) if (kind !== "unknown") justified.add(path);
  }
  return { grounds, excuses, justified };
}

function firstOf(paths: readonly string[]): string {
  return paths.length > 2 ? `${paths[0]} and others` : someOf(paths);
}
