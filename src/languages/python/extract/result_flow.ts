import type { Destination } from "../../../model/facts.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { argumentsOf, dottedName, rootOf } from "./call_syntax.ts";
import type { FileContext } from "./file_context.ts";
import { innerFunctions, returnedBy, wrappersOf } from "./inner_functions.ts";
import { LocalScope } from "./local_scope.ts";
import { parameterFlow } from "./parameter_flow.ts";

/** Where the function that a decorator factory returns puts its first argument; `undefined` if that is not known. */
export function resultFlow(definition: SyntaxNode, file: FileContext, isMethod = false): Destination[] | undefined {
  const scope = new LocalScope(definition, undefined);
  const inner = new Map(innerFunctions(definition).map(([node]) => [node.field("name")!.text, node]));
  const wrappers = wrappersOf(definition, file);
  const fileName = (node: SyntaxNode | undefined): string | undefined => {
    const name = dottedName(node);
    return name !== undefined && !scope.has(rootOf(name)) ? name : undefined;
  };
  const flows = returnedBy(definition).map((value): Destination[] | null | undefined => {
    const decorator = value.type === "lambda" ? value : inner.get(value.text);
    if (decorator && !wrappers.has(decorator)) return parameterFlow(decorator, file, { outer: scope })[0] ?? null;
    const name = value.type === "call" ? fileName(value.children[0]) : undefined;
    if (name === undefined) return undefined;
    if (file.canonical(name) !== "functools.partial") return [{ resultOf: name }];
    const [target, ...rest] = argumentsOf(value);
    const callee = fileName(target);
    return callee === undefined ? null : [{
      callee,
      position: rest.filter(({ type }) => type !== "keyword_argument" && type !== "dictionary_splat").length,
    }];
  });
  // One that works with and without arguments returns the decorated thing when it is given it, and else a decorator.
  const isDual = /^[^=]*=\s*None\b/.test(definition.field("parameters")!.namedChildren[isMethod ? 1 : 0]?.text ?? "");
  const known = isDual ? flows.filter((flow) => flow !== undefined) : flows;
  return known.length > 0 && known.every((flow) => flow) ? known.flatMap((flow) => flow!) : undefined;
}
