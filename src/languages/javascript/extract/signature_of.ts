import type * as t from "@babel/types";
import type { Hash } from "../../../model/facts.ts";
import type { Hasher } from "../../../model/hash.ts";
import type { SyntaxHasher } from "./syntax_hasher.ts";
import { dottedName, isCall, keyOf, returnedValues, unwrap } from "./syntax.ts";

/** What others compile against: the types that `hasher` met, and the shape from which the rest are inferred. */
export function signatureOf(node: t.Node | null | undefined, hasher: SyntaxHasher): Hash {
  if (node) addShape(node, hasher.types);
  return hasher.types.digest();
}

function addShape(node: t.Node, into: Hasher): void {
  node = unwrap(node);
  into.text(node.type);
  if ("params" in node && "body" in node) return addFunctionShape(node as t.Function, into);
  switch (node.type) {
    case "ObjectExpression":
      for (const part of node.properties) {
        if (part.type === "SpreadElement") addShape(part.argument, into);
        else addShape(part.type === "ObjectProperty" ? part.value : part, into.text(keyOf(part) ?? ""));
      }
      break;
    case "ClassProperty":
    case "ClassPrivateProperty":
      if (node.value && !node.typeAnnotation) addShape(node.value, into);
      break;
    case "TSEnumDeclaration":
      for (const member of node.body.members) into.text(keyOf({ key: member.id }) ?? "");
      break;
    case "ArrayExpression":
      if (node.elements[0]) addShape(node.elements[0], into);
      break;
    case "BinaryExpression":
      into.int(Number(/^(?:[=!]==?|[<>]=?|in|instanceof)$/.test(node.operator)));
      break;
    default:
      into.text(dottedName(isCall(node) ? node.callee : node));
  }
}

function addFunctionShape(node: t.Function, into: Hasher): void {
  into.int(Number(node.async)).int(Number(node.generator));
  for (const parameter of node.params) into.text(parameter.type);
  if (!node.returnType) {
    for (const value of returnedValues(node)) addShape(value, into);
  }
}
