// Calls of the platform and of common packages that store what they are given, and run none of it.

import type * as t from "@babel/types";
import type { FileScope } from "./file_scope.ts";
import type { ReferenceWalker } from "./reference_walker.ts";
import { type Call, calledName, dottedName, isCall, isClosure, unwrap } from "./syntax.ts";
import { HERE } from "./text_of.ts";

/** Built-in calls whose result holds their arguments, which they do not run. */
export const BUILT_IN_WRAPPERS = /^(?:Object\.(?:freeze|seal|create)|Symbol(?:\.for)?|(?:Weak)?(?:Map|Set)|Proxy)$/;
/** What `Object.assign` is usually called when it is given a name of its own. */
export const COPIERS = /^_?(?:extend|assign|objectAssign|merge)$/;
/**
 * Not a real parameter's position: what `keeps` has here holds for all arguments of a call whose first is a fresh
 * object. Only another name for `Object.assign` has it, since copying into such an object is mere storing.
 */
export const INTO_FRESH_OBJECT = 32;
/** The methods with which a plain container is given a value. */
export const STORES = /^(?:set|add|push|unshift)$/;
/** By package, the functions whose result holds their arguments. */
const WRAPPERS: readonly (readonly [specifier: RegExp, name: RegExp])[] = [
  [/^(?:react|preact(?:\/compat)?)$/, /^(?:memo|forwardRef|lazy|createContext)$/],
  [/^vue$/, /^(?:defineComponent|defineAsyncComponent|computed)$/],
  [/^pinia$/, /^defineStore$/],
  [/^mobx-react(?:-lite)?$/, /^observer$/],
  [/^(?:lodash(?:-es)?|underscore)$/, /^(?:memoize|debounce|throttle|once|curry)$/],
  [/^(?:node:)?util$/, /^(?:promisify|callbackify|deprecate)$/],
];
const ROUTER_PACKAGES = /^(?:express|koa|@koa\/router|koa-router|fastify|hono|polka|connect|restify)$/;
const ROUTE_METHODS = /^(?:get|post|put|patch|delete|head|options|all|use|param)$/;

/** `memo(Component)`, `defineComponent({...})` and the like. */
export function isPackageWrapper(node: t.Node | null | undefined, file: FileScope): boolean {
  const call = node && unwrap(node);
  if (!call || !isCall(call)) return false;
  const specifier = file.rootOf(dottedName(call.callee))?.specifier ?? "";
  return WRAPPERS.some(([from, name]) => from.test(specifier) && name.test(calledName(call)));
}

/** Whether calling `method` on a top-level variable adds a handler to a web framework's router. */
export function addsRoute(variable: string, method: string, file: FileScope): boolean {
  const made = file.names.get(variable)?.value;
  if (!made || !isCall(made) || !ROUTE_METHODS.test(method)) return false;
  return ROUTER_PACKAGES.test(file.rootOf(dottedName(made.callee))?.specifier ?? "");
}

/** An object that nothing else can refer to yet. */
export function isFresh(node: t.Node): boolean {
  if (node.type === "ObjectExpression") return !node.properties.some((part) => "kind" in part && part.kind === "set");
  if (isCall(node)) return dottedName(node.callee) === "Object.create" && node.arguments[0]?.type === "NullLiteral";
  return node.type === "FunctionDeclaration" || isClosure(node);
}

/** Whether a path is built by the platform from constants alone, which cannot fail. */
export function isSpelledPath(node: Call, walker: ReferenceWalker): boolean {
  const origin = walker.file.rootOf(dottedName(node.callee));
  return (!origin || /^(?:node:)?(?:path|url)/.test(origin.specifier ?? "")) && walker.textOf(node).startsWith(HERE) &&
    !walker.textOf(node).includes("*");
}
