import { formatted, HERE, joinTexts, type TextLocals, THIS_FILE } from "../scripting/text_patterns.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";

/** Where an expression stands. */
export interface Place {
  readonly locals: TextLocals;
  /** The text of the constants met so far. */
  readonly constants: ReadonlyMap<string, string>;
}

/** The pattern of an expression's text. */
export function textOf(node: SyntaxNode | undefined, place: Place): string {
  switch (node?.type) {
    case "string":
    case "chained_string":
    case "bare_string":
    case "bare_symbol":
    case "delimited_symbol":
    case "subshell":
      return joinTexts(node.namedChildren.map((part) => textOf(part, place)));
    case "string_content":
    case "hash_key_symbol":
      return node.text;
    case "simple_symbol":
      return node.text.slice(1);
    case "escape_sequence":
      return " ";
    case "interpolation":
    case "parenthesized_statements":
      return textOf(node.namedChildren.at(-1), place);
    case "identifier":
      return node.text === "__dir__" ? HERE : node.text === "__FILE__" ? THIS_FILE : place.locals.textOf(node.text);
    case "file":
      return THIS_FILE;
    case "constant":
      return node.text === "__FILE__" ? THIS_FILE : place.constants.get(node.text) ?? "*";
    case "binary":
      if (node.children[1].type === "%") return formatted(textOf(node.children[0], place));
      return isSum(node) ? joinTexts(operandsOf(node).map((part) => textOf(part, place))) : "*";
    case "call":
      return resultText(node, place);
    default:
      return "*";
  }
}

function resultText(call: SyntaxNode, place: Place): string {
  const [receiver, name] = [call.field("receiver"), nameOfCall(call)];
  const texts = (): string[] => argumentsOf(call).map((argument) => textOf(argument, place));
  if (/^(?:to_s|to_sym|intern|freeze|to_path)$/.test(name)) return textOf(receiver, place);
  if (!receiver) return name === "format" || name === "sprintf" ? formatted(texts()[0] ?? "*") : "*";
  if (name === "join" && receiver.text.endsWith(".root")) return joinTexts(["*", ...texts()], "/");
  if (receiver.type !== "constant" || receiver.text !== "File") return "*";
  const [first = "*", second] = texts();
  if (name === "join") return joinTexts(texts(), "/");
  if (name === "dirname") return first.startsWith(HERE) ? `${first}/..` : "*";
  if (!/^(?:expand_path|absolute_path|realpath)$/.test(name)) return "*";
  return second === undefined ? first : joinTexts([second, first], "/");
}

export function nameOfCall(call: SyntaxNode): string {
  return call.field("method")?.text ?? "call";
}

export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  return call.field("arguments")?.namedChildren ?? [];
}

/** The value of each keyword argument. */
export function optionsOf(call: SyntaxNode): Map<string, SyntaxNode | undefined> {
  const pairs = argumentsOf(call).filter(({ type }) => type === "pair");
  return new Map(pairs.map((pair) => [pair.field("key")!.text.replace(/^:/, ""), pair.field("value")]));
}

/** The name of a constant as it is written, unless a part of it is computed. */
export function constantOf(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === "constant") return node.text;
  if (node?.type !== "scope_resolution") return undefined;
  const scope = node.field("scope");
  const start = scope ? constantOf(scope) : "";
  return start === undefined ? undefined : `${start}::${node.field("name")!.text}`;
}

export function isSum(node: SyntaxNode): boolean {
  return node.type === "binary" && node.children[1].type === "+";
}

export function operandsOf(node: SyntaxNode): SyntaxNode[] {
  const operands: SyntaxNode[] = [];
  let left = node;
  for (; isSum(left); left = left.children[0]) operands.push(left.field("right")!);
  return [left, ...operands.reverse()];
}
