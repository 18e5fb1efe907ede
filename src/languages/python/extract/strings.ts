import type { SyntaxNode } from "../../syntax/syntax_node.ts";

/** The text of a string literal without its quotes, with `*` for each interpolation; `undefined` for other nodes. */
export function stringText(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === "concatenated_string") return node.children.map((part) => stringText(part)).join("");
  if (node?.type !== "string") return undefined;
  let text = "";
  for (const part of node.children) {
    if (part.type === "string_content") text += part.text;
    else if (part.type === "interpolation") text += "*";
  }
  return text;
}

/** What is known of the string that an expression builds, with `*` for what is not. `valueOf` inlines a name. */
export function stringPattern(node: SyntaxNode | undefined, valueOf: (name: string) => SyntaxNode | undefined): string {
  // Strings that are made of each other multiply.
  let budget = 200;
  const build = (node: SyntaxNode | undefined, depth: number): string => {
    if (!node || depth > 8 || budget-- <= 0) return "*";
    if (node.type === "string") {
      return node.children.map((part) =>
        part.type === "string_content"
          ? part.text
          : part.type !== "interpolation"
          ? ""
          : part.children.length === 3
          ? build(part.children[1], depth + 1)
          : "*"
      ).join("");
    }
    if (node.type === "concatenated_string") return node.children.map((part) => build(part, depth + 1)).join("");
    if (node.type === "parenthesized_expression") return build(node.namedChildren[0], depth + 1);
    if (node.type === "identifier") return build(valueOf(node.text), depth + 1);
    if (node.type === "binary_operator") {
      const [left, operator] = [build(node.field("left"), depth + 1), node.field("operator")!.type];
      if (operator === "+") return left + build(node.field("right"), depth + 1);
      if (operator === "%") return left.replace(/%(\(\w*\))?[-#0+.\d]*[a-zA-Z]/g, "*");
    }
    const callee = node.type === "call" ? node.field("function") : undefined;
    if (callee?.field("attribute")?.text === "format") {
      return build(callee.field("object"), depth + 1).replace(/\{[^{}]*\}/g, "*");
    }
    const parts = callee?.field("attribute")?.text === "join" ? node.field("arguments")!.namedChildren[0] : undefined;
    const separator = stringText(callee?.children[0]);
    if (separator === undefined || (parts?.type !== "list" && parts?.type !== "tuple")) return "*";
    return parts.namedChildren.map((part) => build(part, depth + 1)).join(separator);
  };
  return build(node, 0).replace(/\*+/g, "*");
}

/** The strings of a list or tuple, or of one string; `undefined` if any is computed. */
export function stringList(node: SyntaxNode | undefined): string[] | undefined {
  if (!node) return undefined;
  const isSequence = ["list", "tuple", "set", "expression_list", "parenthesized_expression"].includes(node.type);
  const texts = (isSequence ? node.namedChildren : [node]).map(stringText);
  return texts.every((text) => text !== undefined && !text.includes("*")) ? texts as string[] : undefined;
}

/** The docstring of a module, class or function body. */
export function docstringOf(body: SyntaxNode | undefined): SyntaxNode | undefined {
  const first = body?.children[0];
  return first && isBareString(first) ? first : undefined;
}

export function isBareString(statement: SyntaxNode): boolean {
  if (statement.type !== "expression_statement" || statement.children.length !== 1) return false;
  const [{ type, children }] = statement.children;
  return type === "string" && children.every((part) => part.type !== "interpolation");
}
