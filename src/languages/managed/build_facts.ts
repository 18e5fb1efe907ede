import type { Chain, Facts, Unit } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import { label } from "../labels.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import type { CodeWalker, Enclosing } from "./code_walker.ts";
import type { Declaration, SourceFile } from "./declaration.ts";
import { typeLabel } from "./labels.ts";

/** What the languages do differently once their declarations are known. */
export interface FactRules {
  /** A test's id, from the names of its types, outermost first. */
  testId(namespace: string, types: readonly string[], method: string): string;
  /** Whether a scan for annotations may find this type. */
  isScanned(type: Declaration): boolean;
  /** The signals that using a type raises, and those that use it. */
  signalsOf?(type: Declaration, namespace: string): { raises: string[]; provides: string[] };
  /** Adds what decides a node's meaning from outside the tree. */
  hashContext?(hasher: Hasher, node: SyntaxNode): void;
}

/** Turns a file's declarations into units. */
export function buildFacts(file: SourceFile, endLine: number, walker: CodeWalker, rules: FactRules): Facts {
  const units: Unit[] = [];
  const aliases: [string, Chain][] = [];

  function hashOf(nodes: readonly SyntaxNode[], hasher = new Hasher()): Hasher {
    for (const node of nodes) {
      node.hashInto(hasher);
      rules.hashContext?.(hasher, node);
    }
    return hasher;
  }

  /** The same code means something else when a name in it is imported from elsewhere. */
  function hashOfWalked(code: readonly SyntaxNode[]): Hasher {
    const hasher = hashOf(code);
    for (const fullName of walker.imported) hasher.text(fullName);
    return hasher;
  }

  function add(declaration: Declaration, enclosing: readonly Enclosing[], parent?: number): void {
    const { name, kind, span, code, header, members } = declaration;
    const chain = enclosing.length > 0 ? `${enclosing[0].chain}.${name}` : name;
    const inside = members &&
      [{ type: declaration, chain, names: new Set(members.map(({ name }) => name)) }, ...enclosing];
    // A type's header is no member, so it has no `this` of its own.
    walker.walk(
      code.filter(({ role }) => role !== "name" || !members),
      inside ?? enclosing,
      declaration.extension || members !== undefined,
    );
    const { references } = walker;
    const hash = hashOfWalked(code);
    const signature = header && !declaration.isTest ? hashOf(header) : undefined;
    const unit: Unit = { name, kind, line: span.line, endLine: span.endLine, hash: 0 };
    if (declaration.label) unit.label = declaration.label;
    if (parent === undefined) {
      if (declaration.private) unit.private = true;
      if (declaration.onLoad) unit.onLoad = true;
    } else {
      unit.parent = parent;
      if (declaration.implicit || declaration.isTest || declaration.annotations.length > 0) unit.implicit = true;
      if (declaration.sealed) unit.sealed = true;
    }
    if (declaration.isTest && !members) {
      const types = enclosing.map(({ type }) => type.name).reverse();
      unit.test = rules.testId(enclosing.at(-1)?.type.namespace ?? "", types, name);
    }
    if (members) {
      const bases = basesOf(declaration, chain, enclosing, walker);
      if (bases.length > 0) unit.bases = bases;
      const { raises = [], provides = [] } = rules.signalsOf?.(declaration, file.namespaces[0]) ?? {};
      for (const name of declaration.calledMembers ?? []) references.own.add(name);
      for (const signal of raises) references.signals.add(signal);
      if (provides.length > 0) unit.provides = provides;
      for (const member of members) {
        if (member.ordered) hash.text(member.name);
        // What a subtype must supply, or a switch must cover, can stop other files from compiling just by being added.
        if (signature && member.abstract && !member.members) hashOf(member.header ?? [], signature);
      }
    }
    unit.hash = hash.digest();
    if (signature) unit.signature = signature.digest();
    const index = units.push(Object.assign(unit, references.toReferences())) - 1;
    for (const alias of declaration.aliases ?? []) aliases.push([alias, chain]);
    for (const member of members ?? []) add(member, inside!, index);
  }

  walker.walk(file.code, [], false);
  const hash = file.code.length > 0 ? hashOfWalked(file.code).digest() : 0;
  units.push({ name: "", kind: "module", line: 1, endLine, hash, ...walker.references.toReferences() });
  for (const declaration of file.declarations) add(declaration, []);

  const types = file.declarations.filter(({ members }) => members).map((type) => typeLabel(type, rules.isScanned));
  const namespaces = file.namespaces.map((namespace) => label("namespace", namespace));
  const facts: Facts = {
    units,
    compiled: true,
    imports: walker.imports.list,
    declares: [...new Set([...namespaces, ...types, ...file.labels])],
  };
  if (aliases.length > 0) {
    const names = new Set(file.declarations.filter((declaration) => !declaration.private).map(({ name }) => name));
    facts.exports = [...[...names].map((name): [string, Chain] => [name, name]), ...aliases];
  }
  return facts;
}

function basesOf(type: Declaration, chain: Chain, enclosing: readonly Enclosing[], walker: CodeWalker): Chain[] {
  // One chain for each base: a candidate that names nothing would pass for an outside class.
  const bases = (type.bases ?? []).map((base) => {
    const segments = base.split(".");
    const holder = enclosing.find(({ names }) => names.has(segments[0]));
    if (holder) return `${holder.chain}.${base}`;
    const isQualified = segments.length > 1 && /^\p{Ll}/u.test(base);
    return isQualified ? walker.imports.qualified(segments, type.span.line) : base;
  });
  // Each part of a partial type inherits from the others, so they live together and share their bases.
  return type.partial ? [...bases, chain] : bases;
}
