import { qualifiedNames } from "../graph/link/file_scope.ts";
import { remember, sortedUnique } from "../model/collections.ts";
import type { Facts, Unit } from "../model/facts.ts";
import type { ChangedUnit, Impact, Reached, Step } from "../model/impact.ts";
import { runsWhenCalled } from "./function_map.ts";
import { ANYWHERE, type Measurement } from "./measurement.ts";
import { namesIn } from "./names_in.ts";

export interface CoveredChange {
  readonly paths: readonly string[];
  /** Absent where no graph was made. Every changed file then counts as wholly changed. */
  readonly impact?: Impact;
  /** At the base, for the files in which something other than a function changed. */
  readonly facts: ReadonlyMap<string, Facts>;
}

/** The targets that were seen to run what changed. */
export function coveredTests(change: CoveredChange, measurements: readonly Measurement[]): Map<string, Reached> {
  const units = Map.groupBy(change.impact?.units ?? [], ({ path }) => path);
  const found = new Map<string, { reason: string; via: Step[]; paths: string[] }>();
  for (const path of change.paths) {
    const isCode = change.impact?.paths.get(path)?.kind === "code";
    const witnesses = isCode
      ? (units.get(path) ?? []).flatMap((unit) => witnessesOf(unit, change.facts.get(path)))
      : [{ name: ANYWHERE, line: 0 }];
    for (const { name, line } of witnesses) {
      for (const test of measurements.flatMap(({ files }) => [...files.get(path)?.ran.get(name) ?? []])) {
        remember(found, test, () => ({
          reason: `coverage saw it run ${name === ANYWHERE ? path : `${name} in ${path}`}`,
          via: [{ file: test, unit: "(coverage)", line: 0 }, { file: path, unit: name || "(file)", line }],
          paths: [],
        })).paths.push(path);
      }
    }
  }
  return new Map([...found].map(([test, reached]) => [test, { ...reached, paths: sortedUnique(reached.paths) }]));
}

/** What a test must have run for this change to matter to it. Reading a variable leaves no trace, but its reader does. */
function witnessesOf(changed: ChangedUnit, facts: Facts | undefined): { name: string; line: number }[] {
  if (runsWhenCalled(changed)) return [changed];
  if (changed.change === "added" || changed.kind === "type") return [];
  if (changed.kind === "module" || !facts) return [{ name: ANYWHERE, line: changed.line }];

  const { units } = facts;
  const names = new Set([changed.name.split(".").at(-1)!]);
  const readers = new Set<number>();
  const holderOf = ({ parent }: Unit) => parent ? [units[parent].name] : [];
  const byName = Map.groupBy(
    units.flatMap((unit, at) => [...namesIn(unit), ...holderOf(unit)].map((name) => ({ name, at }))),
    (use) => use.name,
  );
  for (const name of names) {
    for (const { at } of byName.get(name) ?? []) {
      if (runsWhenCalled(units[at])) readers.add(at);
      else names.add(units[at].name);
    }
  }
  // With no reader in its own file, it is read from others, by tests that at least loaded this one.
  if (readers.size === 0) return [{ name: ANYWHERE, line: changed.line }];
  const qualified = qualifiedNames(facts);
  return [...readers].map((at) => ({ name: qualified[at], line: units[at].line }));
}
