import type { Hash } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { type Attribute, attributesOf } from "./attributes.ts";

/** An item with the attributes above it, which the grammar keeps apart. */
export interface Item {
  readonly node: SyntaxNode;
  readonly attributeNodes: readonly SyntaxNode[];
  readonly attributes: readonly Attribute[];
  readonly line: number;
}

/** The items of a file or block. An inner attribute is an item of its own. */
export function itemsIn(list: SyntaxNode): Item[] {
  const items: Item[] = [];
  let attributeNodes: SyntaxNode[] = [];
  for (const child of list.children) {
    if (child.type === "attribute_item") attributeNodes.push(child);
    else if (child.isNamed && child.type !== "empty_statement" && child.type !== "shebang") {
      const node = child.type === "expression_statement" ? child.child("macro_invocation") ?? child : child;
      if (node.type === "inner_attribute_item") attributeNodes = [node];
      const attributes = attributeNodes.flatMap(attributesOf);
      items.push({ node, attributeNodes, attributes, line: (attributeNodes[0] ?? node).line });
      attributeNodes = [];
    }
  }
  return items;
}

/** Attributes that only tools for reading or formatting code heed. */
export function isInert(node: SyntaxNode): boolean {
  return (node.type === "attribute_item" || node.type === "inner_attribute_item") &&
    attributesOf(node).every(({ path }) => /^(doc|rustfmt|clippy)$/.test(path[0]));
}

/** The hash of an item and its attributes, added to that of what is around it, without the parts that `skip` picks. */
export function hashOf(item: Item, around: Hash, skip?: (node: SyntaxNode) => boolean): Hash {
  const hasher = new Hasher().hash(around);
  for (const node of [...item.attributeNodes, item.node]) {
    node.hashInto(hasher, (part) => isInert(part) || !!skip?.(part));
  }
  return hasher.digest();
}

/** What others compile against: no function's body, no constant's value, no parameter's name. */
export function signatureOf({ node, attributes }: Item): Hash {
  const hasher = new Hasher();
  for (const { name, tokens } of attributes) {
    if (/^(cfg|derive|non_exhaustive)$/.test(name)) tokens.forEach((token) => token.hashInto(hasher.text(name)));
  }
  const isHidden = (part: SyntaxNode) =>
    part.role === "value" || part.role === "pattern" || part.type === "block" || part.type === "attribute_item" ||
    part.type === "declaration_list" || part.type === ",";
  node.hashInto(hasher, isHidden);
  // Whoever implements a trait must supply what it leaves open.
  for (const member of node.child("declaration_list")?.children ?? []) {
    if (member.type !== "function_item" && member.field("name")) member.hashInto(hasher, isHidden);
  }
  return hasher.digest();
}
