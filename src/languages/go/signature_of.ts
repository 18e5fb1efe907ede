import type { Hash } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";

/** What others compile against in a function or a type: no body, no parameter's name, no field's tag. */
export function signatureOf(declaration: SyntaxNode): Hash {
  const hasher = new Hasher();
  declaration.walk((node) => {
    if (node.role === "body" || node.role === "tag") return false;
    if (node.type === "parameter_declaration") {
      for (let left = node.fields("name").length || 1; left > 0; left--) node.field("type")!.hashInto(hasher);
      return false;
    }
    if (node.children.length === 0 && node.type !== "," && node.type !== ";") hasher.text(node.text);
  });
  return hasher.digest();
}

/** The type of a constant or variable, or as much of its value as decides the type. */
export function valueSignatureOf(spec: SyntaxNode, value: SyntaxNode | undefined): Hash {
  const hasher = new Hasher().text(spec.type);
  const type = spec.field("type");
  if (type) return type.hashInto(hasher).digest();
  value?.walk((node) => {
    if (node.role === "body" || node.role === "arguments") return false;
    if (node.type.endsWith("_literal") && !node.field("body")) {
      hasher.text(node.type.includes("string") ? "string" : node.type);
      return false;
    }
    if (node.children.length === 0) hasher.text(node.type === "true" ? "false" : node.text);
  });
  return hasher.digest();
}
