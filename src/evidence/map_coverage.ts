import { remember } from "../model/collections.ts";
import { FunctionMap } from "./function_map.ts";
import { ANYWHERE, type MeasuredFile, type Source } from "./measurement.ts";
import type { FileCoverage } from "./report.ts";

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
  return new Map([...covered].map(([path, { source, coverage }]) => {
    const map = new FunctionMap(source);
    const ran = new Map<string, Set<string>>();
    const traced = watchedFunctions(map, coverage);
    for (const [name, trace] of coverage.flatMap(({ traces }) => [...traces])) {
      const { tests, isShared } = owners.get(name)!;
      const { called } = map.read(trace);
      if (trace.lines.length > 0) called.add(ANYWHERE);
      for (const unit of called) {
        for (const test of tests) remember(ran, unit, () => new Set()).add(test);
        if (isShared) traced.delete(unit);
      }
    }
    return [path, { blob: source.blob, ran, traced }];
  }));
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
