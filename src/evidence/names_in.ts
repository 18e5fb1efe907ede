import type { Unit } from "../model/facts.ts";

/** Every single name that a unit refers to, with that of its class. `units` are those of its file. */
export function namesIn(unit: Unit, units: readonly Unit[]): string[] {
  const chains = [unit.uses, unit.calls, unit.mentions, unit.bases, unit.members, unit.own].flatMap((list) =>
    list ?? []
  );
  const holder = unit.parent === undefined ? [] : [units[unit.parent].name];
  const handed = unit.handoffs?.flatMap((
    { value, to },
  ) => [value, ..."callee" in to ? [to.callee] : "resultOf" in to ? [to.resultOf] : []]);
  return [...holder, ...[...chains, ...handed ?? []].flatMap((chain) => chain.replaceAll("()", "").split("."))];
}
