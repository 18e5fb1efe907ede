import type { Facts, Unit } from "../../model/facts.ts";
import { hashText } from "../../model/hash.ts";
import { label } from "../labels.ts";
import { ANY_FILE, opaqueFacts } from "../opaque_facts.ts";
import { SourceText } from "../source_text.ts";
import type { CodeWalker } from "./code_walker.ts";
import type { Declaration } from "./declaration.ts";
import { typeLabel } from "./labels.ts";

/** How to pick out what matters in source that the grammar cannot read. Each pattern is global. */
export interface RoughSyntax {
  /** Captures a namespace's name. */
  readonly namespace: RegExp;
  /** Captures the `name` of an import, and maybe its `alias`. */
  readonly imports: RegExp;
  /** Captures the name of a function or property that other files use without naming a type. */
  readonly functions?: RegExp;
  /** Other files know such a function by this prefix and its name. */
  readonly functionPrefix?: string;
  readonly test: RegExp;
}

const TYPE =
  /\b(?:class|interface|enum|record|struct|object|typealias)\s+(?=([\p{Lu}\p{Lo}_][\p{L}\p{N}_]*)([^{;=]{0,400}))/gu;
const DOTTED = /[\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}_][\p{L}\p{N}_]*){0,15}/gu;

/**
 * Facts for a file that was not parsed, or lost its outline. Every word in it counts as used by whoever uses any name that it
 * seems to declare. Unlike an opaque file, it keeps its namespace and does not answer for its neighbours' names.
 */
export function roughFacts(source: string, walker: CodeWalker, syntax: RoughSyntax): Facts {
  const opaque = opaqueFacts(source);
  if (opaque.imports[0]?.specifier === ANY_FILE) return opaque;
  const text = new SourceText(source);
  const headers = [...source.matchAll(syntax.namespace)];
  const namespaces = headers.map((match) => match[1]);
  if (namespaces.length === 0) namespaces.push("");
  for (const namespace of namespaces) {
    const segments = namespace.split(".");
    for (let end = 0; end <= segments.length; end++) walker.imports.open(segments.slice(0, end).join("."), 1);
  }
  for (const { groups, index } of source.matchAll(syntax.imports)) {
    const segments = groups!.name.split(".");
    walker.imports.open(groups!.name, text.lineAt(index));
    walker.imports.bind(groups!.alias ?? segments.at(-1)!, segments, text.lineAt(index));
  }

  walker.walk([], [], true);
  for (const dotted of new Set(source.matchAll(DOTTED).map(([text]) => text))) {
    const segments = dotted.split(".");
    walker.name(segments, "type", 1);
    for (const word of segments) {
      walker.references.members.add(word);
      walker.references.uses.add((syntax.functionPrefix ?? "") + word);
    }
  }
  for (const [, content] of source.matchAll(/"([^"\n]{1,200})"/g)) walker.text(content, 1);
  walker.applyConventions();

  const hash = hashText(source);
  const endLine = text.lineAt(source.length);
  const units: Unit[] = [{ name: "", kind: "module", line: 1, endLine, hash, ...walker.references.toReferences() }];
  const declares = namespaces.map((namespace) => label("namespace", namespace));
  const isTest = source.search(syntax.test) >= 0;
  const isAnnotated = /^[ \t]*@\p{Lu}/mu.test(source);
  let nearest = 0;
  for (const { 1: name, 2: header, index: start } of source.matchAll(TYPE)) {
    const line = text.lineAt(start);
    const bases = header.match(/\b\p{Lu}[\p{L}\p{N}_]*/gu) ?? [];
    units.push({ name, kind: "class", line, endLine: line, hash, signature: hash, bases });
    const span = { start, line, endLine: line };
    while (headers[nearest + 1]?.index < start) nearest++;
    const namespace = namespaces[nearest];
    const type: Declaration = { name, kind: "class", span, code: [], annotations: [], namespace, bases, isTest };
    declares.push(typeLabel(type, () => isAnnotated));
  }
  for (const { 1: name, index } of syntax.functions ? source.matchAll(syntax.functions) : []) {
    const line = text.lineAt(index);
    units.push({ name: (syntax.functionPrefix ?? "") + name, kind: "function", line, endLine: line, hash });
  }
  return { units, imports: walker.imports.list, declares: [...new Set(declares)], compiled: true, broken: true };
}
