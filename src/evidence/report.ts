import { remember } from "../model/collections.ts";

/** What a runner or a coverage tool wrote, in its own paths and names. It never holds a test's output. */
export type Report = ResultsReport | CoverageReport;

export interface ResultsReport {
  readonly kind: "results";
  readonly format: "junit";
  readonly cases: readonly TestCase[];
}

/** One `testcase`. Which of its strings says where the test is differs from runner to runner. */
export interface TestCase {
  readonly name: string;
  readonly classname: string;
  /** The name of the nearest suite. */
  readonly suite: string;
  /** Equal for the cases of one `testsuite` element. */
  readonly group?: number;
  /** Its own `file`, or a suite's. */
  readonly file?: string;
  /** A `flaky` test failed, and passed when it was run again. */
  readonly outcome: "passed" | "failed" | "flaky" | "skipped";
  readonly seconds?: number;
}

export interface CoverageReport {
  readonly kind: "coverage";
  readonly format: "lcov" | "cobertura" | "coverage.py" | "go";
  readonly files: ReadonlyMap<string, FileCoverage>;
  /** Folders that relative paths may start from. */
  readonly sources?: readonly string[];
}

export interface FileCoverage {
  /** By the name of what was running: a test, or "" for code that ran outside any or in a report that names none. */
  readonly traces: Map<string, Trace>;
  /** The lines that the tool watched, run or not. Absent where it watched all. */
  watched?: number[];
  /** Lines that the report leaves out even if they ran. */
  excluded?: readonly number[];
}

export interface Trace {
  /** In any order, and perhaps repeated. */
  readonly lines: number[];
  /** Whether a function that starts on a line was called. The line itself may also run just to define it. */
  calls?: Map<number, boolean>;
}

export function coverageOf(files: Map<string, FileCoverage>, path: string): FileCoverage {
  return remember(files, path, () => ({ traces: new Map() }));
}

export function traceOf(file: FileCoverage, name: string): Trace {
  return remember(file.traces, name, () => ({ lines: [] }));
}

/** Notes a function. Of several on one line, one call is enough. */
export function noteFunction(trace: Trace, line: number, called: boolean): void {
  trace.calls ??= new Map();
  trace.calls.set(line, called || trace.calls.get(line) === true);
}

/** Why a file is not a whole report, as a clause. */
export class ReportFault extends Error {}
