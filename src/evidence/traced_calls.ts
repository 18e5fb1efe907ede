import { append, remember } from "../model/collections.ts";
import type { Unit } from "../model/facts.ts";
import type { CodeUsers, Place } from "./code_users.ts";
import { type FunctionMap, headerOf, type NamedFunction } from "./function_map.ts";
import type { Source } from "./measurement.ts";
import type { Trace } from "./report.ts";

/** One file of a report, with the names of the traces in which each of its parts ran. */
export interface TracedFile {
  readonly path: string;
  readonly source: Source;
  readonly map: FunctionMap;
  readonly traces: readonly (readonly [name: string, trace: Trace])[];
  readonly loadedIn: ReadonlySet<string>;
  readonly calledIn: ReadonlyMap<string, ReadonlySet<string>>;
}

export interface Callee extends NamedFunction {
  readonly file: TracedFile;
}

/** A call, with the traces in which both its line and its callee ran. */
interface Call {
  readonly callee: Callee;
  readonly traces: ReadonlySet<string>;
}

const CONSTRUCTOR = /^(__init__|__new__|__post_init__|constructor|initialize)$/;
/** What is only assigned to is neither read nor called. */
const ASSIGNED = /^\s*[\w.]+(: [^=]+)? = /;
const BUILDS_OWN_CLASS = /\b(cls|__class__|type\(self\))\(/;

/** `lru_cache`, `cached_property`, `memoize` and their like. */
const CACHING_DECORATOR = /^\s*@[\w.]*(cache|memo|once|singleton|lazy)/im;

export function isCached({ unit, file }: Callee): boolean {
  return CACHING_DECORATOR.test(headerOf(unit, file.source));
}

/** Who called whom. A trace holds lines and no calls, so they are told from names, and from what ran together. */
export class TracedCalls {
  /** Functions by their name, constructors by their class's, and methods by `Class.name` and by `.name`. */
  readonly #callees = new Map<string, Callee[]>();
  readonly #files: ReadonlyMap<string, TracedFile>;
  /** The bases of the classes of each name. */
  readonly #bases = new Map<string, string[]>();
  readonly #users: CodeUsers;
  readonly #calls = new Map<Unit, Call[]>();
  readonly #eagerParts = new Map<Unit, Unit>();
  readonly #tracesByLine = new Map<TracedFile, Map<number, string[]>>();

  constructor(files: readonly TracedFile[], users: CodeUsers) {
    this.#users = users;
    this.#files = new Map(files.map((file) => [file.path, file]));
    for (const file of files) {
      for (const { name, bases = [] } of file.source.facts?.units ?? []) {
        for (const base of bases) append(this.#bases, name, base.split(".").at(-1)!);
      }
      for (const named of file.map.functions.filter(({ name }) => file.calledIn.has(name))) {
        const { name, parent } = named.unit;
        const keys = !parent
          ? [name]
          : CONSTRUCTOR.test(name)
          ? [holderOf(named.unit, file)]
          : [named.name, `.${name}`];
        for (const key of keys) append(this.#callees, key, { ...named, file });
      }
    }
  }

  /** All that a unit of this file called in these traces, however deep. */
  from(start: Unit, file: TracedFile, traces: ReadonlySet<string>): Callee[] {
    const found = new Map<Unit, Callee>();
    const parts = new Map([[start, file]]);
    // A map's iterator also visits what is added on the way.
    for (const [part, file] of parts) {
      for (const { callee, traces: seen } of remember(this.#calls, part, () => this.#callsOf(part, file))) {
        if (seen.isDisjointFrom(traces)) continue;
        found.set(callee.unit, callee);
        parts.set(onlyBuilds(part, callee.unit) ? this.#eagerPartOf(callee.unit) : callee.unit, callee.file);
      }
    }
    return [...found.values()];
  }

  /** A factory without the closures that it returns. */
  #eagerPartOf(unit: Unit): Unit {
    const { name, kind, line, bodyLine, endLine, parent, eager } = unit;
    return eager
      ? remember(this.#eagerParts, unit, () => ({ name, kind, line, bodyLine, endLine, parent, ...eager }))
      : unit;
  }

  /** The traces that ran a line of this function with the word on it; `undefined` if the word is on none. */
  tracesNaming(word: string, { path, name }: Place): Set<string> | undefined {
    const file = this.#files.get(path);
    const units = file?.map.functions.filter((named) => named.name === name).map(({ unit }) => unit) ?? [];
    if (!units.some((unit) => linesNaming(word, unit, file!).length > 0)) return undefined;
    return new Set(units.flatMap((unit) => [...this.#tracesAt(word, unit, file!)]));
  }

  #lineageOf(name: string): Set<string> {
    const lineage = new Set([name]);
    for (const member of lineage) this.#bases.get(member)?.forEach((base) => lineage.add(base));
    return lineage;
  }

  /** The traces that ran a line of the unit on which this word stands. */
  #tracesAt(word: string, unit: Unit, file: TracedFile): Set<string> {
    const byLine = remember(this.#tracesByLine, file, () => {
      const byLine = new Map<number, string[]>();
      for (const [name, { lines }] of file.traces) for (const line of lines) append(byLine, line, name);
      return byLine;
    });
    return new Set(linesNaming(word, unit, file).flatMap((line) => byLine.get(line) ?? []));
  }

  #callsOf(unit: Unit, file: TracedFile): Call[] {
    const chains = this.#users.ownChains(file.path, unit);
    const text = file.source.lines.slice(unit.line - 1, unit.endLine).join("\n");
    const certain = [
      ...chains.flatMap((names) => names.filter((name, at) => at === names.length - 1 || name.endsWith("()"))),
      ...chains.flatMap((names) => names.slice(1).map((name, at) => `${names[at]}.${name}`)),
    ].map((key) => key.replaceAll("()", ""));
    const doubtful = [...unit.members ?? [], ...chains.flatMap((names) => names.slice(1))];

    const callsTo = (key: string, word: string, isCertain: boolean): Call[] => {
      const callees = this.#callees.get(key) ?? [];
      if (callees.length === 0) return [];
      const site = this.#tracesAt(word, unit, file);
      const calls = callees.map((callee) => ({
        callee,
        traces: site.intersection(callee.file.calledIn.get(callee.name)!),
      }));
      // If the line ever ran with no method of that name, its `get` or `split` is a built-in type's.
      const isOurs = isCertain || callees.some(isCached) ||
        site.values().every((trace) => calls.some(({ traces }) => traces.has(trace)));
      return isOurs ? calls : [];
    };
    const holder = unit.parent ? holderOf(unit, file) : "";
    const isKin = ({ callee }: Call) => {
      const other = holderOf(callee.unit, callee.file);
      return this.#lineageOf(holder).has(other) || this.#lineageOf(other).has(holder);
    };
    const inherited = CONSTRUCTOR.test(unit.name) ? this.#bases.get(holder) ?? [] : [];
    const ownClass = unit.parent ? BUILDS_OWN_CLASS.exec(text)?.[1] : undefined;
    return [
      ...[...new Set(certain)].flatMap((key) => callsTo(key, key.split(".").at(-1)!, true)),
      ...[...new Set(doubtful)].map((name) => name.replace("()", "")).flatMap((name) =>
        callsTo(`.${name}`, name, false)
      ),
      ...unit.own?.flatMap((name) => callsTo(`.${name}`, name, true)).filter(isKin) ?? [],
      ...inherited.flatMap((base) => callsTo(base, unit.name, true)),
      ...ownClass ? callsTo(holder, ownClass, true) : [],
    ];
  }
}

/** With each, the first line of its statement, which is all that some reports count. */
function linesNaming(word: string, { line, bodyLine = line, endLine }: Unit, { source }: TracedFile): number[] {
  const pattern = new RegExp(`(?<!\\w)${RegExp.escape(word)}(?!\\w)`);
  const lines: number[] = [];
  for (let at = bodyLine, start = at, depth = 0; at <= endLine; at++) {
    const text = source.lines[at - 1];
    if (depth <= 0) [start, depth] = [at, 0];
    if (pattern.test(text.replace(ASSIGNED, ""))) lines.push(start, at);
    depth += text.split(/[([{]/).length - text.split(/[)\]}]/).length;
  }
  return lines;
}

/** Whether the caller calls it without using the result. */
function onlyBuilds({ calls = [], uses = [] }: Unit, { name }: Unit): boolean {
  const names = (chain: string) => chain.split(/[.()]+/).includes(name);
  return calls.some(names) && !uses.some(names);
}

function holderOf({ parent }: Unit, { source }: TracedFile): string {
  return source.facts!.units[parent!].name;
}
