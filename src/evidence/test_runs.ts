import { remember } from "../model/collections.ts";
import { testIdOf } from "../model/test_id.ts";
import { describeCase, type Location } from "./locate_cases.ts";
import type { TestCase } from "./report.ts";

/** How one test did in one report. */
export interface TestRun {
  /** A test id, or the report's own words for a case that is in no known file. */
  readonly id: string;
  /** As in `Location`. */
  readonly files: readonly string[];
  /** What the report itself calls it, as people copy it into a list. */
  readonly aliases: readonly string[];
  outcome: Exclude<TestCase["outcome"], "skipped">;
  seconds?: number;
}

const SEVERITY = ["passed", "flaky", "failed"];

/** One run a test: cases that share an id, such as its parameters or subtests, fail together and add their times. */
export function testRuns(cases: readonly TestCase[], locations: readonly Location[]): TestRun[] {
  const runs = new Map<string, TestRun>();
  cases.forEach((test, at) => {
    const { outcome, seconds } = test;
    if (outcome === "skipped") return;
    const { files, idInFile } = locations[at];
    const id = files.length === 1 ? testIdOf(files[0], idInFile) : describeCase(test);
    const run = remember(runs, id, (): TestRun => ({ id, files, aliases: aliasesOf(test), outcome }));
    if (SEVERITY.indexOf(outcome) > SEVERITY.indexOf(run.outcome)) run.outcome = outcome;
    // A Go test's time already includes its subtests'.
    const isSubtest = files[0]?.endsWith(".go") && test.name.includes("/");
    if (seconds !== undefined && !isSubtest) run.seconds = (run.seconds ?? 0) + seconds;
  });
  return [...runs.values()];
}

function aliasesOf({ classname, name }: TestCase): string[] {
  return classname === name ? [name.trim()] : [".", "::", "#"].map((mark) => classname + mark + name);
}
