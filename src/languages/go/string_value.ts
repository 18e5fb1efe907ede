import type { SyntaxNode } from "../syntax/syntax_node.ts";

export function isString(node: SyntaxNode): boolean {
  return node.type === "interpreted_string_literal" || node.type === "raw_string_literal";
}

/** The text of a string expression with `*` for each computed part. It sees through `+`, `Join` and `Sprintf`. */
export function stringValue(node: SyntaxNode): string {
  if (isString(node)) return node.text.slice(1, -1);
  let text = "*";
  if (isConcatenation(node)) text = operandsOf(node).map(stringValue).join("");
  else if (node.type === "call_expression") {
    const callee = node.field("function")!;
    const parts = node.field("arguments")!.namedChildren;
    const name = callee.type === "selector_expression" && callee.end - callee.start < 20 ? callee.text : "";
    if (name === "filepath.Join" || name === "path.Join") text = parts.map(stringValue).join("/");
    else if (name === "fmt.Sprintf" && parts[0]) text = stringValue(parts[0]).replace(/%[-+#\d.[\]]*[a-z]/gi, "*");
  }
  return text.replace(/\*+/g, "*");
}

export function isConcatenation(node: SyntaxNode): boolean {
  return node.type === "binary_expression" && node.field("operator")?.type === "+";
}

/** The operands of `a + b + c`, found without recursion: generated code joins thousands. */
export function operandsOf(node: SyntaxNode): SyntaxNode[] {
  const operands: SyntaxNode[] = [];
  for (; isConcatenation(node); node = node.field("left")!) operands.push(node.field("right")!);
  return [node, ...operands.reverse()];
}
