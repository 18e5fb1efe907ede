import type { Containment } from "../../../model/facts.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { calleeOf, dottedName, rootOf } from "./call_syntax.ts";
import type { FileContext } from "./file_context.ts";
import { DESCRIPTIVE, INERT_CALLS, LOOKING_CALLS, READING_METHODS } from "./known_names.ts";
import { LocalScope } from "./local_scope.ts";

/** What a call of the function does besides giving its result; `undefined` if it may do more than that. */
export function containmentOf(definition: SyntaxNode, file: FileContext): Containment | undefined {
  // Nothing contained calls what it is given, so a stand-in that is not called by name here is not run.
  const isStandIn = (node: SyntaxNode): boolean =>
    node.type === "function_definition" && node.field("parameters")!.text.includes("*") &&
    definition.text.split(`${node.field("name")!.text}(`).length === 2;
  const result: Containment = {};
  const calls = new Set<string>();
  const inner = new Set<string>();
  let isContained = true;
  const visit = (holder: SyntaxNode, scope: LocalScope): void => {
    holder.field("body")!.walk((node) => {
      if (!isContained || isStandIn(node)) return false;
      if (node.type === "function_definition" || node.type === "lambda") {
        visit(node, new LocalScope(node, scope));
        return false;
      }
      if (/^(raise|assert)_statement$|^subscript$/.test(node.type)) result.raises = true;
      else if (
        /^(global|import|import_from|delete|with|while)_statement$|^(await|yield|class_definition)$/.test(node.type)
      ) isContained = false;
      else if (node.type.endsWith("assignment") && /attribute|subscript/.test(node.field("left")!.type)) {
        const target = node.field("left")!;
        const owner = target.children[0].text;
        if (inner.has(owner) || (scope.has(owner) && DESCRIPTIVE.test(target.children.at(-1)!.text))) return;
        if (scope.has(owner) && target.type === "attribute" && scope.valueOf(owner) === undefined) {
          result.altersArgument = true;
        } else isContained = false;
      } else if (node.type === "call" || node.type === "decorator") {
        const callee = node.type === "call" ? calleeOf(node.children[0]) : calleeOf(node.children[1]);
        const name = dottedName(callee);
        if (name === undefined || scope.has(rootOf(name))) {
          isContained &&= inner.has(callee.text) || READING_METHODS.test(callee.field("attribute")?.text ?? "");
        } else if (!INERT_CALLS.test(file.canonical(name)) && !LOOKING_CALLS.test(file.canonical(name))) {
          calls.add(name);
        } else isContained &&= !/^(print|warnings\.warn)$/.test(file.canonical(name));
      }
    });
  };
  definition.field("body")!.walk((node) =>
    void (node.type === "function_definition" && inner.add(node.field("name")!.text))
  );
  visit(definition, new LocalScope(definition, undefined));
  return isContained ? { ...result, calls: calls.size > 0 ? [...calls] : undefined } : undefined;
}
