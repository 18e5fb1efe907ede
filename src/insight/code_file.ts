import { qualifiedNames } from "../graph/link/file_scope.ts";
import type { Facts } from "../model/facts.ts";
import { isStandIn } from "../model/stand_in.ts";
import { isTest, type TestUnit, testUnits } from "./test_units.ts";

/** A function, method, class or type, as the tools show it. */
export interface CodeUnit {
  /** Qualified by its holders: `Cart.total`. */
  readonly name: string;
  readonly type: string;
  readonly line: number;
  readonly endLine: number;
  /** What the graph calls a plug-in's unit. */
  readonly definition?: string;
}

/** What the tools keep of one source file's facts. */
export interface CodeFile {
  readonly units: readonly CodeUnit[];
  /** What tests can cover: its units, or in a file that has none, its variables. */
  readonly coverable: readonly CodeUnit[];
  readonly tests: readonly TestUnit[];
}

/** `extracted` are a plug-in's units, which take the place of those in the facts. */
export function codeFile(path: string, facts: Facts, extracted?: readonly CodeUnit[]): CodeFile {
  const names = qualifiedNames(facts);
  const [code, variables] = [new Map<string, CodeUnit>(), new Map<string, CodeUnit>()];
  facts.units.forEach((unit, at) => {
    if (at === 0 || isTest(unit) || isStandIn(unit) || (unit.kind === "variable" && unit.parent)) return;
    // A type that leaves nothing to run leaves nothing to test.
    if (unit.kind === "type" && unit.hash === 0) return;
    const known = unit.kind === "variable" ? variables : code;
    // Overloads and accessors are one unit, which is shown by the longest of them.
    const other = known.get(names[at]);
    if (other && other.endLine - other.line >= unit.endLine - unit.line) return;
    known.set(names[at], { name: names[at], type: unit.label ?? unit.kind, line: unit.line, endLine: unit.endLine });
  });
  const builtIn = [...code.values(), ...variables.values()];
  const definitionOf = ({ name, line, endLine }: CodeUnit) =>
    builtIn.find((unit) => isCalled(unit.name, name) && unit.line <= endLine && line <= unit.endLine)?.name;
  const units = extracted?.map((unit) => ({ ...unit, definition: definitionOf(unit) })) ?? [...code.values()];
  return {
    units,
    coverable: units.length > 0 ? units : [...variables.values()],
    tests: testUnits(path, facts),
  };
}

export function unitIdOf(path: string, { name, type }: Pick<CodeUnit, "name" | "type">): string {
  return `${path}:${name}:${type}`;
}

/** Whether a user who types `typed` means the unit `name`: `total`, `Cart.total` and `Cart::total` all mean the last. */
function isCalled(name: string, typed: string): boolean {
  const dotted = typed.replaceAll("::", ".");
  return name === dotted || name.endsWith(`.${dotted}`);
}

/** Those of `names` that `typed` means: the one that it spells out, else all that end with it. */
export function unitsCalled(names: readonly string[], typed: string): string[] {
  return names.includes(typed) ? [typed] : names.filter((name) => isCalled(name, typed));
}
