// Small questions about Babel's syntax tree.

import type * as t from "@babel/types";

export type Call = t.CallExpression | t.OptionalCallExpression | t.NewExpression;
export type Member = t.MemberExpression | t.OptionalMemberExpression;
export type Closure = t.FunctionExpression | t.ArrowFunctionExpression;

export const WORD = /^[\p{L}_$#][\p{L}\p{N}_$]*$/u;

/** The expression inside casts and other wrappers that compile to nothing. */
export function unwrap(node: t.Node): t.Node {
  while (true) {
    switch (node.type) {
      case "TSAsExpression":
      case "TSSatisfiesExpression":
      case "TSNonNullExpression":
      case "TSTypeAssertion":
      case "TSInstantiationExpression":
      case "TypeCastExpression":
        node = node.expression;
        break;
      default:
        return node;
    }
  }
}

export function isCall(node: t.Node): node is Call {
  return node.type === "CallExpression" || node.type === "NewExpression" || node.type === "OptionalCallExpression";
}

export function isMember(node: t.Node): node is Member {
  return node.type === "MemberExpression" || node.type === "OptionalMemberExpression";
}

export function isClosure(node: t.Node): node is Closure {
  return node.type === "ArrowFunctionExpression" || node.type === "FunctionExpression";
}

/** A declaration that the compiler erases. */
export function isTypeOnly(node: t.Node): boolean {
  switch (node.type) {
    case "TSInterfaceDeclaration":
    case "TSTypeAliasDeclaration":
    case "TSDeclareFunction":
    case "TSDeclareMethod":
    case "TSIndexSignature":
    case "TSNamespaceExportDeclaration":
    case "TypeAlias":
    case "OpaqueType":
    case "InterfaceDeclaration":
      return true;
    case "TSEnumDeclaration":
      // The values of an ambient `const enum` are copied into its users.
      return node.declare === true && !node.const;
    case "TSModuleDeclaration":
      return node.declare === true || node.body!.body.every(isTypeOnly);
    case "ExportNamedDeclaration":
      return !!node.declaration && isTypeOnly(node.declaration);
    case "VariableDeclaration":
    case "ClassDeclaration":
    case "ClassProperty":
      return node.declare === true && !(node as t.ClassProperty).decorators?.length;
    case "ClassAccessorProperty":
      return node.abstract === true;
    default:
      return node.type.startsWith("Declare");
  }
}

/** The value of a string, or of a template with nothing computed. */
export function stringOf(node: t.Node | null | undefined): string | undefined {
  if (node?.type === "StringLiteral") return node.value;
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0) return node.quasis[0].value.cooked ?? "";
}

/** The name of a property, method or member access, unless it is computed. */
export function keyOf(node: Member | { key: t.Node; computed?: boolean | null }): string | undefined {
  const key = "property" in node ? node.property : node.key;
  if (key.type === "Identifier") return node.computed ? undefined : key.name;
  if (key.type === "PrivateName") return `#${key.id.name}`;
  return key.type === "NumericLiteral" ? String(key.value) : stringOf(key);
}

/** `a.b.c` as written, or "" for any other expression. */
export function dottedName(node: t.Node): string {
  node = unwrap(node);
  if (node.type === "Identifier") return node.name;
  if (node.type === "MetaProperty") return `${node.meta.name}.${node.property.name}`;
  if (!isMember(node)) return "";
  const key = keyOf(node);
  const holder = key === undefined ? "" : dottedName(node.object);
  return holder && `${holder}.${key}`;
}

/** The last name of what is called: `join` for both `join()` and `require("path").join()`. */
export function calledName(call: Call): string {
  const callee = unwrap(call.callee);
  return callee.type === "Identifier" ? callee.name : isMember(callee) ? keyOf(callee) ?? "" : "";
}

/** The names that a pattern declares. */
export function boundNames(pattern: t.Node | null, names: string[] = []): string[] {
  switch (pattern?.type) {
    case "Identifier":
      names.push(pattern.name);
      break;
    case "ObjectPattern":
      for (const part of pattern.properties) boundNames(part.type === "RestElement" ? part : part.value, names);
      break;
    case "ArrayPattern":
      for (const element of pattern.elements) boundNames(element, names);
      break;
    case "AssignmentPattern":
      return boundNames(pattern.left, names);
    case "RestElement":
      return boundNames(pattern.argument, names);
    case "TSParameterProperty":
      return boundNames(pattern.parameter, names);
  }
  return names;
}

/** The name that a declaration gives; for `namespace A.B`, the outer one. */
export function declaredName(node: t.Node): string | undefined {
  let id = (node as { id?: t.Node | null }).id;
  while (id?.type === "TSQualifiedName") id = id.left;
  return id?.type === "Identifier" ? id.name : undefined;
}

/** The keys under which a node holds types and modifiers that the compiler erases. */
export const TYPE_KEYS: ReadonlySet<string> = new Set([
  "typeAnnotation",
  "returnType",
  "typeParameters",
  "typeArguments",
  "superTypeArguments",
  "superTypeParameters",
  "implements",
  "accessibility",
  "readonly",
  "override",
  "abstract",
  "definite",
  "variance",
  "predicate",
]);

/** Calls `visit` on each child that is code rather than a type. */
export function eachChild(node: t.Node, visit: (child: t.Node) => void): void {
  for (const key in node) {
    const value = node[key as keyof t.Node] as unknown;
    if (typeof value !== "object" || value === null || TYPE_KEYS.has(key)) continue;
    if (!Array.isArray(value)) {
      if ("type" in value) visit(value as t.Node);
    } else for (const child of value) if (child) visit(child);
  }
}

/** The expressions that a function itself returns. */
export function returnedValues({ body }: t.Function): t.Node[] {
  if (body.type !== "BlockStatement") return [body];
  const values: t.Node[] = [];
  const gather = (node: t.Node) => {
    if (node.type === "ReturnStatement") values.push(...node.argument ? [node.argument] : []);
    else if (node.type !== "ExpressionStatement" && /Statement$|^(?:SwitchCase|CatchClause)$/.test(node.type)) {
      eachChild(node, gather);
    }
  };
  gather(body);
  return values;
}

/** Text as a name that a chain can hold. */
export function asName(text: string): string {
  return text.replace(/[.*()]/g, "_");
}
