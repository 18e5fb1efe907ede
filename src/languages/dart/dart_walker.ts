import { LocalScopes } from "../local_scopes.ts";
import type { FactSheet } from "../scripting/fact_sheet.ts";
import { joinTexts, MAX_TEXT } from "../scripting/text_patterns.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";

/** What code does that only the project can follow. */
export const Signal = { mirrors: "dart:mirrors", spawns: "dart:spawns" } as const;

/** Raised by `.name`, where the type that the context expects says whose it is. */
export function shorthand(name: string): string {
  return `dart:shorthand ${name}`;
}

const SCOPE =
  /^(?:block|function_expression|lambda_expression|for_statement|for_element|formal_parameter|switch_statement_\w+|function_type)$/;
const NAME = /^(?:identifier|type_identifier|identifier_dollar_escaped)$/;
const BUILDS = /^(?:new_expression|const_object_expression|constructor_\w+|redirecting_factory_constructor_signature)$/;
const TAKES_PATH = /^(?:File|Directory|Link|join|loadString|load)$/;
const TESTS = /^(?:test|testWidgets|blocTest|testGoldens)$/;

/** Records what Dart code refers to. The grammar leaves a chain flat, as a name and then its selectors. */
export class DartWalker {
  /** Where a bare name may be a member: of `this` in a class, of some other class in an extension. */
  receiver: "own" | "members" | undefined;
  /** Generated code, which the repository may lack, builds the types that the file names. */
  hasGeneratedPart = false;
  /** The names of the enclosing groups, while tests are being looked for. */
  groups: string[] | undefined;
  readonly locals: LocalScopes = new LocalScopes();

  constructor(readonly sheet: FactSheet) {}

  /** Visits the children of a node of this type, or any other run of siblings. */
  visitAll(nodes: readonly SyntaxNode[], parent = ""): void {
    for (let at = 0; at < nodes.length; at++) {
      const node = nodes[at];
      if (!NAME.test(node.type)) {
        if (node.isNamed) this.#visit(node, nodes[at - 1]);
      } else if (node.role === "name" && parent !== "annotation") continue;
      else if (nodes[at - 1]?.type === ".") this.sheet.references.members.add(node.text);
      else at = this.#chain(nodes, at, parent);
    }
  }

  #visit(node: SyntaxNode, previous: SyntaxNode | undefined): void {
    const { references } = this.sheet;
    switch (node.type) {
      case "label":
        return;
      case "string_literal":
        this.#text(textOf(node));
        break;
      case "selector":
      case "unconditional_assignable_selector":
      case "conditional_assignable_selector":
      case "cascade_selector": {
        const member = memberOf(node);
        if (member === undefined) break;
        const isOwn = previous?.type === "this" || previous?.type === "super";
        return void references[isOwn ? this.receiver ?? "members" : "members"].add(member);
      }
      case "dot_shorthand":
        return void references.signals.add(shorthand(node.text.slice(1).trim()));
      case "object_pattern":
        // `Point(x: 0, :y)` calls both getters.
        for (const [word] of node.text.matchAll(/[\w$]+/g)) references.members.add(word);
        break;
      case "variable_pattern":
        return this.visitAll(node.children.slice(0, -1), node.type);
      case "expression_statement":
        if (this.groups && this.#test(node)) return;
    }
    if (SCOPE.test(node.type)) this.locals.within(() => this.visitAll(node.children, node.type));
    else this.visitAll(node.children, node.type);
    if (node.type === "formal_parameter" || node.type === "initialized_variable_definition") {
      const name = node.field("name");
      if (name) this.locals.add(name.text);
    }
  }

  /** Records the chain that starts at `nodes[start]`, and gives the index of its last node. */
  #chain(nodes: readonly SyntaxNode[], start: number, parent: string): number {
    const { references } = this.sheet;
    const root = nodes[start].text;
    const segments = [root];
    let at = start;
    while (at + 1 < nodes.length) {
      const isDotted = nodes[at + 1].type === "." && NAME.test(nodes[at + 2]?.type ?? "");
      const member = isDotted ? nodes[at + 2].text : memberOf(nodes[at + 1]);
      if (member === undefined) break;
      segments.push(member);
      at += isDotted ? 2 : 1;
    }
    const isType = nodes[start].type === "type_identifier" && !BUILDS.test(parent);
    if (isType && !this.hasGeneratedPart) references.mentions.add(segments.join("."));
    else if (isType || !this.locals.has(root)) {
      references.uses.add(segments.join("."));
      if (isType) references.members.add("fromJson");
      else if (this.receiver) references[this.receiver].add(root);
    }
    if (!isType && !/^_?\p{Lu}/u.test(root)) {
      for (const member of segments.slice(1)) references.members.add(member);
    }
    if (/^(?:Test)?Process$/.test(root)) references.signals.add(Signal.spawns);
    if (/^(?:reflect(?:Class|Type)?|currentMirrorSystem)$/.test(root)) references.signals.add(Signal.mirrors);
    if (TAKES_PATH.test(segments.at(-1)!)) this.#pathArguments(nodes[at + 1]);
    return at;
  }

  #pathArguments(selector: SyntaxNode | undefined): void {
    const parts = argumentsOf(selector).map(({ children }) => children.length === 1 ? textOf(children[0]) : "*");
    this.sheet.path(joinTexts(parts, "/"), true);
  }

  #text(text: string): void {
    if (text.length > MAX_TEXT) return;
    // An asset or a resource of a package is named from its `lib`, or from its top.
    const path = text.replace(/^(?:package:|packages\/)\w+\//, "");
    this.sheet.path(path);
    if (/^\S*[^\s*/]\.dart$/.test(path)) this.sheet.useWhole(`script ${path}`, 0);
  }

  /** Reads a statement if it is a test or a group, and says whether it is. */
  #test(statement: SyntaxNode): boolean {
    const [{ text: callee }, ...rest] = statement.children;
    if (callee !== "group" && !TESTS.test(callee)) return false;
    const groups = this.groups!;
    const title = rest.flatMap(argumentsOf)[0]?.children[0];
    const names = [...groups, title?.type === "string_literal" ? textOf(title) : title?.text ?? ""];
    const visit = (): void => this.visitAll(statement.children);
    this.groups = callee === "group" ? names : undefined;
    // A file that imports this one may call its `main`.
    const name = names.join(" ");
    if (callee === "group") visit();
    else this.sheet.add({ name, kind: "test", test: name, onLoad: true }, [statement], visit);
    this.groups = groups;
    return true;
  }
}

/** The name in `.name`, `?.name` or `..name`. */
function memberOf(node: SyntaxNode): string | undefined {
  const inner = node.type === "selector" ? node.children[0] : node;
  const name = inner?.type.endsWith("_selector") ? inner.children.at(-1) : undefined;
  return name?.type === "identifier" ? name.text : undefined;
}

function argumentsOf(selector: SyntaxNode | undefined): SyntaxNode[] {
  return selector?.child("argument_part")?.child("arguments")?.children.filter(({ type }) => type === "argument") ?? [];
}

/** The pattern of a string's text. Its words lie between its children, and adjacent strings are one. */
export function textOf(node: SyntaxNode): string {
  if (node.type !== "string_literal") return "*";
  let [text, at, closer] = ["", node.start, ""];
  for (const child of node.children) {
    if (closer !== "") text += node.source.text.slice(at, child.start);
    if (child.type === "template_substitution") text += "*";
    else if (closer === "") closer = child.text.replace(/^r/, "");
    else if (child.text === closer) closer = "";
    else text += child.text.replace(/^\\/, "");
    at = child.end;
  }
  return joinTexts([text]);
}
