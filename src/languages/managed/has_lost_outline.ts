import type { SyntaxTree } from "../syntax/load_grammar.ts";

const CODE =
  /^(?:block|constructor_body|function_body|arrow_expression_clause|lambda_literal|\w*arguments?(?:_list)?)$/;

/** Whether a syntax error may have hidden a declaration. One that stays inside a line of some body has not. */
export function hasLostOutline({ root, broken }: SyntaxTree): boolean {
  if (!broken) return false;
  let lost = false;
  let codeEnd = 0;
  root.walk((node) => {
    if (node.type === "ERROR") lost ||= node.start >= codeEnd || node.endLine > node.line || /[{}"]/.test(node.text);
    else if (node.start === node.end && node.type === "}") lost = true;
    else if (CODE.test(node.type)) codeEnd = Math.max(codeEnd, node.end);
    return !lost;
  });
  return lost;
}
