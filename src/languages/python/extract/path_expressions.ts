import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { argumentsOf } from "./call_syntax.ts";
import { stringPattern } from "./strings.ts";

/** What reading a path needs to know of the code around it. */
export interface PathContext {
  /** The one value of a name, if it has just one. */
  valueOf(name: string): SyntaxNode | undefined;
  /** The canonical name that a node spells, or "". */
  nameOf(node: SyntaxNode | undefined): string;
}

/** Stands for the file's own path, at the start of a result. */
export const THIS_FILE = "\0";

const SAME_PATH =
  /^(str|os\.fspath|os\.path\.(abspath|realpath|normpath|expanduser)|pathlib\.(Pure)?Path|os\.path\.join)$/;

/** The path that an expression builds, with `*` for what is computed; `undefined` if it does not build one. */
export function pathPattern(node: SyntaxNode, context: PathContext, depth = 0): string | undefined {
  if (depth > 24) return undefined;
  const inner = (part: SyntaxNode | undefined): string | undefined => part && pathPattern(part, context, depth + 1);
  const part = (part: SyntaxNode | undefined): string => inner(part) ?? stringPattern(part, context.valueOf);
  switch (node.type) {
    case "identifier":
      return node.text === "__file__" ? THIS_FILE : inner(context.valueOf(node.text));
    case "parenthesized_expression":
      return inner(node.children[1]);
    case "binary_operator": {
      const operator = node.field("operator")!.type;
      if (operator !== "/" && operator !== "+") return undefined;
      const [left, right] = [inner(node.field("left")), part(node.field("right"))];
      if (operator === "+") return left && left + right;
      return left === undefined && right === "*" ? undefined : `${left ?? "*"}/${right}`;
    }
    case "attribute": {
      const holder = node.field("attribute")!.text === "parent" ? inner(node.field("object")) : undefined;
      return holder && `${holder}/..`;
    }
    case "subscript": {
      const value = node.field("value")!;
      const holder = value.field("attribute")?.text === "parents" ? inner(value.field("object")) : undefined;
      const steps = Number(node.field("subscript")?.text);
      return holder && (steps >= 0 && steps < 20 ? holder + "/..".repeat(steps + 1) : "*");
    }
    case "call": {
      const callee = node.field("function")!;
      const name = context.nameOf(callee);
      if (name === "os.path.dirname") return `${part(argumentsOf(node)[0])}/..`;
      if (SAME_PATH.test(name)) {
        const parts = argumentsOf(node);
        return name === "str" ? inner(parts[0]) : parts.map(part).join("/");
      }
      const method = callee.field("attribute")?.text;
      const holder = (): string => inner(callee.field("object")) ?? "*";
      if (method === "resolve" || method === "absolute") return inner(callee.field("object"));
      if (method === "joinpath" || method === "glob") return [holder(), ...argumentsOf(node).map(part)].join("/");
      if (method === "rglob") return `${holder()}/*/${part(argumentsOf(node)[0])}`;
      if (method === "with_name") return `${holder()}/../${part(argumentsOf(node)[0])}`;
      if (method === "with_suffix" && holder() === THIS_FILE) return `${THIS_FILE}/../*${part(argumentsOf(node)[0])}`;
    }
  }
}
