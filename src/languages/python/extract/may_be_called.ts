import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { LOOKING_CALLS } from "./known_names.ts";
import type { PathContext } from "./path_expressions.ts";

/**
 * Whether the value of an expression is called in its function, or returned or passed on to be called. A value that is
 * compared, printed, yielded, or stored where its file calls nothing, is taken for data.
 */
export function mayBeCalled(value: SyntaxNode, definition: SyntaxNode, context: PathContext): boolean {
  // These only forward a name that their caller has spelled out.
  if (/^__(getattr|getattribute)__$/.test(definition.field("name")?.text ?? "")) return false;
  const names = new Set<string>();
  const isValue = (node: SyntaxNode | undefined): boolean =>
    node === value || (node?.type === "identifier" && names.has(node.text)) ||
    (/^(parenthesized_expression|conditional_expression|boolean_operator|keyword_argument)$/.test(node?.type ?? "") &&
      node!.children.some(isValue));
  let isCalled = definition.type === "lambda";
  definition.walk((node) => {
    if (node.type === "assignment" || node.type === "named_expression") {
      const target = node.field("left") ?? node.field("name")!;
      if (!isValue(node.field("right") ?? node.field("value"))) return;
      if (target.type === "identifier") names.add(target.text);
      else isCalled ||= isCalledInFile(target);
    } else if (node.type === "return_statement") isCalled ||= node.children.some(isValue);
    else if (node.type === "call") {
      const name = context.nameOf(node.children[0]);
      const isLooking = LOOKING_CALLS.test(name) ||
        /^(setattr|int|float|list|tuple|dict|set|sorted|format)$|\.(format|join|append)$/.test(name);
      isCalled ||= isValue(node.children[0]) || (!isLooking && node.field("arguments")!.children.some(isValue));
    }
  });
  return isCalled;
}

/** Whether the file calls what `self.handler` or `handlers[name]` holds. */
function isCalledInFile(target: SyntaxNode): boolean {
  const holder = target.type === "subscript" ? target.children[0] : target;
  const name = RegExp.escape((holder.field("attribute") ?? holder).text);
  return new RegExp(`\\b${name}${holder === target ? "" : "\\[[^\\n\\]]*\\]"}\\(`).test(target.source.text);
}
