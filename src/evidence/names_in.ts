import type { Unit } from "../model/facts.ts";

/** Every single name that a unit refers to, with that of its class. `units` are those of its file. */
export function namesIn(unit: Unit, units: readonly Unit[]): string[] {
  const chains = [unit.uses, unit.mentions, unit.bases, unit.members, unit.own].flatMap((list) => list ?? []);
  const holder = unit.parent === undefined ? [] : [units[unit.parent].name];
  return [...holder, ...chains.flatMap((chain) => chain.replaceAll("()", "").split("."))];
}
