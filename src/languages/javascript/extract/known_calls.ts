// Calls of the platform and of common packages that store what they are given, and run none of it.

import type * as t from "@babel/types";
import type { FileScope } from "./file_scope.ts";
import { calledName, dottedName, isCall, unwrap } from "./syntax.ts";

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
