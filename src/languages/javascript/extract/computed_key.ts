import type * as t from "@babel/types";
import type { ReferenceWalker } from "./reference_walker.ts";
import { calledName, dottedName, isCall, isMember, keyOf, unwrap, WORD } from "./syntax.ts";

/**
 * The members that `holder[key]` may name: one name, a pattern with a `*`, or `*` for all. Nothing when it cannot name
 * a class's member by a word: members with a symbol or a number for a name always count as used.
 */
export function computedKey(key: t.Node, walker: ReferenceWalker, holder?: t.Node): string | undefined {
  if (isNumberOrSymbol(key, walker) || (holder && isPlainData(holder, walker))) return undefined;
  const parts = walker.textOf(key).split("*");
  const pattern = parts.length === 1 ? parts[0] : `${parts[0]}*${parts.at(-1)}`;
  return WORD.test(pattern.replace("*", "_")) ? pattern : undefined;
}

function isNumberOrSymbol(node: t.Node, walker: ReferenceWalker, depth = 0): boolean {
  node = unwrap(node);
  if (depth > 4) return false;
  switch (node.type) {
    case "NumericLiteral":
    case "UpdateExpression":
      return true;
    case "UnaryExpression":
      return node.operator !== "typeof";
    case "BinaryExpression":
      return node.operator !== "+" || (node.right.type === "NumericLiteral" && walker.textOf(node.left) === "*");
    case "Identifier": {
      const local = walker.locals.find(node.name);
      const value = (local ?? walker.file.names.get(node.name))?.value;
      return local?.isIndex === true || (!!value && isNumberOrSymbol(value, walker, depth + 1));
    }
  }
  if (isMember(node)) return keyOf(node) === "length" || dottedName(node).startsWith("Symbol.");
  return isCall(node) && (/^(?:Symbol|Math|Number|parseInt)\b/.test(dottedName(node.callee)) ||
    /^(?:indexOf|lastIndexOf|findIndex|charCodeAt)$/.test(calledName(node)));
}

/** A literal has no class. What it holds is reached through the code that put it there. */
function isPlainData(node: t.Node, walker: ReferenceWalker): boolean {
  const value = node.type === "Identifier" ? walker.constants(node.name) : node;
  if (!value) return false;
  const inner = unwrap(value);
  if (inner.type === "ObjectExpression" || inner.type === "ArrayExpression") return true;
  if (!isCall(inner)) return dottedName(inner) === "process.env";
  return dottedName(inner.callee) === "Object.create" && inner.arguments[0]?.type === "NullLiteral";
}
