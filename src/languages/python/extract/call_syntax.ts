import type { SyntaxNode } from "../../syntax/syntax_node.ts";

/** `a.b.c` as text, if the node is nothing but names and dots. */
export function dottedName(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === "identifier") return node.text;
  if (node?.type !== "attribute") return undefined;
  const holder = dottedName(node.children[0]);
  return holder === undefined ? undefined : `${holder}.${node.children.at(-1)!.text}`;
}

/** The first part of a dotted name. */
export function rootOf(name: string): string {
  const dot = name.indexOf(".");
  return dot < 0 ? name : name.slice(0, dot);
}

/** Whether a dotted name is a class's, going by its capital. */
export function isClassName(name: string | undefined): name is string {
  return name !== undefined && /(^|\.)_?\p{Lu}[^.]*$/u.test(name);
}

/** Every argument of a call. A lone generator counts as one. */
export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  const list = call.field("arguments");
  return !list ? [] : list.type === "argument_list" ? list.namedChildren : [list];
}

export function keywordArgument(call: SyntaxNode | undefined, name: string): SyntaxNode | undefined {
  const list = call?.field("arguments") ?? call?.field("superclasses");
  return list?.children.find((child) => child.type === "keyword_argument" && child.field("name")!.text === name)?.field(
    "value",
  );
}

/** The name of each parameter in order, `*args` and `**options` too. */
export function parameterNames(definition: SyntaxNode): string[] {
  return (definition.field("parameters")?.children ?? []).flatMap((parameter) => {
    let node: SyntaxNode | undefined = parameter;
    while (node && node.type !== "identifier") node = node.children.find((child) => child.isNamed);
    return node ? node.text : [];
  });
}

/** How many parameters can be given by position before any `*`. */
export function positionalCount(definition: SyntaxNode): number {
  const parameters = (definition.field("parameters")?.namedChildren ?? []).filter(({ type }) =>
    type !== "positional_separator"
  );
  const star = parameters.findIndex(({ text }) => text.startsWith("*"));
  return star < 0 ? parameters.length : star;
}

/** A definition without its decorators, and those. */
export function undecorated(statement: SyntaxNode): [definition: SyntaxNode, decorators: SyntaxNode[]] {
  if (statement.type !== "decorated_definition") return [statement, []];
  const decorators = statement.children.flatMap((child) => child.type === "decorator" ? child.namedChildren : []);
  return [statement.field("definition")!, decorators];
}

/** What a decorator or other expression calls, or the expression itself. */
export function calleeOf(node: SyntaxNode): SyntaxNode {
  return node.type === "call" ? node.field("function")! : node;
}
