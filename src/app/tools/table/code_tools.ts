import type { Parameter, Tool } from "../tool.ts";
import { AUTO_UPDATE, DIRECTORY, FILE_PATH, WORKING_TREE } from "./parameters.ts";

const EXCLUDE_TESTS: Parameter = { type: "boolean", default: true, description: "Leave test files out" };
const EXCLUDE_NEW_FILE_BOOST: Parameter = {
  type: "boolean",
  default: false,
  description: "Add nothing to the risk of files with neither history nor tests",
};

/** The tools that read the code graph. */
export const CODE_TOOLS: readonly Tool[] = [
  {
    name: "diff_impact",
    summary: "List the tests that the current edits can break",
    guidance:
      "Call it after editing, to learn which tests to run first. Rows are single tests, best first, and cover " +
      "every file that test_plan would run. For the commands that run them all, call test_plan.",
    example: "--ref main",
    parameters: {
      ref: {
        type: "string",
        description: "Compare with this commit (default: HEAD on the default branch, else the merge base with it)",
      },
      working_tree: { ...WORKING_TREE, description: "Has no effect: untracked files are always part of the diff" },
      auto_update: AUTO_UPDATE,
    },
    effect: "reads",
    load: async () => (await import("../handlers/impact.ts")).diffImpact,
  },
  {
    name: "impact",
    summary: "List the tests that a change to these files or functions could break",
    guidance: "Call it before editing, to see what depends on the code. For edits already made, call diff_impact.",
    example: "shop/price.py --functions gross",
    parameters: {
      files: { ...FILE_PATH, type: "list", description: "Files in the repository" },
      functions: { type: "list", description: "Only these functions, methods or classes of the files" },
      auto_update: AUTO_UPDATE,
    },
    effect: "reads",
    load: async () => (await import("../handlers/impact.ts")).impact,
  },
  {
    name: "suggest_tests",
    summary: "Rank the tests of a file, or of each file in a folder",
    guidance: "Call it to find where a file is tested. Tests that failed lately rank higher, and `health` says " +
      "whether a failure is likely to be yours. Give either file_path or directory.",
    example: "shop/price.py",
    parameters: {
      file_path: { ...FILE_PATH, required: undefined },
      directory: { ...DIRECTORY, description: "Answer for each source file under this folder" },
      fallback_to_all: {
        type: "boolean",
        default: false,
        flag: "fallback",
        description: "If no test reaches the file, rank all tests by name",
      },
      working_tree: WORKING_TREE,
      auto_update: AUTO_UPDATE,
    },
    effect: "reads",
    load: async () => (await import("../handlers/suggest_tests.ts")).suggestTests,
  },
  {
    name: "triage",
    summary: "Show the riskiest files, their untested code, and stale tests",
    guidance: "Call it first in an unfamiliar repository, or to choose what to test or refactor next.",
    example: "shop --top-n 5",
    parameters: {
      directory: { ...DIRECTORY, positional: true },
      top_n: { type: "integer", minimum: 0, default: 10, description: "How many files to show" },
      exclude_tests: EXCLUDE_TESTS,
      exclude_new_file_boost: EXCLUDE_NEW_FILE_BOOST,
      working_tree: WORKING_TREE,
      auto_update: AUTO_UPDATE,
    },
    effect: "reads",
    load: async () => (await import("../handlers/risk.ts")).triage,
  },
  {
    name: "risk_map",
    summary: "Rank files by the risk of changing them",
    guidance: "Call it to judge how much care an edit needs. `breakdown` gives each term, and `_meta` says which " +
      "terms tell files apart here.",
    example: "shop --limit 20",
    parameters: {
      directory: { ...DIRECTORY, positional: true },
      exclude_tests: EXCLUDE_TESTS,
      proximity_adjustment: {
        type: "boolean",
        default: true,
        negation: "no-proximity",
        description: "Lower the gap of untested files that are a few imports from tested ones",
      },
      coverage_mode: {
        type: "string",
        choices: ["line", "unit"],
        default: "line",
        description: "Weigh units by their lines, or equally",
      },
      exclude_new_file_boost: EXCLUDE_NEW_FILE_BOOST,
      working_tree: WORKING_TREE,
      auto_update: AUTO_UPDATE,
    },
    effect: "reads",
    load: async () => (await import("../handlers/risk.ts")).riskMap,
  },
  {
    name: "test_gaps",
    summary: "List the functions and classes that no test refers to",
    guidance: "Call it before writing tests. The code that changes most comes first.",
    example: "shop/price.py",
    parameters: {
      file_path: { ...FILE_PATH, required: undefined },
      directory: DIRECTORY,
      exclude_tests: EXCLUDE_TESTS,
      working_tree: WORKING_TREE,
      auto_update: AUTO_UPDATE,
    },
    effect: "reads",
    load: async () => (await import("../handlers/test_gaps.ts")).testGaps,
  },
  {
    name: "stale_tests",
    summary: "List the tests that refer to code that is gone",
    guidance: "Call it after renaming or deleting code, to find the tests that must follow.",
    parameters: { auto_update: AUTO_UPDATE },
    effect: "reads",
    load: async () => (await import("../handlers/stale_tests.ts")).staleTests,
  },
  {
    name: "coupling",
    summary: "List the files that change with a file, import it or are imported by it",
    guidance: "Call it before a refactoring, to find the other files that may need the same edit.",
    example: "shop/price.py",
    parameters: {
      file_path: FILE_PATH,
      min_count: {
        type: "integer",
        minimum: 1,
        description: "Fewest shared commits that make a partner (default: by the length of history)",
      },
      working_tree: WORKING_TREE,
      auto_update: AUTO_UPDATE,
    },
    effect: "reads",
    load: async () => (await import("../handlers/coupling.ts")).coupling,
  },
  {
    name: "record_result",
    summary: "Record that a test passed or failed",
    guidance: "Call it after running a test. Results tell flaky tests from broken ones, and feed suggest_tests and " +
      "risk_map. To import a whole report, call record.",
    example: "tests/test_price.py::test_gross --passed --duration 12",
    parameters: {
      test_id: { type: "string", positional: true, required: true, description: "Such as tests/test_a.py::test_b" },
      passed: { type: "boolean", required: true, negation: "failed", description: "Whether the test passed" },
      duration_ms: { type: "integer", minimum: 0, flag: "duration", description: "How long it ran" },
    },
    effect: "adds",
    immediate: true,
    load: async () => (await import("../handlers/record_result.ts")).recordResult,
  },
];
