import type { SyntaxNode } from "../syntax/syntax_node.ts";

/** The siblings that make one declaration. The grammar has no node for it: annotations, header and body lie apart. */
export interface Declaration {
  readonly code: readonly SyntaxNode[];
  /** Its annotations, modifiers, type and signature or list of variables, with the grammar's wrappers taken off. */
  readonly parts: readonly SyntaxNode[];
}

const ENDS =
  /^(?:;|function_body|class_definition|\w+_declaration|type_alias|enum_constant|library_name|import_or_export|\w+_directive|script_tag|ERROR)$/;

export function declarationsIn(node: SyntaxNode): Declaration[] {
  const declarations: Declaration[] = [];
  let code: SyntaxNode[] = [];
  const close = (): void => {
    const parts = code.flatMap((part) => /^(?:declaration|method_signature)$/.test(part.type) ? part.children : [part]);
    if (code.some(({ isNamed }) => isNamed)) declarations.push({ code, parts });
    code = [];
  };
  for (const child of node.children) {
    if (!child.isNamed && /^[{},]$/.test(child.type)) continue;
    code.push(child);
    if (ENDS.test(child.type)) close();
  }
  close();
  return declarations;
}

/** A function's, accessor's, operator's or constructor's own name, and the language's word for it. */
export function nameOfSignature(signature: SyntaxNode): [name: string, label: string | undefined] {
  const { type, children } = signature;
  if (type === "operator_signature") {
    const symbol = children.slice(children.findIndex(({ text }) => text === "operator") + 1, -1);
    return [`operator ${symbol.map(({ text }) => text).join("").replace("*", "times")}`, "operator"];
  }
  if (!type.includes("constructor")) {
    return [signature.field("name")?.text ?? "", /^(getter|setter)/.exec(type)?.[1]];
  }
  const names = children.slice(0, children.findIndex(({ type }) => type === "formal_parameter_list"))
    .filter(({ type }) => type === "identifier");
  return [names[1]?.text ?? "new", type.includes("factory") ? "factory" : "constructor"];
}

/** The types after `extends`, `with`, `implements` or `on`, without their arguments. */
export function typesIn(nodes: readonly SyntaxNode[]): string[] {
  const types: string[] = [];
  nodes.forEach((node, at) => {
    if (/^(?:superclass|mixins|interfaces|mixin_application)$/.test(node.type)) types.push(...typesIn(node.children));
    else if (node.type !== "type_identifier") return;
    else if (nodes[at - 1]?.type === ".") types.push(`${types.pop()}.${node.text}`);
    else types.push(node.text);
  });
  return types;
}
