import { append, remember } from "../model/collections.ts";
import { foldersAbove } from "../model/paths.ts";

export type GlobCompiler = (glob: string) => (path: string) => boolean;

const GRAM = 3;
/** So few are cheaper to try one by one. */
const FEW_PATTERNS = 8;
const MAX_ALTERNATIVES = 64;

/** Whether a glob is a plain path. It then matches that file, or all that is in that folder. */
export function isLiteral(glob: string): boolean {
  return !/[*?[{\\]|[+@!]\(/.test(glob);
}

/**
 * Finds the globs that match a path without trying them all. Each pattern is filed under the rarest three characters
 * that every match of it must contain, so a path is tried only against those filed under three of its own.
 */
export class GlobIndex {
  readonly #literals = new Set<string>();
  readonly #byGram = new Map<string, string[]>();
  readonly #unfiled: string[] = [];
  readonly #compiled = new Map<string, (path: string) => boolean>();
  readonly #compile: GlobCompiler;

  constructor(globs: Iterable<string>, compile: GlobCompiler) {
    this.#compile = compile;
    const patterns: string[] = [];
    for (const glob of new Set(globs)) {
      // `folder/**` is the commonest glob by far, and needs no pattern either.
      if (isLiteral(glob.replace(/\/\*\*$/, ""))) this.#literals.add(glob);
      else patterns.push(glob);
    }
    if (patterns.length <= FEW_PATTERNS) this.#unfiled = patterns;
    else this.#file(patterns);
  }

  matching(path: string): string[] {
    const candidates = new Set(this.#unfiled);
    for (let at = 0; this.#byGram.size > 0 && at + GRAM <= path.length; at++) {
      for (const glob of this.#byGram.get(path.slice(at, at + GRAM)) ?? []) candidates.add(glob);
    }
    const found = [...candidates].filter((glob) => remember(this.#compiled, glob, () => this.#compile(glob))(path));
    if (this.#literals.size === 0) return found;
    // The path itself counts as a folder, since a submodule is one.
    for (const place of [path, ...foldersAbove(path)]) {
      if (this.#literals.has(place)) found.push(place);
      if (this.#literals.has(`${place}/**`)) found.push(`${place}/**`);
    }
    return found;
  }

  #file(patterns: readonly string[]): void {
    const gramsByPattern = patterns.map((glob) => alternativesOf(glob).map(requiredGrams));
    const counts = new Map<string, number>();
    for (const gram of gramsByPattern.flat(2)) counts.set(gram, (counts.get(gram) ?? 0) + 1);
    patterns.forEach((glob, index) => {
      for (const grams of gramsByPattern[index]) {
        if (grams.length === 0) this.#unfiled.push(glob);
        else append(this.#byGram, grams.reduce((a, b) => counts.get(b)! < counts.get(a)! ? b : a), glob);
      }
    });
  }
}

/** The glob with its lists in braces written out, as far as that stays small. */
export function alternativesOf(glob: string): string[] {
  let alternatives = [glob];
  if (/[\\[(]/.test(glob)) return alternatives;
  while (true) {
    const next = alternatives.flatMap((text) => {
      const [, before, list, after] = /^([^{]*)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(text) ?? [];
      return list === undefined ? [text] : list.split(",").map((item) => before + item + after);
    });
    if (next.length === alternatives.length || next.length > MAX_ALTERNATIVES) return alternatives;
    alternatives = next;
  }
}

function requiredGrams(glob: string): string[] {
  // Nothing from the first bracket to the last is certain, nor a slash beside `**`, which may match no folder.
  const pieces = glob.replace(/[?*+@!]?[[({\\].*[\])}]\+?|\\.|[[({].*/gs, "*").split(/\/?\*\*\/?|[*?]/);
  return pieces.flatMap((piece) =>
    Array.from({ length: piece.length - GRAM + 1 }, (_, at) => piece.slice(at, at + GRAM))
  );
}
