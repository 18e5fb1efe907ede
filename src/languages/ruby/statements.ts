import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { BUILDS_DATA, CORE_CLASSES, DECLARATIVE } from "./conventions.ts";
import { constantOf, nameOfCall } from "./text_of.ts";

/** A statement, then the bodies of its heredocs, which the grammar puts after it. */
export type Statement = [SyntaxNode, ...SyntaxNode[]];

/** The statements of a file, of a class or of a block. */
export function statementsIn(node: SyntaxNode): Statement[] {
  const statements: Statement[] = [];
  const parts = node.namedChildren.flatMap((child) =>
    child.role === "body" ? child.namedChildren : child.role === "" && child.type !== "empty_statement" ? [child] : []
  );
  for (const part of parts) {
    if (part.type === "heredoc_body" && statements.length > 0) statements.at(-1)!.push(part);
    else statements.push([part]);
  }
  return statements;
}

/** Whether running a statement of a class body, or a constant's value, can do more than build that class or value. */
export function hasEffects(node: SyntaxNode): boolean {
  let found = false;
  node.walk((part) => {
    if (found || /^(?:lambda|method|singleton_method)$/.test(part.type)) return false;
    if (part.type === "assignment" || part.type === "operator_assignment") {
      found = !/^(?:identifier|(?:instance|class)_variable)$/.test(part.children[0].type) &&
        !part.text.startsWith("self.");
    } else if (part.type === "binary") found = part.children[1].type === "<<";
    else if (part.type === "identifier") found = part === node || (part.role === "right" && part.text !== "__dir__");
    else if (part.type === "call") {
      const [receiver, name] = [part.field("receiver"), nameOfCall(part)];
      // What a declaration is given, it keeps for later.
      if ((!receiver || receiver.type === "self") && (DECLARATIVE.test(name) || /^(?:lambda|proc)$/.test(name))) {
        return false;
      }
      const holder = constantOf(receiver);
      found = part.role !== "left" && !(receiver && BUILDS_DATA.has(name) && (!holder || CORE_CLASSES.has(holder)));
    }
    return !found;
  });
  return found;
}
