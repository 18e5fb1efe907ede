import type { SyntaxNode } from "../syntax/syntax_node.ts";

/** `a::b::C` as its words. One that starts with `::` starts with "". */
export type Path = readonly string[];

/** Stands for a type that has no name, as in `<[u8]>::len`, or for a macro's `$variable`. */
export const UNNAMED = "<>";

/** An identifier without the `r#` that lets it be a keyword. */
export function wordOf(node: SyntaxNode): string {
  const { text } = node;
  return text.startsWith("r#") ? text.slice(2) : text;
}

/** The path that a node spells. The types inside it, such as generic arguments, go to `visit`. */
export function pathOf(node: SyntaxNode, visit?: (inner: SyntaxNode) => void): Path {
  if (node.children.length === 0) return [wordOf(node)];
  if (node.type === "scoped_identifier" || node.type === "scoped_type_identifier") {
    const head = node.field("path");
    return [...head ? pathOf(head, visit) : [""], wordOf(node.field("name")!)];
  }
  if (node.type === "generic_type" || node.type === "generic_type_with_turbofish") {
    visit?.(node.field("type_arguments")!);
    return pathOf(node.field("type")!, visit);
  }
  if (node.type === "identifier" || node.type === "type_identifier") return [wordOf(node)];
  visit?.(node);
  return [UNNAMED];
}

export interface UseLeaf {
  readonly path: Path;
  /** The name that it binds, or `*`. */
  readonly name: string;
}

/** Each name that a `use` or `extern crate` item brings into scope. */
export function leavesOf(item: SyntaxNode): UseLeaf[] {
  if (item.type === "use_declaration") return flatten(item.field("argument")!, []);
  const name = wordOf(item.field("name")!);
  return [{ path: name === "self" ? ["crate"] : ["", name], name: wordOf(item.field("alias") ?? item.field("name")!) }];
}

export function isUse(node: SyntaxNode): boolean {
  return node.type === "use_declaration" || node.type === "extern_crate_declaration";
}

function flatten(tree: SyntaxNode, prefix: Path): UseLeaf[] {
  const extend = (node: SyntaxNode | undefined) =>
    !node || (node.type === "self" && prefix.length > 0) ? prefix : [...prefix, ...pathOf(node)];
  switch (tree.type) {
    case "use_list":
      return tree.namedChildren.flatMap((child) => flatten(child, prefix));
    case "scoped_use_list":
      return flatten(tree.field("list")!, extend(tree.field("path")));
    case "use_wildcard":
      return [{ path: extend(tree.namedChildren[0]), name: "*" }];
    case "use_as_clause":
      return [{ path: extend(tree.field("path")), name: wordOf(tree.field("alias")!) }];
    default: {
      const path = extend(tree);
      return [{ path, name: path.at(-1)! }];
    }
  }
}
