import { testRuns } from "../../evidence/test_runs.ts";
import type { TestCase } from "../../evidence/report.ts";
import { type PrintedResult, readRunnerOutput } from "../../insight/runner_output.ts";
import { CodeIndex } from "../code_index.ts";
import { SnapshotSources } from "../evidence/snapshot_sources.ts";
import { addResults } from "../records/results.ts";
import type { Checkout } from "./checkout.ts";

export interface RecordedOutput {
  readonly recorded: number;
  readonly passed: number;
  readonly failed: number;
  /** Tests that are in no file that we know. */
  readonly unmatched: number;
}

/** Records what a runner printed, under the same ids as its JUnit report would have. */
export async function recordOutput({ workspace, records }: Checkout, output: string): Promise<RecordedOutput> {
  const cases = readRunnerOutput(output).map(caseOf);
  const context = { workspace, index: new CodeIndex(workspace) };
  const sources = await SnapshotSources.open(context, await workspace.workingTree());
  const locator = await sources.locatorOf(await sources.testFiles());
  const runs = testRuns(cases, await locator.locate(cases, { root: workspace.root, near: workspace.prefix }));
  const results = runs.filter(({ files }) => files.length === 1).map(({ id, files: [file], outcome, seconds }) => ({
    testId: id,
    file,
    passed: outcome === "passed",
    durationMs: seconds === undefined ? undefined : seconds * 1000,
    recordedAt: workspace.now(),
  }));
  records.write((database) => addResults(database, results));
  const passed = results.filter((result) => result.passed).length;
  return { recorded: results.length, passed, failed: results.length - passed, unmatched: runs.length - results.length };
}

function caseOf({ file, name, passed, durationMs }: PrintedResult): TestCase {
  const outcome = passed ? "passed" : "failed";
  const seconds = durationMs === undefined ? undefined : durationMs / 1000;
  if (!file.endsWith(".py") || name === undefined) {
    return { file, name: name ?? "", classname: "", suite: "", outcome, seconds };
  }
  // pytest's own report has the module and the classes in one dotted name.
  const [, classes = "", own] = /^(?:([^[]*)::)?(.*)$/s.exec(name)!;
  const classname = [...file.slice(0, -".py".length).split(/[\\/]/), ...classes.split("::")].filter(Boolean).join(".");
  return { file, name: own, classname, suite: "", outcome, seconds };
}
