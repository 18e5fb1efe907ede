import { fileStep } from "../graph/diff/seeds.ts";
import type { ChangedUnit, Impact } from "../model/impact.ts";
import { functionsOf, headerOf, runsWhenCalled } from "./function_map.ts";
import type { Measurement, Source } from "./measurement.ts";

/** What lies between one snapshot and the head. */
export interface Difference {
  readonly impact: Impact;
  /** The functions that changed, for each file in which nothing else did. */
  readonly bodyEdits: ReadonlyMap<string, readonly string[]>;
  /** The targets that coverage links to it. */
  readonly covered: ReadonlyMap<string, unknown>;
}

/** Whether only a call can show these changes: they leave alone all that loading the file, or compiling, can see. */
export function areBodyEdits(units: readonly ChangedUnit[], before: Source, after: Source): boolean {
  const [was, is] = [before, after].map((source) => Map.groupBy(functionsOf(source), ({ name }) => name));
  const outsideOf = (name: string, functions: typeof was, source: Source) =>
    JSON.stringify(functions.get(name)?.map(({ unit }) => [unit.signature, headerOf(unit, source)]));
  return !before.facts?.broken && !after.facts?.broken &&
    units.every(({ name, kind, change }) =>
      runsWhenCalled({ kind }) && change === "edited" && was.has(name) &&
      outsideOf(name, was, before) === outsideOf(name, is, after)
    );
}

/** Whether a test's own measurements show that nothing in this difference can matter to it. */
export function isUntouched(test: string, measurements: readonly Measurement[], difference: Difference): boolean {
  const { impact, bodyEdits, covered } = difference;
  const reached = impact.reached.get(test);
  // Reading a file's text runs none of it.
  const readsIt = reached !== undefined && reached.via.at(-1)?.unit === fileStep("").unit;
  if (covered.has(test) || impact.paths.has(test) || readsIt) return false;
  return (reached?.paths ?? []).every((path) => {
    const names = bodyEdits.get(path);
    return names?.length &&
      measurements.every(({ files, partlySeen }) =>
        !partlySeen.has(test) && names.every((name) => files.get(path)?.traced.get(name)?.has(test) === false)
      );
  });
}
