import type { SyntaxNode } from "../../syntax/syntax_node.ts";

/** tree-sitter accepts an unexpected indent, and a block with nothing in it. Python does not. */
export function hasBadIndent(root: SyntaxNode): boolean {
  const { text } = root.source;
  let isBad = false;
  root.walk((node) => {
    if (node !== root && node.type !== "block") {
      return /statement|clause|definition/.test(node.type) && node.type !== "expression_statement";
    }
    isBad ||= node !== root && node.children.length === 0;
    let indent = node === root ? "" : undefined;
    for (const { start, isNamed } of node.children) {
      const before = text.slice(text.lastIndexOf("\n", start - 1) + 1, start);
      if (!isNamed || start === 0 || /[^ \t]/.test(before) || text[start] === "\\") continue;
      isBad ||= before !== (indent ??= before);
    }
  });
  return isBad;
}
