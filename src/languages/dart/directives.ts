import type { Import } from "../../model/facts.ts";
import type { FactSheet } from "../scripting/fact_sheet.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { textOf } from "./dart_walker.ts";

export const DIRECTIVE = /^(?:import_or_export|part_directive|part_of_directive)$/;

/**
 * Adds a directive's imports. The parts of a library share one scope, so each passes on to the others, and so to its
 * importers too, all that it sees. Names that `hide` hides stay visible.
 */
export function readDirective(node: SyntaxNode, sheet: FactSheet, hasParts: boolean): void {
  const add = (specifier: string, entry: Partial<Import>): void => {
    sheet.moduleReferences.loads.add(sheet.imports.push({ specifier, line: node.line, ...entry }) - 1);
  };
  const uris = urisIn(node);
  if (node.type === "part_of_directive") return add(`library ${uris[0] ?? ""}`, { star: "open" });
  if (node.type === "part_directive") {
    sheet.declare("part", uris[0]);
    return add(`uri ${uris[0]}`, { star: "both" });
  }
  const isExport = node.children[0].type === "library_export";
  const clause = isExport ? node.children[0] : node.children[0].children.at(-1)!;
  const combinators = clause.children.filter(({ type }) => type === "combinator");
  const shown = combinators.find(({ children }) => children[0].text === "show")?.namedChildren.map(({ text }) => text);
  const prefix = clause.child("identifier")?.text;
  const privacy = isExport || hasParts ? {} : { private: true } as const;
  // Every branch of a conditional import counts.
  for (const uri of uris) {
    const specifier = `uri ${uri}`;
    if (prefix !== undefined) add(specifier, { bindings: [[prefix, ""]], uncallable: true, ...privacy });
    else if (shown) add(specifier, { bindings: shown.map((name) => [name, name]), ...privacy });
    else add(specifier, { star: isExport ? "export" : hasParts ? "both" : "open" });
  }
}

function urisIn(node: SyntaxNode): string[] {
  const uris: string[] = [];
  node.walk((part) => void (part.type === "uri" && uris.push(textOf(part.children[0]))));
  return uris;
}
