import { sortedUnique } from "../model/collections.ts";
import { joinPaths } from "../model/paths.ts";
import { someOf } from "../model/wording.ts";
import type { ChangedPaths } from "./changed_paths.ts";
import { isLiteral } from "./glob_index.ts";
import { type FiredLink, reachedByLink } from "./links.ts";
import type { Ground, Matched } from "./match_targets.ts";
import type { PlanInput } from "./plan_input.ts";
import type { SuiteTargets } from "./targets.ts";

/** Why a suite runs whole. */
export interface WholeSuite extends Ground {
  /** We could not tell which of its tests matter, as opposed to its own rules asking for all. */
  readonly isFallback: boolean;
}

export interface WholeSuites {
  /** By name. */
  readonly whole: ReadonlyMap<string, WholeSuite>;
  /** The changed paths that some suite's `inputs` take upon itself, so that they force no other. */
  readonly claimed: ReadonlySet<string>;
}

/** Applies `inputs`, `drives` and `atomic`. One suite running whole never selects anything in another. */
export function wholeSuites(
  input: PlanInput,
  suites: readonly SuiteTargets[],
  paths: ChangedPaths,
  matched: Matched,
  links: readonly FiredLink[],
): WholeSuites {
  const matches = input.globs.among(suites.flatMap((entry) => [entry.suite.inputs, drivenBy(entry)]), paths.live);
  const tracked = new Set(paths.tracked);
  const whole = new Map<string, WholeSuite>();

  for (const entry of suites) {
    const { name, suite, ids, indivisible } = entry;
    const isDoubtful = (path: string) => tracked.has(path) || !matched.justified.has(path);
    const named = new Set([...suite.inputs.filter(isLiteral), ...scriptsOf(entry)]);
    const escapesGraph = graphBlindSpot(input, entry);
    const inputs = [
      ...matches.of(suite.inputs).filter((path) => isDoubtful(path) || named.has(path) || escapesGraph(path)),
      ...paths.live.filter((path) => named.has(path)),
    ];
    const driving = matches.of(drivenBy(entry));
    const linked = reachedByLink(input, links, drivenBy(entry));
    const picked = indivisible ? ids.find((id) => matched.grounds.has(id)) : undefined;

    const set = (source: string, reason: string, paths: readonly string[] = [], via: Ground["via"] = []) =>
      whole.set(name, { source, reason, paths, via, isFallback: source === "inputs" });
    if (inputs.length > 0) {
      const unique = sortedUnique(inputs);
      set("inputs", `suite ${name} depends on ${someOf(unique)}`, unique);
    } else if (driving.length > 0) set("drives", `suite ${name} drives ${someOf(driving)}`, driving);
    else if (linked) set("link", `suite ${name} is driven by a link: ${linked.reason}`, linked.paths, linked.via);
    else if (picked !== undefined) set("suite", `suite ${name} runs whole, and ${picked} is selected`);
  }
  return { whole, claimed: matches.ofAny(suites.map(({ suite }) => suite.inputs)) };
}

/** Where no test was discovered, the runner is one that we do not know, and an edit to its tests must still run it. */
function drivenBy({ suite, files }: SuiteTargets): readonly string[] {
  return files.length > 0 ? suite.drives : [...suite.drives, ...suite.tests];
}

/** A wrapper script is code that no test reaches, and yet it decides how all of them run. */
function scriptsOf({ suite }: SuiteTargets): string[] {
  return (suite.command ?? []).map((argument) => joinPaths(suite.cwd, argument));
}

/**
 * Tells the inputs that the graph accounts for without linking them to any of this suite's tests, such as a wrapper's
 * settings in a file that it reads only for a runner's.
 */
function graphBlindSpot({ analysis }: PlanInput, { files }: SuiteTargets): (path: string) => boolean {
  let felt: Set<string> | undefined;
  return (path) => {
    const kind = analysis?.impact.paths.get(path)?.kind;
    if (files.length === 0) return kind !== "inert";
    if (kind !== "configuration" && kind !== "data") return false;
    felt ??= new Set(files.flatMap((file) => analysis?.impact.reached.get(file)?.paths ?? []));
    return !felt.has(path);
  };
}
