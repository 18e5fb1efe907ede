import { append, remember } from "../../../model/collections.ts";
import type { Chain } from "../../../model/facts.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { isBuiltInName } from "../standard_library.ts";
import { dottedName, rootOf } from "./call_syntax.ts";
import { isImport } from "./import_table.ts";
import { LocalScope } from "./local_scope.ts";

/** How many of a file's functions one load-time call is followed through. */
const MAX_CALLEES = 64;

export interface DefinitionOrder {
  /** A line for each name that is read, as the file loads, before it has its last value or without having any. */
  readonly hazards: string[];
  /** The dotted names in functions' defaults and annotations, which must exist for the file to load. */
  readonly evaluates: Chain[];
}

/**
 * What the order of a file's definitions decides. Each has a hash of its own, so moving one is otherwise no change,
 * though it can leave a name undefined or with another value.
 */
export function definitionOrder(root: SyntaxNode): DefinitionOrder {
  return new OrderReader(root).read();
}

class OrderReader {
  /** How often each name has been bound so far. */
  readonly #bound = new Map<string, number>();
  /** For each name that was read: how often it had been bound by then, and whether it had to be. */
  readonly #reads = new Map<string, { count: number; isCertain: boolean }[]>();
  readonly #functions = new Map<string, SyntaxNode>();
  readonly #namesInside = new Map<SyntaxNode, Set<string>>();
  readonly #defined = new Set<string>();
  readonly #hazards = new Set<string>();
  readonly #evaluates = new Set<Chain>();
  readonly #readsAnnotations: boolean;
  #hasStars = false;

  constructor(readonly root: SyntaxNode) {
    this.#readsAnnotations = !root.children.some(({ type, text }) =>
      type === "future_import_statement" && text.includes("annotations")
    );
  }

  read(): DefinitionOrder {
    this.#visit(this.root, undefined);
    for (const [name, reads] of this.#reads) {
      for (const { count, isCertain } of reads) {
        const isUndefined = count === 0 && isCertain && !this.#hasStars && !isBuiltInName(name);
        if (isUndefined || count < (this.#bound.get(name) ?? 0)) this.#hazards.add(`${name} ${count}`);
      }
    }
    return { hazards: [...this.#hazards].sort(), evaluates: [...this.#evaluates] };
  }

  /** In a class body, `members` are the names that it has bound so far. */
  #visit(node: SyntaxNode | undefined, members: Set<string> | undefined, isSignature = false): void {
    if (!node?.isNamed || LocalScope.opens(node)) return;
    const visit = (part: SyntaxNode | undefined): void => this.#visit(part, members, isSignature);
    const name = dottedName(node);
    if (name !== undefined) {
      if (members?.has(rootOf(name))) return;
      if (isSignature && name.includes(".")) this.#evaluates.add(name);
      return this.#read(rootOf(name), true);
    }
    if (isImport(node)) return this.#import(node, members);
    switch (node.type) {
      case "function_definition":
      case "class_definition":
        return this.#define(node, members);
      case "assignment":
      case "augmented_assignment":
      case "named_expression": {
        const target = node.field("left") ?? node.field("name")!;
        const value = node.field("right") ?? node.field("value");
        // In `rate = rate + 1` the order is within one statement, which has a hash.
        const isOwn = target.type === "identifier" && this.#bound.has(target.text);
        const ownReads = isOwn ? this.#reads.get(target.text)?.length ?? 0 : undefined;
        visit(value);
        if (ownReads !== undefined) this.#reads.get(target.text)?.splice(ownReads);
        if (this.#readsAnnotations) this.#visit(node.field("type"), members, true);
        return value && this.#bind(target, members);
      }
      case "for_statement":
        this.#bind(node.field("left")!, members);
        return node.children.forEach((child) => child.role !== "left" && visit(child));
      case "as_pattern_target":
      case "case_pattern":
        return this.#bind(node, members);
      case "type_alias_statement":
        return this.#bindName(node.field("left")!.text.split("[")[0], members);
      case "keyword_argument":
        return visit(node.field("value"));
      case "attribute":
        return visit(node.children[0]);
      case "expression_statement": {
        const owner = members ? undefined : alteredBy(node.children[0]);
        if (owner === undefined || !this.#defined.has(owner)) break;
        // To alter an object is to give its name another value.
        visit(node.children[0].field("arguments") ?? node.children[0].field("right"));
        return this.#bindName(owner, members);
      }
      case "call":
        this.#call(node.children[0].text);
        break;
      case "if_statement":
        if (!/^(\w+\.)?TYPE_CHECKING$|^__name__ ?==/.test(node.field("condition")!.text)) break;
        return node.children.forEach((child) => child.role !== "consequence" && visit(child));
      case "future_import_statement":
        return;
    }
    node.children.forEach(visit);
  }

  #define(definition: SyntaxNode, members: Set<string> | undefined): void {
    const isGeneric = definition.field("type_parameters") !== undefined;
    const readsAnnotations = this.#readsAnnotations && !isGeneric;
    for (const parameter of definition.field("parameters")?.children ?? []) {
      this.#visit(parameter.field("value"), members, true);
      if (readsAnnotations) this.#visit(parameter.field("type"), members, true);
    }
    if (readsAnnotations) this.#visit(definition.field("return_type"), members, true);
    const name = definition.field("name")!.text;
    if (definition.type === "class_definition") {
      this.#visit(definition.field("superclasses"), members);
      if (!isGeneric) this.#visit(definition.field("body"), new Set());
    } else if (!members) this.#functions.set(name, definition);
    this.#bindName(name, members);
  }

  #import(statement: SyntaxNode, members: Set<string> | undefined): void {
    this.#hasStars ||= statement.child("wildcard_import") !== undefined;
    for (const item of statement.fields("name")) {
      const name = (item.field("alias") ?? item.children[0]).text;
      if (members) members.add(name);
      else if (this.#defined.has(name)) this.#hazards.add(`${name} imported`);
      // Importing a name again mostly gives the same thing, as `import a.b` and `import a.c` do.
      else this.#bound.set(name, 1);
    }
  }

  #bind(target: SyntaxNode, members: Set<string> | undefined): void {
    if (target.type === "identifier") this.#bindName(target.text, members);
    else if (target.type === "attribute" || target.type === "subscript") this.#visit(target, members);
    else for (const part of target.children) this.#bind(part, members);
  }

  #bindName(name: string, members: Set<string> | undefined): void {
    (members ?? this.#defined).add(name);
    if (!members) this.#bound.set(name, (this.#bound.get(name) ?? 0) + 1);
  }

  #read(name: string, isCertain: boolean): void {
    const count = this.#bound.get(name) ?? 0;
    const last = this.#reads.get(name)?.at(-1);
    if (last?.count === count) last.isCertain ||= isCertain;
    else append(this.#reads, name, { count, isCertain });
  }

  /** A function of the file that is called now may read any name in its body. */
  #call(callee: string): void {
    const names = new Set([callee]);
    let followed = 0;
    for (const name of names) {
      const definition = this.#functions.get(name);
      if (!definition) continue;
      for (const inner of remember(this.#namesInside, definition, () => freeNames(definition))) names.add(inner);
      if (++followed === MAX_CALLEES) break;
    }
    if (followed > 0) {
      for (const name of names) this.#read(name, false);
    }
  }
}

/** The name in `name.method(...)`, `name[key] = value` or `name.member = value`. */
function alteredBy(expression: SyntaxNode): string | undefined {
  const target = expression.field("function") ??
    (expression.type === "assignment" ? expression.children[0] : undefined);
  const owner = target?.type === "attribute" || target?.type === "subscript" ? target.children[0] : undefined;
  return owner?.type === "identifier" ? owner.text : undefined;
}

/** The names that a function's own body takes from its file. */
function freeNames(definition: SyntaxNode): Set<string> {
  const scope = new LocalScope(definition, undefined);
  const names = new Set<string>();
  definition.field("body")!.walk(({ type, role, text }) => {
    if (type === "identifier" && role !== "attribute" && role !== "name" && !scope.has(text)) names.add(text);
    return type !== "function_definition" && type !== "lambda";
  });
  return names;
}
