import type * as t from "@babel/types";
import { HAS_TESTS } from "../specifiers.ts";
import { isPlatformModule } from "./file_scope.ts";
import type { ReferenceWalker } from "./reference_walker.ts";
import { type Call, dottedName, isCall, isClosure, keyOf, unwrap } from "./syntax.ts";

/** A call that declares a test or a group of them. */
export interface TestCall {
  readonly kind: "test" | "suite";
  /** The name that the call starts with: `it`, `test`, `Deno`. */
  readonly root: string;
  readonly title: t.Node;
}

const MODIFIERS =
  "(?:\\.(?:only|skip|todo|concurrent|sequential|serial|parallel|failing|fails|fail|fixme|ignore|shuffle" +
  "|each|for|skipIf|runIf))*$";
const SUITE = new RegExp(`^(?:[fx]?describe|suite|context|test\\.describe)${MODIFIERS}`);
const TEST = new RegExp(`^(?:[fx]?it|x?test|specify|Deno\\.test)${MODIFIERS}`);

export function testCall(call: Call): TestCall | undefined {
  // `it.each(table)("title", body)`, with the table in brackets or as a template.
  const callee = unwrap(call.callee);
  const name = dottedName(
    isCall(callee) ? callee.callee : callee.type === "TaggedTemplateExpression" ? callee.tag : callee,
  );
  const kind = TEST.test(name) ? "test" : SUITE.test(name) ? "suite" : undefined;
  const first = call.arguments[0];
  if (!kind || !first) return undefined;
  const root = name.split(".")[0];
  if (first.type === "ObjectExpression") {
    const title = first.properties.find((part) => part.type === "ObjectProperty" && keyOf(part) === "name");
    if (title) return { kind, root, title: (title as t.ObjectProperty).value };
  }
  if (root === "Deno" && first.type === "FunctionExpression" && first.id) return { kind, root, title: first.id };
  return call.arguments.length > 1 && !isClosure(first) ? { kind, root, title: first } : undefined;
}

/** Walks a suite as load-time code, or makes a unit of a test. */
export function readTest(call: Call, { kind, root, title }: TestCall, walker: ReferenceWalker): void {
  const { file, suites } = walker;
  const name = walker.textOf(title) === "*" && title.type === "Identifier" ? title.name : walker.textOf(title);
  const walk = () => {
    walker.visit(call.callee);
    for (const part of call.arguments) if (part !== title || title.type !== "StringLiteral") walker.visit(part);
  };
  if (root === "Deno") file.declares.add("deno");
  if (kind === "suite") {
    suites.push(name);
    walk();
    return void suites.pop();
  }
  const id = [...suites, name].join(" > ");
  const draft = file.addUnit(id, "test", call);
  const origin = file.names.get(root);
  draft.unit.test = id;
  // The repository's own `test` may be anything, and may run what it is given.
  if (origin && !isPlatformModule(origin.specifier)) draft.unit.onLoad = true;
  file.declares.add(HAS_TESTS);
  file.holes.add(call);
  file.seal(draft, file.hasher().add(call));
  walker.into(draft.references, undefined, walk);
}
