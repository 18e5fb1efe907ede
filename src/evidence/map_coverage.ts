import { remember } from "../model/collections.ts";
import { FunctionMap } from "./function_map.ts";
import { ANYWHERE, type MeasuredFile, type Source } from "./measurement.ts";
import type { FileCoverage } from "./report.ts";
import { functionsRunOnce, type TracedFile } from "./runs_once.ts";

/** Whose lines a trace holds. */
export interface TraceOwner {
  /** Target ids. None for lines that ran outside any test that we know. */
  readonly tests: readonly string[];
  /** It prepared or cleaned up what later tests may use without running it again. */
  readonly isShared: boolean;
}

/** A file of the repository, with all that a report says of it under any of its spellings. */
export interface CoveredFile {
  readonly source: Source;
  readonly coverage: readonly FileCoverage[];
}

/** Turns lines into functions. */
export function mapCoverage(
  covered: ReadonlyMap<string, CoveredFile>,
  owners: ReadonlyMap<string, TraceOwner>,
): Map<string, MeasuredFile> {
  const files = [...covered].map(([path, file]) => ({ path, ...file, ...traceFile(file) }));
  const tests = new Set(owners.values().flatMap(({ tests }) => tests));
  // A process that ran one test file shared nothing with another.
  const runOnce = functionsRunOnce(tests.size > 1 ? files : []);
  return new Map(files.map((file) => {
    const traced = watchedFunctions(file.map, file.coverage).difference(new Set(runOnce.get(file)));
    const ran = new Map<string, Set<string>>();
    for (const [name, traces] of file.calledIn) {
      const callers = [...traces].map((trace) => owners.get(trace)!);
      ran.set(name, new Set(callers.flatMap(({ tests }) => tests)));
      if (callers.some(({ isShared }) => isShared)) traced.delete(name);
    }
    return [file.path, { blob: file.source.blob, ran, traced }];
  }));
}

function traceFile({ source, coverage }: CoveredFile): TracedFile {
  const map = new FunctionMap(source);
  const loadedIn = new Set<string>();
  const calledIn = new Map<string, Set<string>>();
  for (const [name, trace] of coverage.flatMap(({ traces }) => [...traces])) {
    const { called, loaded } = map.read(trace);
    if (trace.lines.length > 0) called.add(ANYWHERE);
    for (const unit of called) remember(calledIn, unit, () => new Set()).add(name);
    // All that ran outside a test is shared anyway.
    if (loaded && name !== "") loadedIn.add(name);
  }
  return { source, map, loadedIn, calledIn };
}

/** The functions that cannot have run without the report showing it. */
function watchedFunctions(map: FunctionMap, coverage: readonly FileCoverage[]): Set<string> {
  const namesOn = (lines: Iterable<number>) =>
    new Set([...lines].flatMap((line) => map.holding(line)).map(({ name }) => name));
  return coverage
    .map(({ watched, excluded = [] }) =>
      (watched ? namesOn(watched) : new Set(map.functions.map(({ name }) => name))).difference(namesOn(excluded))
    )
    .reduce((a, b) => a.intersection(b));
}

/** A report with a line past the end of the file was measured on another version of it. */
export function fitsSource({ traces, watched = new Set() }: FileCoverage, { lines }: Source): boolean {
  const fits = (line: number) => line <= lines.length;
  return watched.values().every(fits) && traces.values().every((trace) => trace.lines.every(fits));
}
