import { remember, sortedUnique } from "../model/collections.ts";
import type { CodeUsers, Place } from "./code_users.ts";
import { FunctionMap } from "./function_map.ts";
import { ANYWHERE, type MeasuredFile, type Measurement, type Source } from "./measurement.ts";
import { type Entry, findOneOffs, type OneOff } from "./one_offs.ts";
import type { FileCoverage } from "./report.ts";
import type { TracedFile } from "./traced_calls.ts";
import { wideFixtures } from "./wide_fixtures.ts";

/** Whose lines a trace holds. */
export interface TraceOwner {
  /** Target ids. None for lines that ran outside any test that we know. */
  readonly tests: readonly string[];
  /** It may be any test's, or all tests' work, as loading is. */
  readonly isShared: boolean;
  /** It holds the set-up or the tear-down of the test with this name. */
  readonly fixturesOf?: string;
}

/** A file of the repository, with all that a report says of it under any of its spellings. */
export interface CoveredFile {
  readonly source: Source;
  readonly coverage: readonly FileCoverage[];
}

/**
 * Turns lines into functions, and works out what the lines alone do not show. `sharedProcess` is given where one
 * process ran all the report's tests.
 */
export function mapCoverage(
  covered: ReadonlyMap<string, CoveredFile>,
  owners: Owners,
  users: CodeUsers,
  sharedProcess?: { readonly fixtureFiles: ReadonlyMap<string, Source> },
): Omit<Measurement, "snapshot"> {
  const tests = new Set(covered.size === 0 ? [] : sortedUnique(owners.values().flatMap(({ tests }) => tests)));
  const traced = [...covered].map(([path, file]) => traceFile(path, file));
  const ownersOf = (traces: Iterable<string>) => [...traces].map((trace) => owners.get(trace)!);
  const files = new Map(traced.map(({ path, source, map, calledIn }) => [path, {
    blob: source.blob,
    ran: new Map(
      [...calledIn].map(([name, traces]) => [name, new Set(ownersOf(traces).flatMap(({ tests }) => tests))]),
    ),
    traced: new Map([...watchedFunctions(map, covered.get(path)!.coverage)].map((name) => [name, new Set<string>()])),
  }]));

  // A process that ran one test file shared nothing with another.
  if (sharedProcess && tests.size > 1) {
    const inFixtures = new Set(owners.keys().filter((trace) => owners.get(trace)!.fixturesOf !== undefined));
    const oneOffs = [
      ...findOneOffs(traced, users),
      ...wideFixtures(sharedProcess.fixtureFiles, traced, inFixtures, users),
    ];
    addDependents(oneOffs, files, users, owners);
  }
  for (const { path, calledIn } of traced) {
    for (const [name, traces] of calledIn) {
      const callers = ownersOf(traces);
      // What ran in only one test's fixtures may be the work of a plug-in's fixture that lasts the session.
      const isSetUpOnce = new Set(callers.flatMap(({ fixturesOf }) => fixturesOf ?? [])).size === 1;
      if (isSetUpOnce || callers.some(({ isShared }) => isShared)) files.get(path)!.traced.delete(name);
    }
  }
  const starters = users.processStarters;
  const partlySeen = [...testsRunning(starters, files, owners), ...users.testsReaching(unwatched(starters, files))];
  return { tests, files, partlySeen: new Set(partlySeen) };
}

type Owners = ReadonlyMap<string, TraceOwner>;
type OpenFiles = ReadonlyMap<string, Pick<MeasuredFile, "ran"> & { readonly traced: ReadonlyMap<string, Set<string>> }>;

/** Lists, under each function of a one-off, the tests that ask for its result. */
function addDependents(oneOffs: readonly OneOff[], files: OpenFiles, users: CodeUsers, owners: Owners): void {
  const open = oneOffs.map((oneOff) => ({
    ...oneOff,
    reaching: [...oneOff.tests ?? [], ...users.testsReaching(unwatched(oneOff.entries, files))],
    size: 0,
  }));
  // One cache may lie behind another, so this goes on until no test is added.
  for (let grew = true; grew;) {
    grew = false;
    for (const oneOff of open) {
      const dependents = new Set([...oneOff.reaching, ...testsRunning(oneOff.entries, files, owners)]);
      if (dependents.size === oneOff.size) continue;
      [oneOff.size, grew] = [dependents.size, true];
      for (const { file, name } of oneOff.functions) {
        for (const test of dependents) files.get(file.path)!.traced.get(name)?.add(test);
      }
    }
  }
}

function testsRunning(entries: readonly Entry[], files: OpenFiles, owners: Owners): string[] {
  return entries.flatMap(({ path, name, traces }) => {
    const file = files.get(path);
    if (!file?.traced.has(name)) return [];
    const running = traces ? [...traces].flatMap((trace) => owners.get(trace)!.tests) : file.ran.get(name) ?? [];
    return [...running, ...file.traced.get(name)!];
  });
}

/** Those for which the graph's wider answer has to do. */
function unwatched(places: readonly Place[], files: OpenFiles): Place[] {
  return places.filter(({ path, name }) => !files.get(path)?.traced.has(name));
}

function traceFile(path: string, { source, coverage }: CoveredFile): TracedFile {
  const traces = coverage.flatMap(({ traces }) => [...traces]);
  const map = new FunctionMap(source);
  const loadedIn = new Set<string>();
  const calledIn = new Map<string, Set<string>>();
  for (const [name, trace] of traces) {
    const { called, loaded } = map.read(trace);
    if (trace.lines.length > 0) called.add(ANYWHERE);
    for (const unit of called) remember(calledIn, unit, () => new Set()).add(name);
    if (loaded) loadedIn.add(name);
  }
  return { path, source, map, traces, loadedIn, calledIn };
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
export function fitsSource({ traces, watched = [] }: FileCoverage, { lines }: Source): boolean {
  const fits = (line: number) => line <= lines.length;
  return watched.every(fits) && traces.values().every((trace) => trace.lines.every(fits));
}
