import type * as t from "@babel/types";
import { joinPaths } from "../../../model/paths.ts";
import { type Call, calledName, dottedName, isCall, isMember, keyOf, unwrap } from "./syntax.ts";

/** Starts a path that begins at the file's own folder. No source can hold it. */
export const HERE = "\0";
const THIS_FILE = `${HERE}/<file>`;
const MAX_DEPTH = 8;

/** The value of a constant, by its name. */
export type Constants = (name: string) => t.Node | null | undefined;

/** As much of a string or path as the source spells, with `*` for each computed part. */
export function textOf(node: t.Node | null | undefined, constants: Constants, depth = 0): string {
  if (!node || depth > MAX_DEPTH) return "*";
  node = unwrap(node);
  const text = (part?: t.Node | null) => textOf(part, constants, depth + 1);
  switch (node.type) {
    case "StringLiteral":
      return node.value;
    case "TemplateLiteral": {
      const { expressions } = node;
      return concatenate(node.quasis.flatMap((quasi, at) => {
        const constant = quasi.value.cooked ?? "";
        return at < expressions.length ? [constant, text(expressions[at])] : [constant];
      }));
    }
    case "BinaryExpression":
      return node.operator === "+" ? concatenate(addends(node).map(text)) : "*";
    case "Identifier":
      if (node.name === "__dirname") return HERE;
      return node.name === "__filename" ? THIS_FILE : text(constants(node.name));
  }
  if (isCall(node)) return buildsPath(node) ? pathOf(node, node.arguments.map(text)) : "*";
  if (!isMember(node)) return "*";
  const name = dottedName(node);
  if (name === "import.meta.dirname" || name === "import.meta.dir") return HERE;
  if (name === "import.meta.url" || name === "import.meta.filename") return THIS_FILE;
  return keyOf(node) === "pathname" || keyOf(node) === "href" ? text(node.object) : "*";
}

/** The operands of `a + b + c`, in order. */
export function addends(node: t.Node): t.Node[] {
  const parts: t.Node[] = [];
  for (; node.type === "BinaryExpression" && node.operator === "+"; node = node.left) parts.push(node.right);
  return [node, ...parts.reverse()];
}

/** Whether a call only computes a path. */
export function buildsPath(call: Call): boolean {
  if (call.type === "NewExpression") return calledName(call) === "URL";
  return /^(?:(?:\w*[pP]ath\w*|posix|url)\.(?:posix\.)?)?(?:join|resolve|dirname|normalize|fileURLToPath|pathToFileURL|fromFileUrl)$|^process\.cwd$/
    .test(dottedName(call.callee).replace(/^(?:\w+\.)?default\./, "path.") || requiredPathCall(call));
}

/** `path.join` for `require("path").join`. */
function requiredPathCall(call: Call): string {
  const callee = unwrap(call.callee);
  return isMember(callee) && isCall(callee.object) && calledName(callee.object) === "require"
    ? `path.${keyOf(callee)}`
    : "";
}

function pathOf(call: Call, parts: string[]): string {
  switch (calledName(call)) {
    case "cwd":
      return ".";
    case "dirname":
      return join([parts[0] ?? "*", ".."]);
    case "URL":
      return parts[1]?.startsWith(HERE)
        ? join([parts[1], parts[1] === THIS_FILE ? ".." : ".", parts[0]])
        : parts[0] ?? "*";
    default:
      return join(parts.slice(Math.max(0, parts.findLastIndex((part) => part.startsWith(HERE)))));
  }
}

function join(parts: string[]): string {
  const text = parts.join("/");
  if (text.startsWith(HERE)) return `${HERE}/${joinPaths(text.slice(1))}`;
  // What follows an unknown folder's parent may be anywhere.
  return joinPaths(text.replace(/^\*(?:\/\.\.)+/, "*")) || ".";
}

function concatenate(parts: string[]): string {
  return parts.reduce((text, part) => part === "*" && text.endsWith("*") ? text : text + part, "");
}

/** A path that starts at `HERE`, as a relative specifier. Other text is left as it is. */
export function asSpecifier(text: string): string {
  return text.replace(/^(?:file:\/\/)?\0\/?/, "./").replaceAll(HERE, ".");
}
