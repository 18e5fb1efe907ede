import type * as t from "@babel/types";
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
