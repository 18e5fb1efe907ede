import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { argumentsOf, calleeOf, dottedName, parameterNames, undecorated } from "./call_syntax.ts";
import type { FileContext } from "./file_context.ts";
import { INERT_CALLS } from "./known_names.ts";

/** The expressions that a function returns, not counting those of functions inside it. */
export function returnedBy(definition: SyntaxNode): SyntaxNode[] {
  const body = definition.field("body")!;
  if (definition.type === "lambda") return [body];
  const returned: SyntaxNode[] = [];
  body.walk((node) => {
    if (node.type === "return_statement") returned.push(...node.namedChildren);
    return /block|clause|^(if|for|while|try|with|match)_statement/.test(node.type);
  });
  return returned;
}

/** The functions directly inside a function, with their decorators. */
export function innerFunctions(definition: SyntaxNode): [SyntaxNode, SyntaxNode[]][] {
  const found: [SyntaxNode, SyntaxNode[]][] = [];
  definition.field("body")!.walk((node) => {
    const entry = undecorated(node);
    if (entry[0].type === "function_definition") found.push(entry);
    return /block|clause|^(if|for|while|try|with|match)_statement/.test(node.type);
  });
  return found;
}

/**
 * The functions inside a decorator, at any depth, that stand in for the decorated one or become its members. They are
 * never called here, and are not decorators themselves, so applying the decorator does not run them.
 */
export function wrappersOf(definition: SyntaxNode, file: FileContext): Set<SyntaxNode> {
  const wrappers = new Set<SyntaxNode>();
  if (definition.type === "lambda") return wrappers;
  const [subject] = parameterNames(definition);
  const nameOf = (node: SyntaxNode): string => file.canonical(dottedName(calleeOf(node)) ?? "");
  for (const [inner, decorators] of innerFunctions(definition)) {
    const name = inner.field("name")!.text;
    const isWraps = (node: SyntaxNode): boolean => nameOf(node) === "functools.wraps";
    const isWide = decorators.some(isWraps) ||
      (parameterNames(inner).length > 1 && inner.field("parameters")!.text.includes("*"));
    let isDeferred = decorators.every((node) => INERT_CALLS.test(nameOf(node)));
    definition.field("body")!.walk((node) => {
      if (node === inner) return false;
      if (node.type === "identifier" && node.text === name) isDeferred = false;
      const isStore = node.type === "assignment" && node.field("left")!.field("object")?.text === subject;
      const isWrapping = node.type === "call" &&
        /^(functools\.(update_wrapper|wraps)|typing\.cast)$/.test(nameOf(node.children[0]));
      if (
        isWide && node.type === "assignment" && node.field("left")!.text === name &&
        /wraps\(|update_wrapper\(/.test(node.text)
      ) return false;
      const isHarmless = node.type === "attribute" || isStore ||
        (isWide && (isWrapping || node.type === "return_statement"));
      return !isHarmless || !(isWrapping ? argumentsOf(node) : node.children).some(({ text }) => text === name);
    });
    if (isDeferred) wrappers.add(inner);
    else for (const wrapper of wrappersOf(inner, file)) wrappers.add(wrapper);
  }
  return wrappers;
}
