import type * as t from "@babel/types";
import type { Chain } from "../../../model/facts.ts";
import { isPlatformModule } from "./file_scope.ts";
import type { ReferenceWalker } from "./reference_walker.ts";
import { type Call, calledName, dottedName, eachChild, unwrap } from "./syntax.ts";

/** The functions of `Object` that go through the properties of what they are given. */
const LISTERS = new Set(["keys", "values", "entries", "assign"]);
const LITERAL_PARTS = new Set(["ObjectExpression", "ArrayExpression", "SpreadElement"]);

/** A package may call any member of an instance that it is handed, by itself or inside a literal. */
export function noteHandedOut(call: Call, callee: Chain | undefined, walker: ReferenceWalker): void {
  const specifier = callee === undefined ? undefined : walker.file.rootOf(callee)?.specifier;
  const isPackage = specifier !== undefined && /^[\w@]/.test(specifier) && !isPlatformModule(specifier);
  if (!isPackage && !LISTERS.has(calledName(call))) return;
  const followed = new Set<t.Node>();
  const note = (part: t.Node): void => {
    const node = unwrap(part);
    const value = node.type === "Identifier" ? walker.constants(node.name) : undefined;
    if (value && !followed.has(value)) {
      followed.add(value);
      note(value);
    } else if (node.type === "ThisExpression") walker.useMember("*", true);
    else if (node.type === "ObjectProperty") note(node.value);
    else if (LITERAL_PARTS.has(node.type)) eachChild(node, note);
    else if (node.type === "NewExpression" && walker.file.rootOf(dottedName(node.callee))) {
      walker.use(`${dottedName(node.callee)}().*`);
    }
  };
  call.arguments.forEach(note);
}
