import { type Definition, FileScope, qualifiedNames } from "../graph/link/file_scope.ts";
import type { Facts, Unit } from "../model/facts.ts";

export interface TestUnit {
  /** The name of its definition in the graph. */
  readonly name: string;
  /** As the runner spells it within the file. */
  readonly id: string;
  /** The class that it runs in. */
  readonly holder: string | undefined;
}

export function isTest(unit: Unit): boolean {
  return unit.test !== undefined || unit.kind === "test";
}

/** The tests that a runner would find in a file. */
export function testUnits(path: string, facts: Facts): TestUnit[] {
  const names = qualifiedNames(facts);
  const tests = new Map<string, TestUnit>();
  facts.units.forEach(({ test, parent }, at) => {
    if (test !== undefined) tests.set(test, { name: names[at], id: test, holder: parent ? names[parent] : undefined });
  });
  const declared = [...tests.values()];
  if (!path.endsWith(".py") || !facts.units.some(({ kind }) => kind === "class")) return declared;
  const classes = [...new FileScope(path, facts).definitions.values()].filter(({ units }) => units[0].kind === "class");
  return [...declared.filter(({ holder }) => holder === undefined), ...classes.flatMap(pytestMethods)];
}

/** One id that pytest does not know stops the whole run, and it knows a mixin's tests only by the classes that use it. */
function pytestMethods(holder: Definition): TestUnit[] {
  const lineage = new Set([holder]);
  const outsideBases: string[] = [];
  for (const { scope, units } of lineage) {
    for (const base of units.flatMap((unit) => unit.bases ?? [])) {
      if (scope.definitions.has(base)) lineage.add(scope.definitions.get(base)!);
      else outsideBases.push(base);
    }
  }
  const isCollected = holder.name.split(".").every((name) => name.startsWith("Test")) ||
    (!holder.holder && outsideBases.some((base) => /Test/.test(base)));
  if (!isCollected) return [];
  const id = holder.name.replaceAll(".", "::");
  // The nearest class comes last, so that its method is the one that is kept.
  const methods = new Map([...lineage].reverse().flatMap(({ members }) => [...members]));
  const tests = [...methods].filter(([, { units }]) => units.some(isTest))
    .map(([own, { name }]) => ({ name, id: `${id}::${own}`, holder: holder.name }));
  // What it inherits from another file has no name here, so the class stands for it.
  const mayInheritMore = outsideBases.some((base) => /Mixin|Tests$|Test[A-Z](?!ase)/.test(base));
  return mayInheritMore ? [...tests, { name: holder.name, id, holder: holder.name }] : tests;
}
