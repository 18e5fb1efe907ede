import type { SyntaxNode } from "../syntax/syntax_node.ts";

export function isString(node: SyntaxNode): boolean {
  return node.type === "string_literal" || node.type === "raw_string_literal";
}

/** The text that tokens spell, with `*` for each computed part. It sees through `concat!`. */
export function stringValue(tokens: readonly SyntaxNode[]): string {
  const [first] = tokens;
  if (!first) return "*";
  if (isString(first)) return first.text.replace(/^[a-z]*#*"|"#*$/g, "");
  if (first.type === "macro_invocation") return stringValue(first.children);
  return first.text === "concat" && tokens[2] ? concatenated(tokens[2]) : "*";
}

/** The text that the arguments of `concat!` make. */
export function concatenated(args: SyntaxNode): string {
  const parts = args.children.slice(1, -1);
  return parts
    .map((part, at) =>
      part.type === "," || (at > 0 && parts[at - 1].type !== ",") ? "" : stringValue(parts.slice(at, at + 3))
    )
    .join("")
    .replace(/\*+/g, "*");
}
