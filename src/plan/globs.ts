import { append, sortedUnique } from "../model/collections.ts";
import { alternativesOf, type GlobCompiler, GlobIndex, isLiteral } from "./glob_index.ts";

/** Globs as a manifest lists them. One that starts with `!` takes paths away again, and the last match decides. */
export type GlobList = readonly string[];

/** Which of some paths each of some lists matches. */
export interface Matches {
  /** Sorted. With `limit`, only the first so many. */
  of(list: GlobList, limit?: number): readonly string[];
  /** The paths that any of the lists matches. */
  ofAny(lists: Iterable<GlobList>): Set<string>;
}

/** Matches a manifest's globs. It is given its compiler, so that a plan without a manifest need not load one. */
export class Globs {
  readonly #compile: GlobCompiler;

  constructor(compile: GlobCompiler) {
    this.#compile = compile;
  }

  matcher(list: GlobList): (path: string) => boolean {
    if (list.length === 0) return () => false;
    const rules = rulesOf(list);
    const positions = new Map(rules.map(({ glob }, position) => [glob, position]));
    const index = new GlobIndex(positions.keys(), this.#compile);
    return (path) => rules[Math.max(...index.matching(path).map((glob) => positions.get(glob)!))]?.adds ?? false;
  }

  /** Matches many lists against sorted paths, at a cost of their sum and not their product. */
  among(lists: readonly GlobList[], paths: readonly string[]): Matches {
    const pathsByGlob = new Map<string, string[]>();
    const globs = lists.flatMap(rulesOf).map(({ glob }) => glob);
    const index = new GlobIndex(globs, this.#compile);
    for (const path of globs.length > 0 ? paths : []) {
      for (const glob of index.matching(path)) append(pathsByGlob, glob, path);
    }
    const of = (list: GlobList, limit = Infinity): readonly string[] => {
      if (!list.some(isNegation)) {
        return sortedUnique(list.flatMap((glob) => pathsByGlob.get(glob)?.slice(0, limit) ?? [])).slice(0, limit);
      }
      const found = new Set<string>();
      for (const { glob, adds } of rulesOf(list)) {
        for (const path of pathsByGlob.get(glob) ?? []) adds ? found.add(path) : found.delete(path);
      }
      return sortedUnique(found).slice(0, limit);
    };
    const ofAny = (some: Iterable<GlobList>): Set<string> => {
      const all = [...some];
      // Thousands of lists may share one broad glob, whose paths are then gathered once.
      const plain = [...new Set(all.filter((list) => !list.some(isNegation)).flat())];
      return new Set([plain, ...all.filter((list) => list.some(isNegation))].flatMap((list) => of(list)));
    };
    return { of, ofAny };
  }

  /** Whether some path might match both lists. It errs towards yes, and needs no file to exist. */
  mayOverlap(first: GlobList, second: GlobList): boolean {
    const [some, others] = [first, second].map((list) =>
      rulesOf(list).filter(({ adds }) => adds).flatMap(({ glob }) => alternativesOf(glob))
    );
    return some.some((a) => others.some((b) => globsMayOverlap(a, b)));
  }
}

/** For a manifest that has no globs. */
export const NO_GLOBS: Globs = new Globs((glob) => {
  throw new Error(`No compiler was given for the glob "${glob}"`);
});

function isNegation(glob: string): boolean {
  return glob.startsWith("!") && !glob.startsWith("!(");
}

function rulesOf(list: GlobList): { glob: string; adds: boolean }[] {
  const rules = list.map((glob) => isNegation(glob) ? { glob: glob.slice(1), adds: false } : { glob, adds: true });
  return rules[0]?.adds === false ? [{ glob: "**", adds: true }, ...rules] : rules;
}

/** Compares only how the two must start and end. */
function globsMayOverlap(a: string, b: string): boolean {
  const [[startA, endA], [startB, endB]] = [a, b].map((glob) => {
    if (isLiteral(glob)) return [`${glob}/`, ""];
    return [/^[^*?[{(\\+@!]*/.exec(glob)![0], /[^*?\]})\\/+]*$/.exec(glob)![0]];
  });
  return (startA.startsWith(startB) || startB.startsWith(startA)) && (endA.endsWith(endB) || endB.endsWith(endA));
}
