import { sortedUnique } from "../model/collections.ts";
import type { Decision, PlanSummary } from "../model/plan.ts";
import type { CommandWriter } from "./command_writer.ts";
import { type Ground, pathsPerTarget } from "./match_targets.ts";
import type { PlanInput } from "./plan_input.ts";
import type { Selection } from "./select_targets.ts";
import type { Target } from "./targets.ts";

const SKIP_REASONS: Readonly<Record<Target["kind"], string>> = {
  declared: "no changed path matches its paths",
  discovered: "reaches nothing that changed",
  suite: "nothing that it drives or depends on changed",
};

/** One decision for each target. `putOff` has the reason for each selected one that this plan does not run. */
export function decide(
  { evidence }: PlanInput,
  selection: Selection,
  putOff: ReadonlyMap<string, string>,
  writer: CommandWriter,
): Decision[] {
  const { targets, matched, whole } = selection;
  const selected = new Set(selection.selected);
  const limit = pathsPerTarget(targets.byId.size);
  const suiteGrounds = new Map<string, Ground>();
  for (const { name, ids } of targets.suites.toReversed()) {
    for (const id of whole.has(name) ? ids : []) suiteGrounds.set(id, whole.get(name)!);
  }

  return [...targets.byId.values()].map((target) => {
    const { id, kind } = target;
    const grounds = matched.grounds.get(id) ?? (suiteGrounds.has(id) ? [suiteGrounds.get(id)!] : []);
    const paths = sortedUnique(grounds.flatMap((ground) => ground.paths.slice(0, limit + 1)));
    const declared = kind === "declared" ? target.declared : undefined;
    const { argv, cwd } = writer.forOne(target);
    return {
      test_id: id,
      kind,
      selected: selected.has(id) && !putOff.has(id),
      reason: putOff.get(id) ?? grounds[0]?.reason ??
        (selected.has(id) ? "runs with the full suite" : matched.excuses.get(id) ?? SKIP_REASONS[kind]),
      matched_paths: paths.slice(0, limit),
      ...paths.length > limit && { matched_paths_cut: true as const },
      command: argv,
      cwd,
      tags: declared?.tags ?? [],
      estimated_seconds: evidence?.seconds?.get(id) ?? declared?.estimated_seconds ?? null,
      evidence_sources: sortedUnique(grounds.map(({ source }) => source)),
      via: grounds.find(({ via }) => via.length > 0)?.via ?? [],
    };
  });
}

export function summarise(decisions: readonly Decision[], changed: number, unknown: number): PlanSummary {
  const selected = decisions.filter((decision) => decision.selected);
  const skipped = decisions.filter((decision) => !decision.selected);
  return {
    changed_paths: changed,
    unknown_paths: unknown,
    total_tests: decisions.length,
    selected_tests: selected.length,
    skipped_tests: skipped.length,
    estimated_seconds_selected: secondsOf(selected),
    estimated_seconds_saved: secondsOf(skipped),
    tests_without_estimate: decisions.filter((decision) => decision.estimated_seconds === null).length,
  };
}

function secondsOf(decisions: readonly Decision[]): number {
  return Math.round(decisions.reduce((sum, decision) => sum + (decision.estimated_seconds ?? 0), 0) * 1000) / 1000;
}
