import { append } from "../../model/collections.ts";
import type { Facts } from "../../model/facts.ts";
import { type DeclaredType, declaredTypes } from "./labels.ts";
import type { SourceType } from "./namespaces.ts";

/**
 * The types that a runner runs: those that can be built and that declare or inherit a test. Bases are matched by their
 * simple names, which can only find too many. Of a type with an outside base, `mayInherit` has to judge.
 */
export function testTypes(types: readonly SourceType[], mayInherit: (type: SourceType) => boolean): SourceType[] {
  const subtypes = new Map<string, SourceType[]>();
  for (const type of types) for (const base of type.bases) append(subtypes, base, type);
  const names = new Set(types.map(({ name }) => name));
  const withTests = new Set(
    types.filter((type) => type.hasTests || (type.bases.some((base) => !names.has(base)) && mayInherit(type))),
  );
  for (const { name } of withTests) {
    for (const subtype of subtypes.get(name) ?? []) withTests.add(subtype);
    subtypes.delete(name);
  }
  return types.filter((type) => type.concrete && withTests.has(type));
}

/** The top-level types of a test file that a command has to name. */
export function runnableTypes(facts: Facts): (DeclaredType & { hasNestedTests: boolean })[] {
  const withNestedTests = new Set<string>();
  for (const unit of facts.units) {
    let holder = unit.parent === undefined ? undefined : facts.units[unit.parent];
    const isNested = unit.test ? holder?.parent !== undefined : unit.kind === "class" && unit.bases !== undefined;
    while (holder?.parent !== undefined) holder = facts.units[holder.parent];
    if (isNested && holder) withNestedTests.add(holder.name);
  }
  return declaredTypes(facts.declares ?? [])
    .filter(({ concrete, hasTests, bases }) => concrete && (hasTests || bases.length > 0))
    .map((type) => ({ ...type, hasNestedTests: facts.broken === true || withNestedTests.has(type.name) }));
}
