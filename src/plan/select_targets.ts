import { countOf, groupDigits, someOf } from "../model/wording.ts";
import { type ChangedPaths, sortChangedPaths } from "./changed_paths.ts";
import { firedLinks } from "./links.ts";
import { type Matched, matchTargets } from "./match_targets.ts";
import type { PlanInput } from "./plan_input.ts";
import { listTargets, scopeToSuite, type SuiteTargets, type Targets } from "./targets.ts";
import { type WholeSuite, wholeSuites } from "./whole_suites.ts";

/** What the change calls for, before any of it is put off or dealt into parts. */
export interface Selection {
  readonly targets: Targets;
  readonly paths: ChangedPaths;
  readonly matched: Matched;
  /** Changed paths that nothing justifies and no suite claims. */
  readonly unknown: readonly string[];
  /** Tracked paths that no suite claims. */
  readonly unclaimedTracked: readonly string[];
  /** Why everything runs, as sentences. Empty if it need not. */
  readonly fallbacks: readonly string[];
  /** By the name of a suite in scope. */
  readonly whole: ReadonlyMap<string, WholeSuite>;
  /** In the order of their ids. */
  readonly selected: readonly string[];
}

const DECLARED_LIMIT = 512;

export function selectTargets(input: PlanInput): Selection {
  const all = listTargets(input);
  const paths = sortChangedPaths(input, input.change.paths);
  const links = firedLinks(input, paths.live);
  const matched = matchTargets(input, all, paths.live, links);
  const suites = wholeSuites(input, all.suites, paths, matched, links);

  const targets = input.suite === undefined ? all : scopeToSuite(all, input.suite);
  const whole = new Map([...suites.whole].filter(([name]) => (input.suite ?? name) === name));
  const inWholeSuite = new Set(targets.suites.flatMap(({ name, ids }) => whole.has(name) ? ids : []));
  const ids = [...targets.byId.keys()];
  const unknown = paths.ordinary.filter((path) => !matched.justified.has(path) && !suites.claimed.has(path));
  const unclaimedTracked = paths.tracked.filter((path) => !suites.claimed.has(path));

  // Tests that would run whatever had changed show nothing of the change.
  const selectsNothing = suites.whole.size === 0 &&
    matched.grounds.values().every((grounds) => grounds.every(({ source }) => source === "always"));
  const fallsBack = input.manifest.test_policy.fallback_on_unknown;
  const fallbacks = [
    input.change.unknown,
    input.full !== undefined && `A full run was asked for: ${input.full}`,
    paths.manifest.length > 0 && `The manifest changed: ${someOf(paths.manifest)}`,
    unclaimedTracked.length > 0 && `A tracked path changed: ${someOf(unclaimedTracked)}`,
    unknown.length > 0 && fallsBack && unknownReason(unknown),
    overLimit(input, targets, ids.filter((id) => matched.grounds.has(id) && !inWholeSuite.has(id))),
    ids.length === 0 && noTargetsReason(input),
  ].filter((reason) => typeof reason === "string");
  const { unknownIfEmpty } = input.change;
  if (unknownIfEmpty && selectsNothing && fallbacks.length + unknown.length === 0) fallbacks.push(unknownIfEmpty);

  const selected = fallbacks.length > 0 ? ids : ids.filter((id) => matched.grounds.has(id) || inWholeSuite.has(id));
  return { targets, paths, matched, unknown, unclaimedTracked, fallbacks, whole, selected };
}

export function unknownReason(unknown: readonly string[]): string {
  return `Cannot tell which tests depend on ${someOf(unknown)}`;
}

/** Whether a suite runs whole by a rule, and not because each of its tests happens to be selected. */
export function runsWhole({ fallbacks, whole }: Selection, { name }: SuiteTargets): boolean {
  return fallbacks.length > 0 || whole.has(name);
}

/** Suites that run whole are not counted, or one of them would push all the others over the limit. */
function overLimit({ manifest }: PlanInput, targets: Targets, picked: readonly string[]): string | false {
  const { max_selected } = manifest.test_policy;
  const counted = max_selected === undefined
    ? picked.filter((id) => targets.byId.get(id)!.kind === "declared")
    : picked;
  const limit = max_selected ?? DECLARED_LIMIT;
  return counted.length > limit &&
    `The subset of ${countOf(counted.length, "target")} is over max_selected (${groupDigits(limit)})`;
}

function noTargetsReason({ suite, analysis, manifest }: PlanInput): string {
  if (suite !== undefined) return `There are no targets: no test file was found in suite ${suite}`;
  if (manifest.tests) return "There are no targets: the manifest's list of tests is empty";
  return analysis
    ? "There are no targets: no test file was found, and no manifest declares any"
    : "There are no targets: tests could not be discovered here, and no manifest declares any";
}
