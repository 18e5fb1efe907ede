import { dialectOf, LANGUAGES } from "../languages/registry.ts";
import { choiceHint } from "../model/nearest.ts";
import { UserError } from "../model/user_error.ts";

/** One function, class or the like. Lines count from 1, and include the last. */
export interface ExtractedUnit {
  readonly name: string;
  readonly unit_type: string;
  readonly line_start: number;
  readonly line_end: number;
}

/** Lists the units of one file. */
export type UnitExtractor = (path: string, content: string) => readonly ExtractedUnit[];

/** Languages that share a parser with another, by their files' names. */
const SHARED: Readonly<Record<string, RegExp>> = { typescript: /\.[cm]?tsx?$/, c: /\.[ch]$/ };

const extractors = new Map<string, UnitExtractor>();

/**
 * Replaces the built-in list of a language's units in every tool that counts or shows units. References still come
 * from the built-in parser, so no plug-in can make a plan skip a test.
 *
 * @example Each line that starts with `def` is a function
 * ```ts
 * import { registerExtractor } from "@impactweave/cli";
 *
 * registerExtractor("python", (_path, content) =>
 *   content.split("\n").flatMap((line, at) => {
 *     const name = /^def (\w+)/.exec(line)?.[1];
 *     return name ? [{ name, unit_type: "function", line_start: at + 1, line_end: at + 1 }] : [];
 *   }));
 * ```
 */
export function registerExtractor(language: string, extractor: UnitExtractor): void {
  const known = LANGUAGES.flatMap(({ name, dialects }) => [name, ...Object.values(dialects)]);
  const names = [...new Set([...known, ...Object.keys(SHARED)])];
  if (!names.includes(language)) {
    throw new UserError(`Cannot register an extractor for ${JSON.stringify(language)}: no such language`, {
      hint: choiceHint(String(language), names),
    });
  }
  extractors.set(language, extractor);
}

/** The plug-in that reads a path, if there is one. A dialect's comes before its language's. */
export function extractorFor(path: string): UnitExtractor | undefined {
  const dialect = extractors.size === 0 ? undefined : dialectOf(path);
  if (!dialect) return undefined;
  const names = [dialect.name, Object.keys(SHARED).find((name) => SHARED[name].test(path)) ?? dialect.language.name];
  return extractors.get(names[0]) ?? extractors.get(names[1]);
}
