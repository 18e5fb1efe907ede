import type { DatabaseSync } from "node:sqlite";
import type { CaseLocator } from "../../evidence/locate_cases.ts";
import type { Recorded, RecordedReport } from "../../evidence/recorded.ts";
import type { CoverageReport, ResultsReport } from "../../evidence/report.ts";
import { testRuns } from "../../evidence/test_runs.ts";
import { dialectOf } from "../../languages/registry.ts";
import { digestOf } from "../../model/digest.ts";
import { likelyChoice } from "../../model/nearest.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import { parseTestId } from "../../model/test_id.ts";
import { UserError } from "../../model/user_error.ts";
import { loadManifest } from "../load_manifest.ts";
import { addMeasurement, snapshotText } from "../records/measurements.ts";
import { Records } from "../records/records.ts";
import { addReport } from "../records/reports.ts";
import { addResults, type TestResult } from "../records/results.ts";
import type { Workspace } from "../workspace.ts";
import { Measurer } from "./measurer.ts";
import { type NamedReport, readNamedReport } from "./named_report.ts";
import { type EvidenceContext, SnapshotSources } from "./snapshot_sources.ts";

export interface RecordOptions {
  readonly files: readonly string[];
  /** The commit that the run was on. The default is the working tree. */
  readonly commit?: string;
  /** The test file or declared target whose coverage a report without test names is. */
  readonly test?: string;
  /** Milliseconds since 1970. The default is the workspace's clock. */
  readonly now?: number;
}

/** A report that is ready to be stored. */
interface Import {
  readonly summary: Omit<RecordedReport, "status">;
  /** Equal for two imports of the same thing. */
  readonly digest: string;
  store(database: DatabaseSync, report: number): void;
}

const EXAMPLES = 10;

/** Imports results and coverage: all of the files, or if one is refused, none. */
export async function recordReports(context: EvidenceContext, options: RecordOptions): Promise<Recorded> {
  const { workspace } = context;
  const obstacle = workspace.isRepository ? workspace.store.whyUnavailable() : "this is not a git repository";
  if (obstacle !== undefined) {
    throw new UserError(`Cannot record: ${obstacle}`, { hint: "Run it at the repository's root" });
  }

  const sources = await SnapshotSources.open(context, await measuredSnapshot(workspace, options.commit));
  const tests = await sources.testFiles();
  const locator = await sources.locatorOf(tests);
  const declared = new Set((await loadManifest(workspace))?.manifest.tests?.map(({ id }) => id));
  const owner = options.test === undefined ? undefined : ownerNamed(options.test, workspace, tests, declared, locator);
  const measurer = new Measurer(sources, locator, declared);

  const { now = workspace.now() } = options;
  const imports: Import[] = [];
  for (const file of options.files) {
    const { report, ...named } = await readNamedReport(workspace, file);
    imports.push(
      report.kind === "results"
        ? await resultsImport({ ...named, report }, locator, now)
        : await coverageImport({ ...named, report }, measurer, owner, now),
    );
  }
  const reports = new Records(workspace.store).write((database) =>
    imports.map(({ summary, digest, store }): RecordedReport => {
      // It is not noted, so that it can still be imported with the right commit or test.
      if (summary.test_files === 0) return { ...summary, status: "nothing_matched" };
      const report = addReport(database, digest);
      if (report !== undefined) store(database, report);
      return { ...summary, status: report === undefined ? "already_recorded" : "recorded" };
    })
  );
  return { reports, unmatched: reports.reduce((count, { unmatched }) => count + unmatched, 0) };
}

/** New files that are not source, the reports among them, are what a run leaves behind and not what it ran. */
async function measuredSnapshot(workspace: Workspace, commit: string | undefined): Promise<Snapshot> {
  if (commit !== undefined) return (await workspace.resolve(commit)).snapshot;
  const { tree, edits } = await workspace.workingTree();
  const tracked = await workspace.objects.listTree(tree);
  return { tree, edits: new Map([...edits].filter(([path]) => tracked.has(path) || dialectOf(path))) };
}

function ownerNamed(
  id: string,
  { root, prefix }: Workspace,
  tests: readonly string[],
  declared: ReadonlySet<string>,
  locator: CaseLocator,
): string {
  if (declared.has(id)) return id;
  const { path } = parseTestId(id);
  const matches = locator.byPath.match([path], { root, near: prefix }).get(path)!;
  if (matches.length === 1) return matches[0];
  const likely = matches[0] ?? likelyChoice(path, [...declared, ...tests]);
  throw new UserError(
    `Cannot record for ${JSON.stringify(id)}: it names ${matches.length > 1 ? "several tests" : "no test"}`,
    {
      hint: likely ? `Did you mean ${likely}?` : "Give a test file's path, or the id of a target in the manifest",
    },
  );
}

async function resultsImport(named: NamedReport<ResultsReport>, locator: CaseLocator, now: number): Promise<Import> {
  const { cases, format, kind } = named.report;
  const runs = testRuns(cases, await locator.locate(cases, named.origin));
  const matched = runs.filter(({ files }) => files.length === 1);
  return {
    digest: named.digest,
    summary: {
      file: named.name,
      format,
      kind,
      tests: matched.length,
      failed: matched.filter(({ outcome }) => outcome === "failed").length,
      test_files: new Set(matched.map(({ files }) => files[0])).size,
      ...unmatchedAmong(runs.filter(({ files }) => files.length !== 1).map(({ id }) => id)),
    },
    store: (database, report) =>
      addResults(
        database,
        matched.flatMap(({ id, files: [file], outcome, seconds }) => {
          const durationMs = seconds === undefined ? undefined : seconds * 1000;
          const outcomes = outcome === "flaky" ? [false, true] : [outcome === "passed"];
          return outcomes.map((passed): TestResult => ({
            testId: id,
            file,
            passed,
            durationMs,
            recordedAt: now,
            report,
          }));
        }),
      ),
  };
}

async function coverageImport(
  named: NamedReport<CoverageReport>,
  measurer: Measurer,
  owner: string | undefined,
  now: number,
): Promise<Import> {
  const { measurement, unmatchedFiles, unmatchedTests } = await measurer.measure(named, owner);
  const namesNoTest = measurement.tests.size === 0 && measurement.files.size > 0 && unmatchedTests.length === 0;
  return {
    digest: digestOf([named.digest, snapshotText(measurement.snapshot), owner]),
    summary: {
      file: named.name,
      format: named.report.format,
      kind: "coverage",
      test_files: measurement.tests.size,
      source_files: measurement.files.size,
      ...unmatchedAmong([...unmatchedFiles, ...namesNoTest ? measurement.files.keys() : unmatchedTests]),
      ...namesNoTest && { hint: "It names no test. Say whose it is with --test, or measure with --cov-context=test" },
    },
    store: (database, report) => addMeasurement(database, report, measurement, now),
  };
}

function unmatchedAmong(entries: readonly string[]): Pick<RecordedReport, "unmatched" | "unmatched_examples"> {
  return { unmatched: entries.length, unmatched_examples: entries.slice(0, EXAMPLES) };
}
