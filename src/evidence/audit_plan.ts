import { rounded } from "../insight/rounded.ts";
import { testHealth } from "../insight/test_health.ts";
import { compareText, sortedUnique, sumOf } from "../model/collections.ts";
import { withoutParameters } from "../model/test_id.ts";
import type { TestRun } from "./test_runs.ts";

/** What a full run says of a plan. */
export interface Audit {
  /** `unclear`: no miss was found, but a failure could not be traced to a test file. */
  readonly verdict: "passed" | "missed" | "unclear";
  /** The test files that the plan skipped and that failed with no excuse. */
  readonly missed: readonly string[];
  /** Every failed test that the plan skipped. */
  readonly skipped_failures: readonly SkippedFailure[];
  /** Failures that may be in a skipped file, in the report's own words. */
  readonly untraced_failures: readonly string[];
  /** Failures that the plan would have run. */
  readonly caught: number;
  readonly tests: number;
  readonly tests_skipped: number;
  /** Cases that match no test file. They count as neither run nor saved. */
  readonly tests_unmatched: number;
  readonly seconds: number;
  readonly seconds_saved: number;
}

export interface SkippedFailure {
  readonly test_id: string;
  readonly file: string;
  /** Why it is no miss. */
  readonly excuse: "known_flaky" | "flaky" | "broken" | null;
}

export interface AuditInput {
  readonly runs: readonly TestRun[];
  /** What the plan does with a test file. `outside`: the file belongs to another suite than the plan's. */
  decisionOn(file: string): "runs" | "skips" | "outside";
  /** The plan runs every command unfiltered, and so also the tests that we cannot name. */
  readonly runsEverything: boolean;
  /** Ids of tests, or of whole files. */
  readonly knownFlaky: ReadonlySet<string>;
  /** Whether each earlier run of a test passed, oldest first. */
  historyOf(id: string): readonly boolean[];
}

export function auditPlan(input: AuditInput): Audit {
  const runs = input.runs
    .map((run) => ({ ...run, decision: decisionOf(run, input) }))
    .filter(({ decision }) => decision !== "outside");
  const skipped = runs.filter(({ decision }) => decision === "skips");
  const failed = runs.filter(({ outcome }) => outcome === "failed");

  const failures = skipped.filter(({ outcome }) => outcome !== "passed")
    .flatMap((run) => run.files.map((file) => ({ test_id: run.id, file, excuse: excuseOf(run, input) })))
    .sort((a, b) => compareText(a.test_id, b.test_id));
  const missed = sortedUnique(failures.filter(({ excuse }) => excuse === null).map(({ file }) => file));
  const untraced = failed.filter((run) => run.decision === "unknown" && excuseOf(run, input) === null);
  const secondsOf = (some: readonly TestRun[]) => rounded(sumOf(some, ({ seconds }) => seconds ?? 0), 3);
  return {
    verdict: missed.length > 0 ? "missed" : untraced.length > 0 ? "unclear" : "passed",
    missed,
    skipped_failures: failures,
    untraced_failures: sortedUnique(untraced.map(({ id }) => id)),
    caught: failed.filter(({ decision }) => decision === "runs").length,
    tests: runs.length,
    tests_skipped: skipped.length,
    tests_unmatched: runs.filter(({ files }) => files.length === 0).length,
    seconds: secondsOf(runs),
    seconds_saved: secondsOf(skipped),
  };
}

function decisionOf({ id, files }: TestRun, input: AuditInput): "runs" | "skips" | "outside" | "unknown" {
  const decisions = new Set(files.map(input.decisionOn));
  if (decisions.size === 1) return [...decisions][0];
  // A Go package that does not build fails whichever of its files is run.
  return input.runsEverything || (decisions.has("runs") && id.endsWith("::TestMain")) ? "runs" : "unknown";
}

function excuseOf({ id, files, aliases, outcome }: TestRun, input: AuditInput): SkippedFailure["excuse"] {
  const names = [id, withoutParameters(id), ...aliases, ...files.length === 1 ? files : []];
  if (names.some((name) => input.knownFlaky.has(name))) return "known_flaky";
  const { health } = testHealth(input.historyOf(id));
  return outcome === "flaky" ? "flaky" : health === "flaky" || health === "broken" ? health : null;
}
