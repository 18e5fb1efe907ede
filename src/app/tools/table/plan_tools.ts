import type { Parameter, Tool } from "../tool.ts";

const CHANGE: Readonly<Record<string, Parameter>> = {
  base: {
    type: "string",
    description: "Compare with the merge base of this and the head (default: the default branch)",
  },
  head: { type: "string", description: "A commit to plan for, in place of the working tree" },
  working_tree: { type: "boolean", description: "Only what is not committed: staged, unstaged and untracked" },
  changed: { type: "list", path: "folder", description: "These whole files, in place of a diff" },
  since: { type: "string", description: "An earlier plan's `snapshot`: only what changed since, and what last failed" },
  manifest: { type: "string", description: "A manifest's file (default: impactweave.yaml at the root, if any)" },
  suite: { type: "string", description: "Plan only this suite of the manifest" },
  first: { type: "integer", minimum: 1, description: "Only this many of the most telling tests" },
  coverage: { type: "list", description: "Coverage reports to plan with" },
};
const handlers = () => import("../handlers/plans.ts");

/** The planner. */
export const PLAN_TOOLS: readonly Tool[] = [
  {
    name: "test_plan",
    summary: "Plan which tests a change needs, with the commands that run them",
    guidance: "Call it after editing, then run every one of `commands`, which is never cut. In a long task, pass the " +
      "last plan's `snapshot` as `since`, so that earlier edits' tests are not run again.",
    parameters: {
      ...CHANGE,
      full: { type: "string", description: "Select everything, for this reason" },
      on_error: { type: "string", choices: ["fail", "full"], description: "With full, a failure plans the full suite" },
      split: { type: "integer", minimum: 1, description: "Deal the selection into at most this many parts" },
      part: { type: "integer", minimum: 1, description: "Keep only this part" },
      part_seconds: { type: "number", description: "Make no more parts than work of this length needs" },
      timings: { type: "list", description: "Reports of durations, to balance parts by" },
      coverage_commit: {
        type: "string",
        description: "The commit that `coverage` was measured on (default: the base)",
      },
      include_skipped: { type: "boolean", description: "Keep skipped targets' decisions (default: all but over MCP)" },
    },
    effect: "reads",
    uncut: ["commands"],
    ownCommand: true,
    refuses: (plan) => plan.verdict === "review",
    load: async () => (await handlers()).testPlanTool,
  },
  {
    name: "why",
    summary: "Say why a test is selected, or is not",
    guidance: "Call it when a plan surprises you. `chain` has the files that lead from the change to the test. It " +
      "takes the same change as test_plan, and always agrees with it.",
    parameters: {
      test_id: { type: "string", required: true, description: "A test, its file, or a declared target" },
      ref: { type: "string", description: "The same as base" },
      files: { ...CHANGE.changed, description: "The same as changed" },
      ...CHANGE,
    },
    effect: "reads",
    uncut: ["chain", "via"],
    ownCommand: true,
    load: async () => (await handlers()).whyTool,
  },
];
