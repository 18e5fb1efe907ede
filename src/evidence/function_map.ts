import { qualifiedNames } from "../graph/link/file_scope.ts";
import type { Unit } from "../model/facts.ts";
import type { Source } from "./measurement.ts";
import type { Trace } from "./report.ts";

export interface NamedFunction {
  readonly name: string;
  readonly unit: Unit;
}

export function runsWhenCalled({ kind }: Pick<Unit, "kind">): boolean {
  return kind === "function" || kind === "method" || kind === "test";
}

export function functionsOf({ facts }: Source): NamedFunction[] {
  if (!facts) return [];
  return qualifiedNames(facts).map((name, at) => ({ name, unit: facts.units[at] })).filter(({ unit }) =>
    runsWhenCalled(unit)
  );
}

/** What a function runs as it is defined: its decorators, its defaults and its annotations. */
export function headerOf({ line, bodyLine }: Unit, { lines }: Source): string {
  return lines.slice(line - 1, (bodyLine ?? line) - 1).join("\n");
}

const OVERLOAD = /^\s*@(\w+\.)?overload\b/;

/** Tells from the lines of one file which functions ran. */
export class FunctionMap {
  readonly functions: readonly NamedFunction[];
  /** By line, every function whose body holds it. Minified code has several. */
  readonly #holders: NamedFunction[][] = [];
  readonly #starts: Map<number, NamedFunction[]>;
  /** The lines of functions' headers. */
  readonly #headers = new Set<number>();

  constructor(source: Source) {
    this.functions = functionsOf(source);
    this.#starts = Map.groupBy(this.functions, ({ unit }) => unit.line);
    for (const named of this.functions) {
      const { line, endLine } = named.unit;
      // An overload is all header: the function that follows takes its place.
      const bodyLine = OVERLOAD.test(source.lines[line - 1]) ? endLine + 1 : named.unit.bodyLine ?? line;
      for (let at = line; at < bodyLine; at++) this.#headers.add(at);
      for (let at = bodyLine; at <= endLine; at++) (this.#holders[at] ??= []).push(named);
    }
  }

  holding(line: number): readonly NamedFunction[] {
    return this.#holders[line] ?? [];
  }

  /** The names of the functions that were called, and whether the file was loaded too. */
  read({ lines, calls }: Trace): { called: Set<string>; loaded: boolean } {
    const called = new Set<string>();
    let loaded = false;
    for (const line of lines) {
      const holders = this.holding(line);
      loaded ||= holders.length === 0 && !this.#headers.has(line);
      // `const f = () => 1` is a statement that runs at load, whether or not `f` is ever called.
      for (const { name, unit } of holders) if (unit.line !== line || calls?.get(line) !== false) called.add(name);
    }
    for (const [line, wasCalled] of calls ?? []) {
      if (!wasCalled) continue;
      for (const { name } of [...this.holding(line), ...this.#starts.get(line) ?? []]) called.add(name);
    }
    return { called, loaded };
  }
}
