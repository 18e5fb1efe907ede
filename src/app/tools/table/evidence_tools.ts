import type { Parameter, Tool } from "../tool.ts";

const SUITE: Parameter = { type: "string", description: "Only this suite of the manifest" };
const MANIFEST: Parameter = {
  type: "string",
  description: "A manifest's file (default: impactweave.yaml at the root)",
};
const handlers = () => import("../handlers/evidence.ts");

/** For seeing what planning would save, checking that it is right, and feeding it what runs produce. */
export const EVIDENCE_TOOLS: readonly Tool[] = [
  {
    name: "replay",
    summary: "Show what planning would have skipped on recent commits",
    guidance: "It plans each first-parent commit against its parent, under today's manifest, and runs no test. The " +
      "summary has the paths that most often forced a full suite, each with the manifest lines that would settle it.",
    parameters: {
      commits: { type: "integer", minimum: 1, maximum: 100_000, default: 50, description: "How many commits" },
      head: { type: "string", description: "The newest commit to replay (default: HEAD)" },
      timings: { type: "list", description: "JUnit XML, or JSON of id to seconds, to estimate the time saved" },
      suite: SUITE,
      manifest: MANIFEST,
    },
    example: "--commits 100 --timings junit.xml",
    effect: "reads",
    ownCommand: true,
    load: async () => (await handlers()).replayTool,
  },
  {
    name: "record",
    summary: "Import test results and coverage",
    guidance: "Call it after a run, before editing again. It reads JUnit XML, LCOV, Cobertura, Go cover profiles and " +
      "coverage.py's JSON or database. Later plans order tests by the results and add those that coverage links.",
    parameters: {
      files: { type: "list", positional: true, required: true, description: "Reports, told apart by their content" },
      commit: { type: "string", description: "The commit that the run was on (default: the working tree)" },
      test: { type: "string", description: "The test file or target whose coverage a report without test names is" },
    },
    example: "junit.xml .coverage",
    effect: "sets",
    ownCommand: true,
    load: async () => (await handlers()).recordTool,
  },
  {
    name: "audit",
    summary: "Check a saved plan against a run of every test",
    guidance:
      "`missed` has the test files that the plan skipped and that failed, unless they are known to be flaky or " +
      "were already broken. A failure that cannot be traced to a file fails the audit too.",
    parameters: {
      plan: { type: "string", positional: true, required: true, description: "The plan, saved as JSON" },
      reports: { type: "list", positional: true, required: true, description: "JUnit XML of the full run" },
      known_flaky: { type: "string", description: "A file with the id of a flaky test on each line" },
      suite: SUITE,
      manifest: MANIFEST,
    },
    example: "plan.json junit.xml",
    effect: "reads",
    uncut: ["missed"],
    ownCommand: true,
    refuses: (audit) => audit.verdict !== "passed",
    load: async () => (await handlers()).auditTool,
  },
];
