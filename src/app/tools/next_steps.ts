import { isFailure } from "./tool.ts";

export interface NextStep {
  readonly tool: string;
  /** Complete: the call can be made as it stands. */
  readonly args: Readonly<Record<string, unknown>>;
  readonly reason: string;
}

// deno-lint-ignore no-explicit-any
type Json = any;

const step = (tool: string, args: NextStep["args"], reason: string): NextStep => ({ tool, args, reason });

const aboutRiskiest = (file_path: string | undefined) =>
  file_path === undefined ? [] : [
    step("suggest_tests", { file_path }, "Find the tests of the riskiest file"),
    step("who_reviews", { file_path }, "Find who works on it"),
  ];

const FOLLOW_UPS: Readonly<Record<string, (result: Json, args: Json) => NextStep[]>> = {
  analyze: () => [step("triage", {}, "See where risk, gaps and stale tests are")],
  update: () => [step("diff_impact", {}, "See which tests the edits can break")],
  diff_impact: (result, { ref }) =>
    result.status === "no_changes"
      ? []
      : [step("test_plan", ref ? { base: ref } : {}, "Get the commands that run the affected tests")],
  impact: (_, { files }) => [step("test_plan", { changed: files }, "Get the commands that run these files' tests")],
  suggest_tests: (result, { file_path }) =>
    result.length === 0 ? [step("test_gaps", { file_path }, "No test reaches this file: see what needs one")] : [],
  risk_map: (result) => aboutRiskiest(result.files[0]?.file_path),
  triage: (result) => aboutRiskiest(result.top_risk_files[0]?.file_path),
  test_gaps: ([gap]) =>
    gap ? [step("suggest_tests", { file_path: gap.file_path }, "Find where a new test belongs")] : [],
  coupling: ({ co_change_partners: [pair] }) =>
    pair ? [step("impact", { files: [pair.file_a, pair.file_b] }, "See the tests of the closest pair")] : [],
  churn: (_, { file_path }) => [step("history", { file_path }, "Read the commits behind the score")],
  ownership: (_, { file_path }) => [step("who_reviews", { file_path }, "See who has worked on it lately")],
  start_job: ({ job_id }) => job_id ? [step("job_status", { job_id }, "Poll until the job has ended")] : [],
  job_status: ({ job_id, status }) =>
    status === "running" ? [step("job_status", { job_id }, "It is still running")] : [],
  acquire_file_lock: ({ acquired }, { file_path, agent_id }) => [
    acquired
      ? step("release_file_lock", { file_path, agent_id }, "Release it when the edit is done")
      : step("check_file_lock", { file_path }, "See what its holder is doing, and for how long"),
  ],
};

/** The calls that an agent is likely to want after this one. */
export function nextSteps(tool: string, args: unknown, result: unknown): NextStep[] {
  if (!isFailure(result)) return FOLLOW_UPS[tool]?.(result, args) ?? [];
  return result.status === "no_data" ? [step("analyze", {}, "Build the index")] : [];
}
