import type { Plan } from "../model/plan.ts";
import { settle } from "../plan/settlements.ts";
import { headline, VERDICT_TITLES, warnings } from "./plan_wording.ts";
import { sarifLog, type SarifResult, type SarifRule } from "./sarif_log.ts";

const RULES: readonly SarifRule[] = [
  {
    id: "unknown-path",
    level: "warning",
    short: "Nothing says which tests depend on this file",
    full: "The file changed, and neither the code graph nor the manifest links it to tests, so none can be skipped.",
    help: "In impactweave.yaml, list it under test_policy.ignored_paths, a link, a suite's inputs or a target's paths.",
  },
  {
    id: "tracked-path",
    level: "note",
    short: "A change to this file runs tests whole",
    full: "The file is the manifest or matches test_policy.tracked_paths, so a change to it runs whole suites.",
    help: "If only one suite depends on it, list it under that suite's inputs in impactweave.yaml.",
  },
];

/** A result at each unknown or tracked path, for code scanning. */
export function planSarif(plan: Plan): string {
  const outcome = `${VERDICT_TITLES[plan.verdict]}: ${headline(plan)}.`;
  const results: SarifResult[] = [
    ...plan.unknown_paths.map((path): SarifResult => ({
      rule: "unknown-path",
      level: plan.verdict === "review" ? "error" : "warning",
      path,
      message: `Cannot tell which tests depend on ${path}. ${outcome}`,
      properties: { if_no_test_depends_on_it: settle([path]).choices[0].yaml },
    })),
    ...plan.tracked_paths.map((path) => ({ rule: "tracked-path", path, message: `${path} is tracked. ${outcome}` })),
  ];
  const { verdict, fallback_reasons, selected_tests, unplanned_runners, summary, artifact_digest } = plan;
  // One run a category: jobs that each upload one suite's report must not replace each other's.
  const category = plan.suite === undefined
    ? "test-plan"
    : `test-plan/${encodeURIComponent(plan.suite.toWellFormed())}`;
  const notes = warnings(plan);
  return sarifLog(category, RULES, results, {
    verdict,
    fallback_reasons,
    selected_tests,
    unplanned_runners,
    notes,
    summary,
    artifact_digest,
  });
}
