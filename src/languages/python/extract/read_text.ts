import { GUESS } from "../../opaque_facts.ts";
import type { ReferenceSet } from "../../reference_set.ts";
import type { ImportTable } from "./import_table.ts";

const NAME = String.raw`[\p{L}_*][\p{L}\p{N}_*]*`;
const DOTTED = new RegExp(`^(?!\\*)${NAME}(?:[.:]${NAME})+$`, "u");
const IMPORT_LINE =
  /(?:^|[\n;]|>>>|\.\.\.)[ \t]*(?:from[ \t]+([\w.]+)[ \t]+import[ \t]+(\([^)]*\)|[\w*, \t]+)|import[ \t]+([\w., \t]+))/g;
const CHAINS = /[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}_][\p{L}\p{N}_]*)*/gu;

/** Adds what a string may refer to: a member, a file, a dotted name, a script, a command line, or code. */
export function readText(text: string, line: number, references: ReferenceSet, table: ImportTable): void {
  const guess = (specifier: string): void =>
    void references.loads.add(table.add({ specifier: GUESS + specifier, line, whole: true }));
  references.addString(text);
  if (text.includes("{")) {
    for (const name of templateMembers(text)) references.members.add(name);
  }
  if (!/\s/.test(text)) {
    if (text.endsWith(".py") ? !text.includes("*") : text.length < 200 && DOTTED.test(text)) {
      guess(text.replace(":", "."));
    }
    // Formats and lookups walk attributes: "{user.name}", attrgetter("user.name").
    if (text.length < 80 && text.includes(".") && !text.includes("/")) readAttributes(text, references);
    return;
  }
  if (text.includes("{")) {
    for (const [field] of text.matchAll(/\{\w*\.[\w.]+/g)) readAttributes(field, references);
  }
  if (text.includes("import ")) readSnippet(text, line, references, table);
  if (text.length > 500) return;
  for (
    const [, module, script] of text.matchAll(
      /(?:^|\s)-m\s+([\w.]+)|(?:python[\d.]*|^\*)\s+(?:-\w\s+)*([\w./-]+\.py)\b/g,
    )
  ) {
    for (const specifier of module ? mainModules(module) : [script]) guess(specifier);
  }
}

/** The members that the tags of a Jinja, Django or Mako template name: `{{ order.total }}` calls a method. */
export function* templateMembers(text: string): Generator<string> {
  for (const [tag] of text.matchAll(/\{[{%][^{}]{1,2000}\}|\$\{[^{}]{1,2000}\}/g)) {
    for (const [, name] of tag.matchAll(/\.([A-Za-z_]\w*)/g)) yield name;
  }
}

/** What `python -m` runs for a name. */
export function mainModules(name: string): string[] {
  return [name, `${name}.__main__`];
}

function readAttributes(text: string, references: ReferenceSet): void {
  for (const [, name] of text.matchAll(/\.([A-Za-z_]\w*)/g)) references.members.add(name);
}

/**
 * Adds the references of code that is held in a string: a doctest, or a program for another interpreter. It is scanned
 * for words, since it is often a template or a fragment. With `sharesScope` it also sees the file's own names.
 */
export function readSnippet(
  code: string,
  line: number,
  references: ReferenceSet,
  table: ImportTable,
  sharesScope = false,
): void {
  // The text is as the source spells it, and a name after `\n` does not start with that letter.
  code = code.replaceAll("\\n", "\n").replaceAll("\\t", " ");
  const bound = new Set<string>();
  const add = (module: string, local?: string, imported = ""): void => {
    // The prefix keeps the snippet's names apart from the file's.
    const names = local === undefined
      ? { whole: true as const }
      : { bindings: [[`>${local}`, imported] as [string, string]] };
    references.loads.add(table.add({ specifier: GUESS + module, line, private: true, ...names }));
    if (local !== undefined) bound.add(local);
  };
  for (const [, from, names, modules] of code.matchAll(IMPORT_LINE)) {
    for (const item of (names ?? modules).replace(/[()]|\.\.\./g, " ").split(",")) {
      const [name, word, alias] = item.trim().split(/\s+/);
      const local = word === "as" ? alias : undefined;
      if (name === "") continue;
      if (from !== undefined) add(from, name === "*" ? undefined : local ?? name, name);
      else {
        add(name, local ?? name.replaceAll(".", " "));
        if (!local) add(name.split(".")[0], name.split(".")[0]);
      }
    }
  }
  if (bound.size === 0 && !sharesScope && !/import \*/.test(code)) return;
  for (const [chain] of code.replace(IMPORT_LINE, "\n").matchAll(CHAINS)) {
    const [root, ...members] = chain.split(".");
    if (bound.has(root)) references.uses.add(`>${chain}`);
    else if (sharesScope) references.uses.add(chain);
    for (const member of [root, ...members]) references.members.add(member);
  }
}
