import type { Import } from "../../model/facts.ts";
import { extensionOf } from "../../model/paths.ts";
import type { Token } from "../tokens/token.ts";
import { cpp } from "./cpp.ts";
import { COMPUTED, DECLARES, HEADERS, PROGRAM } from "./labels.ts";
import type { Include } from "./outline.ts";

export interface IncludeImports {
  readonly imports: Import[];
  /** The indexes of those that the file carries out. */
  readonly loads: number[];
  /** A label for each included file that is not source, which the project must read itself. */
  readonly tables: string[];
}

function specifierOf({ directive: { children: [first] } }: Include): string {
  return first?.kind === "string" ? first.text.replaceAll("\\", "/") : COMPUTED;
}

/** `<vector>` or `<stdio.h>`, as far as the spelling tells. */
export function isStandard(include: Include): boolean {
  return /^<(\w+|(std\w+|string|math|assert|ctype|errno|limits|time|unistd|sys\/\w+)\.h)>$/.test(specifierOf(include));
}

export function importsOf(
  includes: readonly Include[],
  isHeader: boolean,
): IncludeImports {
  const imports: Import[] = [{ specifier: HEADERS, line: 1, star: "open" }, { specifier: PROGRAM, line: 1 }];
  const tables = new Set<string>();
  for (const include of includes) {
    const specifier = specifierOf(include);
    const dialect = cpp.dialects[extensionOf(specifier.slice(1, -1))];
    const entry: Import = { specifier, line: include.directive.line };
    // Whoever includes a source file, or a piece of a declaration, sees all that is in it.
    if (include.isFragment || dialect === "c" || dialect === "cpp") entry.whole = true;
    // An include that binds is not there for its effects. A source file's own units notice it, but a
    // header's includers do not.
    else if (!isHeader || isStandard(include)) entry.bindings = [];
    if (!dialect && specifier !== COMPUTED && !isStandard(include)) tables.add(DECLARES.table + specifier);
    imports.push(entry);
  }
  return { imports, loads: imports.map((_, index) => index).slice(1), tables: [...tables] };
}

export function tokensOfInclude({ conditions, directive }: Include): Token[] {
  return [...conditions, directive];
}

/** The tokens whose meaning decides whether a file is included, and which. */
export function wordsDeciding({ conditions, directive }: Include): Token[] {
  return [...conditions, ...directive.children.filter(({ kind }) => kind === "word")];
}
