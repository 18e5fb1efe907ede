// What the reports for people all say. Nothing here is escaped yet.

import { append } from "../model/collections.ts";
import type { Step } from "../model/impact.ts";
import type { Decision, Plan, Settlement, SuitePlan, Verdict } from "../model/plan.ts";
import type { Command } from "../model/runner.ts";
import { countOf, duration, groupDigits, someOf } from "../model/wording.ts";
import { shellWord } from "./escape.ts";

export const VERDICT_TITLES: Readonly<Record<Verdict, string>> = {
  safe_subset: "Safe subset",
  full_suite: "Full suite",
  review: "Needs review",
  partial: "Partial",
};

export const SETTLE_TITLE = "To settle this, merge one of these into impactweave.yaml";

/** Follows the verdict: `run 3 of 120 test files`. */
export function headline(plan: Plan): string {
  const { total_tests: total, selected_tests: selected } = plan.summary;
  const all = countOf(total, plan.decisions.every(({ kind }) => kind === "discovered") ? "test file" : "target");
  const scope = [
    plan.suite === undefined ? "" : ` in suite ${plan.suite}`,
    plan.part === undefined ? "" : ` as part ${plan.part}`,
  ].join("");
  if (total === 0) return `no tests were found${scope}`;
  if (plan.verdict === "review") return `${groupDigits(selected)} of ${all} selected so far${scope}`;
  if (selected === 0) return `nothing to run, of ${all}${scope}`;
  if (selected === total) return `run ${total === 1 ? "the" : "all"} ${all}${scope}`;
  return `run ${groupDigits(selected)} of ${all}${scope}${
    plan.deferred ? `, ${groupDigits(plan.deferred)} deferred` : ""
  }`;
}

/** What the plan saves, as a sentence, if anything. */
export function savings(plan: Plan): string | undefined {
  const { summary, verdict } = plan;
  const { total_tests, skipped_tests, estimated_seconds_saved: saved, estimated_seconds_selected: spent } = summary;
  const about = summary.tests_without_estimate > 0 ? "at least" : "about";
  const takes = spent > 0 && verdict !== "review" ? `Takes ${about} ${duration(spent)}.` : undefined;
  const share = skippedShare(plan);
  if (share === undefined) return takes;
  const skips = `Skips ${groupDigits(skipped_tests)} of ${groupDigits(total_tests)} (${share}%)`;
  return [saved > 0 ? `${skips}, which saves ${about} ${duration(saved)}.` : `${skips}.`, takes].join(" ").trim();
}

/** The percentage of tests that need not run, if that is what the plan says of those that it leaves out. */
export function skippedShare({ summary, verdict, part }: Plan): number | undefined {
  if (summary.skipped_tests === 0 || part !== undefined || verdict !== "safe_subset") return undefined;
  // Rounding down keeps 100% for a plan that runs nothing.
  return Math.floor(100 * summary.skipped_tests / summary.total_tests);
}

export function settlementLines({ choices }: Settlement): string[] {
  return choices.flatMap(({ when, yaml }) => [`# If ${when}`, ...yaml.split("\n")]);
}

/** Each changed path with what it was taken for, those that decide the verdict first. */
export function changedRows(plan: Plan): { path: string; note: string; isCause: boolean }[] {
  const units = new Map<string, string[]>();
  for (const { path, name, kind, change } of plan.changed_units) {
    append(units, path, `${kind === "module" ? "load-time code" : name}${change === "edited" ? "" : ` (${change})`}`);
  }
  const notes = new Map<string, string>([
    ...plan.path_findings.map(({ path, reason }) => [path, reason] as const),
    ...[...units].map(([path, names]) => [path, someOf([...new Set(names)], 4)] as const),
    ...plan.ignored_paths.map((path) => [path, "ignored"] as const),
  ]);
  const causes = new Map([
    ...plan.unknown_paths.map((path) => [path, "unknown"] as const),
    ...plan.tracked_paths.map((path) => [path, "tracked"] as const),
  ]);
  return plan.changed_paths
    .map((path) => ({ path, note: causes.get(path) ?? notes.get(path) ?? "", isCause: causes.has(path) }))
    .sort((a, b) => Number(b.isCause) - Number(a.isCause));
}

/** The selected targets' decisions, in the plan's order. */
export function selectedDecisions(plan: Plan): Decision[] {
  const byId = new Map(plan.decisions.map((decision) => [decision.test_id, decision]));
  return plan.selected_tests.map((id) => byId.get(id)!);
}

export function suiteStatus({ run, complete, test_files, verdict }: SuitePlan): string {
  if (!run) return verdict === "partial" ? "deferred" : "skip";
  if (!complete) return `run ${countOf(test_files.length, "file")}`;
  return test_files.length === 0 ? "run whole" : `run whole, ${countOf(test_files.length, "file")}`;
}

/** Sentences that no reader should miss. */
export function warnings(plan: Plan): string[] {
  const { unplanned_runners: runners, missing_blobs: blobs } = plan;
  return [
    ...runners.length > 0
      ? [`Not planned, so run these yourself${plan.suites ? " unless a suite does" : ""}: ${runners.join(", ")}.`]
      : [],
    ...blobs.length > 0
      ? [`This partial clone lacks ${countOf(blobs.length, "blob")}, which widened the plan. JSON lists them.`]
      : [],
    ...!plan.runnable && plan.decisions.length > 0 ? ["Tests could not be discovered, so some have no command."] : [],
    ...plan.notes,
  ];
}

export function placeOf({ file, line }: Step): string {
  return line > 0 ? `${file}:${line}` : file;
}

/** A command as it can be typed at the repository's root. */
export function commandLine({ cwd, argv }: Command): string {
  const words = argv.map(shellWord).join(" ");
  // `./` keeps CDPATH, and a leading dash, from changing what `cd` does.
  return cwd === "." || cwd === "" ? words : `(cd ${shellWord(`./${cwd}`)} && ${words})`;
}
