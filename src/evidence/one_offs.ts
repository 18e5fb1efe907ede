import type { CodeUsers, Place } from "./code_users.ts";
import { type Callee, isCached, TracedCalls, type TracedFile } from "./traced_calls.ts";

/** Work that one test may do on behalf of all in its process. Later tests depend on it, and leave no trace in it. */
export interface OneOff {
  readonly entries: readonly Entry[];
  /** Tests that ask for it in another way. */
  readonly tests?: readonly string[];
  /** The functions that may have run as part of it. */
  readonly functions: readonly Callee[];
}

/** A unit that asks for the result of a one-off. */
export interface Entry extends Place {
  /** The traces that ran the very line that asks, where that is known. */
  readonly traces?: ReadonlySet<string>;
}

const GLOBAL = /^\s*global\s+([\w, ]+)/gm;
const FILLED_ATTRIBUTE = /\bif (?:not )?((?:self|cls)\.\w+)(?: is(?: not)? None)?:(?=[^]*?\1 = (?!True|False|None))/g;
const CACHE_TABLE = /(?<![\w.])([\w.]*(?:cache|memo)\w*)\[[^\]\n]*\] = /gi;

/** The names under which a function keeps a result by hand: a global, an attribute that starts empty, or a table. */
function storesIn(body: string): string[] {
  const matchesOf = (pattern: RegExp) => [...body.matchAll(pattern)].map(([, name]) => name);
  const isLocal = (table: string) => new RegExp(`^\\s*${RegExp.escape(table)}(:.*)? = `, "m").test(body);
  const globals = matchesOf(GLOBAL).flatMap((names) => names.match(/\w+/g) ?? []);
  const tables = matchesOf(CACHE_TABLE).filter((name) => !isLocal(name));
  return [...globals, ...matchesOf(FILLED_ATTRIBUTE), ...tables].map((name) => name.split(".").at(-1)!);
}

/** A cached function, a function that keeps its result, and a module's first import, each with what it calls. */
export function findOneOffs(files: readonly TracedFile[], users: CodeUsers): OneOff[] {
  const calls = new TracedCalls(files, users);
  return files.flatMap((file) => {
    const { path, source, loadedIn } = file;
    const kept = file.map.functions.flatMap((named): OneOff[] => {
      const { name, unit } = named;
      const traces = file.calledIn.get(name);
      if (!traces) return [];
      const keeper = { ...named, file };
      const stores = storesIn(source.lines.slice(unit.line, unit.endLine).join("\n"));
      const callers = isCached(keeper) ? users.naming(unit.name) : [];
      const entries = [
        ...callers.map((place) => ({ ...place, traces: calls.tracesNaming(unit.name, place) })),
        ...stores.length > 0 ? [{ path, name }] : [],
        // Other code in its file may read what it keeps without calling it at all.
        ...stores.flatMap((store) =>
          file.map.functions.map(({ name }) => ({ path, name, traces: calls.tracesNaming(store, { path, name }) }))
            .filter(({ traces }) => traces !== undefined)
        ),
      ];
      return entries.length === 0 ? [] : [{ entries, functions: [keeper, ...calls.from(unit, file, traces)] }];
    });
    // A file that was loaded before any test ran is no test's work.
    if (loadedIn.size === 0 || loadedIn.has("")) return kept;
    const functions = source.facts ? calls.from(source.facts.units[0], file, loadedIn) : [];
    return functions.length === 0 ? kept : [...kept, { entries: users.importing(path), functions }];
  });
}
