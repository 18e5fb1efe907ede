import { append } from "../model/collections.ts";
import type { Unit } from "../model/facts.ts";
import { type FunctionMap, headerOf, type NamedFunction, runsWhenCalled } from "./function_map.ts";
import type { Source } from "./measurement.ts";
import { namesIn } from "./names_in.ts";

/** One file of a report, with the names of the traces in which each of its parts ran. */
export interface TracedFile {
  readonly source: Source;
  readonly map: FunctionMap;
  readonly loadedIn: ReadonlySet<string>;
  readonly calledIn: ReadonlyMap<string, ReadonlySet<string>>;
}

interface Callee extends NamedFunction {
  readonly file: TracedFile;
}

/** A decorator such as `lru_cache`, `cached_property` or `memoize`, or a function that fills a global when first called. */
const REMEMBERS = /^\s*@[\w.]*(cache|memo|once|singleton|lazy)/im;
const SETS_GLOBAL = /^\s*global\s/m;

/**
 * The functions that one test may have run on behalf of others in the same process: what a cache keeps the result of,
 * and what a module runs when it is first imported. Later tests depend on them, and leave no trace in them.
 */
export function functionsRunOnce(files: readonly TracedFile[]): Map<TracedFile, string[]> {
  const byName = new Map<string, Callee[]>();
  for (const file of files) {
    for (const named of file.map.functions.filter(({ name }) => file.calledIn.has(name))) {
      const { name, implicit, parent } = named.unit;
      // A constructor or an operator runs where its class is named.
      append(byName, implicit && parent ? unitsOf(file)[parent].name : name, { ...named, file });
    }
  }

  const hidden = new Map<TracedFile, string[]>();
  const follow = (start: readonly Unit[], file: TracedFile, traces: ReadonlySet<string>) => {
    const names = new Set(traces.size === 0 ? [] : start.flatMap((unit) => namesIn(unit, unitsOf(file))));
    for (const name of names) {
      for (const callee of byName.get(name) ?? []) {
        // Names alone would lead nearly everywhere. A callee also ran in a trace in which the start did.
        if (callee.file.calledIn.get(callee.name)!.isDisjointFrom(traces)) continue;
        append(hidden, callee.file, callee.name);
        for (const next of namesIn(callee.unit, unitsOf(callee.file))) names.add(next);
      }
    }
  };
  for (const file of files) {
    follow(unitsOf(file).filter((unit) => !runsWhenCalled(unit)), file, file.loadedIn);
    for (const { name, unit } of file.map.functions) {
      const traces = file.calledIn.get(name);
      const isCached = traces && REMEMBERS.test(headerOf(unit, file.source));
      if (isCached) append(hidden, file, name);
      if (isCached || (traces && SETS_GLOBAL.test(file.source.lines.slice(unit.line, unit.endLine).join("\n")))) {
        follow([unit], file, traces);
      }
    }
  }
  return hidden;
}

function unitsOf({ source }: TracedFile): readonly Unit[] {
  return source.facts?.units ?? [];
}
