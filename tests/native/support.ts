import { qualifiedNames } from "../../src/graph/link/file_scope.ts";
import { factsOf } from "../support/open_files.ts";

/** Each unit as `label name first-last`. */
export function outlineOf(facts) {
  const names = qualifiedNames(facts);
  return facts.units.map(({ label, kind, line, endLine }, at) => `${label ?? kind} ${names[at]} ${line}-${endLine}`)
    .slice(1);
}

/** The words of a source without comments that can be respelled without changing any hash. */
export async function unseenEdits(language, path, source) {
  const hashesOf = async (text) => (await factsOf(language, path, text)).units.map(({ hash }) => hash).join();
  const original = await hashesOf(source);
  const unseen = [];
  for (const { 0: word, index } of source.matchAll(/\w+/g)) {
    const edited = `${source.slice(0, index + word.length)}9${source.slice(index + word.length)}`;
    if (await hashesOf(edited) === original) unseen.push(`${word} at ${index}`);
  }
  return unseen;
}
