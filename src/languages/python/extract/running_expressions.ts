// Which expressions run code, or can fail, when they are evaluated.
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { argumentsOf, calleeOf, dottedName, isClassName } from "./call_syntax.ts";
import type { FileContext } from "./file_context.ts";
import { INERT_CALLS } from "./known_names.ts";

export function isInertCall(call: SyntaxNode, file: FileContext): boolean {
  const callee = calleeOf(call.children[0]);
  // `list(rows())` and `tuple(Sizes)` run an iterator, which only a literal is sure not to be.
  const name = file.canonical(dottedName(callee) ?? "");
  if (/^(os|pathlib|operator)\.|^functools\.partial$/.test(name) && call.children[0].type === "call") return false;
  const iterates = /^(dict|list|tuple|set|frozenset)$/.test(name) &&
    argumentsOf(call).some((node) => /^(identifier|attribute)$/.test(node.type) && !file.isContainer(node.text));
  return (INERT_CALLS.test(name) && !iterates) ||
    (callee.type === "attribute" && callee.children[0].type === "string" && callee.children.at(-1)!.text !== "format");
}

export function hasCall(node: SyntaxNode, file: FileContext): boolean {
  let found = false;
  node.walk((part) => void (found ||= part.type === "call" && !isInertCall(part, file)));
  return found;
}

/** The name of the table in `RATES["high"]`. */
export function tableLookedUp(node: SyntaxNode, file: FileContext): string | undefined {
  if (node.type !== "subscript" || !/^(string|integer)$/.test(node.field("subscript")!.type)) return undefined;
  const name = dottedName(node.children[0]) ?? "";
  return file.isContainer(name) || /(^|\.)[A-Z_]{2,}$|\.environ$/.test(name) ? name : undefined;
}

/** Whether it is an operator on an object that the file builds, which runs a method of that object. */
export function operatesOnInstance(node: SyntaxNode, file: FileContext): boolean {
  const operands = node.type === "subscript" ? [node.children[0]] : node.children;
  return /^((binary|unary|comparison)_operator|subscript|interpolation|\w+_splat)$/.test(node.type) &&
    operands.some((operand) => classOfInstance(operand, file) !== undefined);
}

/** The class of a fresh instance, or of one that a constant of the file holds. */
export function classOfInstance(node: SyntaxNode, file: FileContext): string | undefined {
  const value = node.type === "identifier" ? file.constants.get(node.text) : node;
  const name = value?.type === "call" ? dottedName(value.children[0]) : undefined;
  return isClassName(name) && !isInertCall(value!, file) ? name : undefined;
}
