import { append, remember } from "../../model/collections.ts";
import { folderOf, joinPaths, nameOf } from "../../model/paths.ts";
import { fitsPattern } from "../fits_pattern.ts";
import type { Target } from "../language.ts";
import { HERE } from "./text_patterns.ts";

/** Finds source files by the paths and patterns that code spells. */
export class SourcePaths {
  readonly #byName = new Map<string, string[]>();
  readonly #matches = new Map<string, string[]>();

  constructor(readonly sources: readonly string[]) {
    for (const path of sources) append(this.#byName, nameOf(path), path);
  }

  /** The files that a pattern in the file `from` fits. Unless it starts `HERE`, it may start in any folder. */
  matching(pattern: string, from: string): string[] {
    const anchored = pattern.startsWith(HERE)
      ? `/${joinPaths(folderOf(from), pattern.slice(1))}`
      : `*/${joinPaths(pattern.replace(/^.*\.\.\//, "").replace(/^\*\//, ""))}`;
    return remember(this.#matches, anchored, () => {
      // `**/` may be no folder at all, and braces are taken for any text.
      const loose = anchored.replace(/\{[^}]*\}/g, "*").replace(/(?:\*+\/)+\*+/g, "*");
      const forms = [loose, loose.replaceAll("/*/", "/")];
      const name = nameOf(loose);
      const candidates = name.includes("*") ? this.sources : this.#byName.get(name) ?? [];
      return candidates.filter((path) => forms.some((form) => fitsPattern(form, `/${path}`)));
    });
  }
}

export function modulesAt(paths: readonly string[]): Target[] {
  return paths.map((path) => ({ kind: "module", path }));
}

/** A specifier's first word, which says how to read it, and the rest. */
export function splitSpecifier(specifier: string): [kind: string, text: string] {
  const space = specifier.indexOf(" ");
  return space < 0 ? [specifier, ""] : [specifier.slice(0, space), specifier.slice(space + 1)];
}
