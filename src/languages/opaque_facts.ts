import type { Facts } from "../model/facts.ts";
import { hashText } from "../model/hash.ts";
import { ReferenceSet } from "./reference_set.ts";

/** Starts a specifier that is only a guess, such as a string that might name a module. */
export const GUESS = "?";
/** A specifier that no resolver sees. It may lead to any file in the repository. */
export const ANY_FILE = `${GUESS} any file`;

/** Past this many distinct words, a file refers to everything instead of listing them. */
const MAX_WORDS = 50_000;
const WORD = /["']([^"'\s]{1,200})["']|([\p{L}_.$][\p{L}\p{N}_.$]{0,200})/gu;

/**
 * Facts for source that was not parsed: one unit that refers to every name in it. Each quoted or dotted word is tried
 * as an import, marked by `GUESS` so that a resolver keeps only what is in the repository.
 */
export function opaqueFacts(source: string): Facts {
  let references = new ReferenceSet();
  let specifiers = new Set<string>();
  for (const [, quoted, dotted] of source.matchAll(WORD)) {
    const text = quoted ?? dotted;
    if (specifiers.has(GUESS + text)) continue;
    specifiers.add(GUESS + text);
    if (quoted) references.addString(quoted);
    for (const word of text.split(/[^\p{L}\p{N}_$]+/u)) if (word !== "") references.members.add(word);
    if (specifiers.size > MAX_WORDS || references.members.size > MAX_WORDS) {
      [references, specifiers] = [new ReferenceSet(), new Set([ANY_FILE])];
      break;
    }
  }
  for (const word of references.members) references.uses.add(word);
  if (specifiers.has(ANY_FILE)) references.members.add("*");
  const imports = [...specifiers].map((specifier) => ({ specifier, line: 0, whole: true as const }));
  imports.forEach((_, index) => references.loads.add(index));
  let endLine = 1;
  for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) endLine++;
  return {
    units: [{ name: "", kind: "module", line: 1, endLine, hash: hashText(source), ...references.toReferences() }],
    imports,
    broken: true,
    opaque: true,
  };
}
