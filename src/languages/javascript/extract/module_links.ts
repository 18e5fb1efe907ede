// The statements that tie a file to others: imports and exports, in ES modules and in CommonJS.

import type * as t from "@babel/types";
import type { Chain, Import } from "../../../model/facts.ts";
import { requestedModule } from "./call_rules.ts";
import type { FileScope } from "./file_scope.ts";
import { asName, dottedName, isMember, keyOf, stringOf, unwrap } from "./syntax.ts";

type Binding = [local: string, imported: Chain];
type Source = t.ImportDeclaration | t.ExportNamedDeclaration | t.ExportAllDeclaration;

export function specifierName(node: t.Identifier | t.StringLiteral): string {
  return node.type === "Identifier" ? node.name : asName(node.value);
}

/** Reads `import ... from` and `export ... from`. Gives the import that loading the file carries out, if any. */
export function readImport(node: Source, file: FileScope): number | undefined {
  const specifier = node.source!.value;
  const line = file.lineOf(node);
  const isErased = (part: object) =>
    /^type/.test((part as t.ImportSpecifier).importKind ?? (part as t.ExportSpecifier).exportKind ?? "");
  const values: Binding[] = [];
  const types: Binding[] = [];
  for (const part of node.type === "ExportAllDeclaration" ? [] : node.specifiers) {
    const imported = part.type.endsWith("NamespaceSpecifier")
      ? ""
      : part.type === "ImportSpecifier"
      ? specifierName(part.imported)
      : part.type === "ExportSpecifier"
      ? specifierName(part.local)
      : "default";
    // A re-export puts no name in the file's scope.
    const local = "exported" in part ? `<export ${specifierName(part.exported)}>` : part.local.name;
    if ("exported" in part) file.exports.push([specifierName(part.exported), local]);
    if (isErased(node) || isErased(part)) types.push([local, imported]);
    else {
      values.push([local, imported]);
      file.names.set(local, { kind: imported === "" ? "module" : "import", specifier, position: -1 });
    }
  }
  const star = node.type === "ExportAllDeclaration" ? { star: "export" as const } : {};
  if (types.length > 0 || isErased(node)) file.imports.push({ specifier, line, ...bound(types), ...star });
  if (isErased(node)) return undefined;
  return file.addImport({ specifier, line, ...bound(values), ...star, ...(values.length > 0 && { strict: true }) });
}

function bound(bindings: Binding[]): Pick<Import, "bindings"> {
  return bindings.length > 0 ? { bindings } : {};
}

/** Reads `const x = require("x")` and its forms as an import. Gives its index, or nothing for any other declaration. */
export function readRequire({ id, init }: t.VariableDeclarator, file: FileScope): number | undefined {
  if (!init) return undefined;
  const value = unwrap(init);
  const member = isMember(value) ? keyOf(value) : undefined;
  const specifier = stringOf(requestedModule(member === undefined ? value : (value as t.MemberExpression).object));
  if (specifier === undefined) return undefined;
  const bindings: Binding[] = [];
  if (id.type === "Identifier") bindings.push([id.name, member ?? ""]);
  else if (id.type !== "ObjectPattern" || member !== undefined) return undefined;
  else {
    for (const part of id.properties) {
      if (part.type === "RestElement" || part.value.type !== "Identifier" || keyOf(part) === undefined) {
        return undefined;
      }
      bindings.push([part.value.name, asName(keyOf(part)!)]);
    }
  }
  return bindModule(specifier, bindings, init, file);
}

export function bindModule(specifier: string, bindings: Binding[], place: t.Node, file: FileScope): number {
  for (const [local, imported] of bindings) {
    file.names.set(local, { kind: imported === "" ? "module" : "import", specifier, position: -1 });
  }
  return file.addImport({ specifier, line: file.lineOf(place), ...bound(bindings) });
}

/** `module.exports = exports.name = value`: the names that are assigned, with `*` for the whole module. */
export function commonJsExport(node: t.Node): { names: string[]; value: t.Node } | undefined {
  const names: string[] = [];
  let value = node;
  while (value.type === "AssignmentExpression" && value.operator === "=") {
    const match = /^(?:module\.)?exports(?:\.([^.]+))?$/.exec(dottedName(value.left));
    if (!match) break;
    names.push(match[1] === undefined ? "*" : asName(match[1]));
    value = unwrap(value.right);
  }
  return names.length > 0 ? { names: [...new Set(names)], value } : undefined;
}
