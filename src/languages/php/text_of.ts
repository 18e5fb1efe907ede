import { formatted, HERE, joinTexts, type TextLocals, THIS_FILE } from "../scripting/text_patterns.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import type { NameScope } from "./name_scope.ts";

/** Where an expression stands. */
export interface Place {
  readonly scope: NameScope;
  readonly locals: TextLocals;
  /** The enclosing class's full name. */
  readonly className: string | undefined;
  /** The text of the constants met so far. */
  readonly constants: ReadonlyMap<string, string>;
}

export const STRING = /^(?:string|encapsed_string|heredoc|nowdoc|shell_command_expression)$/;

/** The pattern of an expression's text. */
export function textOf(node: SyntaxNode | undefined, place: Place): string {
  switch (node?.type) {
    case "string":
    case "encapsed_string":
    case "shell_command_expression":
    case "heredoc_body":
    case "nowdoc_body":
      return joinTexts(node.namedChildren.map((part) => textOf(part, place)));
    case "heredoc":
    case "nowdoc":
      return textOf(node.field("value"), place).trim();
    case "string_content":
    case "nowdoc_string":
      return node.text;
    case "escape_sequence":
      return node.text === "\\\\" ? "\\" : " ";
    case "binary_expression":
      return isConcatenation(node) ? joinTexts(operandsOf(node).map((part) => textOf(part, place))) : "*";
    case "parenthesized_expression":
    case "argument":
      return textOf(node.namedChildren.at(-1), place);
    case "variable_name":
      return place.locals.textOf(node.text);
    case "name":
      return constantText(node.text, place);
    case "class_constant_access_expression": {
      const [holder, name] = node.namedChildren;
      if (name?.text !== "class") return holder.text === "self" ? place.constants.get(name?.text) ?? "*" : "*";
      if (holder.text === "self") return place.className ?? "*";
      return /name$/.test(holder.type) && holder.text[0] !== "$" ? place.scope.fullName("class", holder.text) : "*";
    }
    case "function_call_expression":
      return resultText(node.field("function")!.text.replace(/^\\/, ""), argumentsOf(node), place);
    default:
      return "*";
  }
}

function constantText(name: string, { scope, className, constants }: Place): string {
  if (name === "__DIR__") return HERE;
  if (name === "__FILE__") return THIS_FILE;
  if (name === "__NAMESPACE__") return scope.namespace;
  if (name === "DIRECTORY_SEPARATOR" || name === "DS") return "/";
  return (name === "__CLASS__" ? className : constants.get(name)) ?? "*";
}

function resultText(name: string, [first, second]: SyntaxNode[], place: Place): string {
  if (name === "realpath") return textOf(first, place);
  if (name === "sprintf") return formatted(textOf(first, place));
  if (name !== "dirname") return "*";
  const [path, levels] = [textOf(first, place), Number(second?.text ?? 1)];
  return path.startsWith(HERE) && levels > 0 && levels < 20 ? path + "/..".repeat(levels) : "*";
}

export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  return call.child("arguments")?.namedChildren.map((argument) => argument.namedChildren.at(-1) ?? argument) ?? [];
}

export function isConcatenation(node: SyntaxNode): boolean {
  return node.type === "binary_expression" && node.children[1].type === ".";
}

export function operandsOf(node: SyntaxNode): SyntaxNode[] {
  const operands: SyntaxNode[] = [];
  let left = node;
  for (; isConcatenation(left); left = left.children[0]) operands.push(left.children[2]);
  return [left, ...operands.reverse()];
}
