// What well-known calls do beyond calling: load modules, start programs, open files, look into objects.

import type * as t from "@babel/types";
import type { Chain } from "../../../model/facts.ts";
import { COMMAND, GLOB, MOCK, PATTERN } from "../specifiers.ts";
import type { ReferenceWalker } from "./reference_walker.ts";
import {
  type Call,
  calledName,
  dottedName,
  eachChild,
  isCall,
  isClosure,
  isMember,
  keyOf,
  stringOf,
  unwrap,
} from "./syntax.ts";
import { asSpecifier, buildsPath } from "./text_of.ts";

const LOADERS = /^(?:_{0,2}require|module\.require|(?:jest|vi|vitest)\.(?:require|import)Actual)$/;
const MOCKERS = /^(?:jest|vi|vitest|mock)\.(?:mock|doMock|unstable_mockModule|requireMock|importMock|module)$/;
const LOCATORS =
  /^(?:require\.resolve|import\.meta\.resolve|jest\.(?:createMock|genMock)FromModule|proxyquire|rewire|esmock)$/;
const SPAWNERS = /^(?:exec|execFile|spawn|fork|execa(?:Command|Node)?|execaCommand|Command|x)(?:Sync|Async)?$/;
const OPENERS =
  /^(?:read(?:File|TextFile|[dD]ir|J[sS][oO][nN])|createReadStream|open(?:dir)?|cp|copy(?:File)?|glob(?:by)?|fg|walk|exists|stat|static|toMatchFileSnapshot)(?:Sync)?$/;
const KEY_READERS =
  /^(?:toMatchObject|objectContaining|toEqual|toStrictEqual|deepEqual|deepStrictEqual|partialDeepStrictEqual|assertObjectMatch|include|like|match|assign)$/;

/** A module and a function of it that start a whole application in this process, with the name of its tool. */
const LAUNCHERS =
  /^(?:(next) \w+|(vite|astro) (?:createServer|build|preview|dev)|@?(nuxt)\S* (?:setup|createTest|loadNuxt))$/;

const STREAM_HOOKS = ["start", "pull", "cancel", "write", "close", "abort", "transform", "flush"];
const EMITTER_HOOKS = ["write", "end", "on", "once", "emit", "pipe", "read", "destroy", "removeListener"];

/** The members that the platform calls on what it is handed. */
const PROTOCOLS = new Map<string, readonly string[]>([
  ["Proxy", [
    ...["get", "set", "has", "deleteProperty", "ownKeys", "apply", "construct", "defineProperty"],
    ...["getOwnPropertyDescriptor", "getPrototypeOf", "setPrototypeOf", "isExtensible", "preventExtensions"],
  ]],
  ["ReadableStream", STREAM_HOOKS],
  ["WritableStream", STREAM_HOOKS],
  ["TransformStream", STREAM_HOOKS],
  ["pipe", EMITTER_HOOKS],
  ["pipeline", EMITTER_HOOKS],
  ["pipeThrough", ["readable", "writable"]],
  ...[
    "getOwnPropertyNames",
    "getOwnPropertyDescriptors",
    "ownKeys",
    "Function",
    "eval",
    "runInNewContext",
    "runInContext",
  ]
    .map((name) => [name, ["*"]] as const),
]);

/** The specifier of `require("x")`, `await import("x")` and the like, whose value is a module. */
export function requestedModule(node: t.Node): t.Node | undefined {
  node = unwrap(node);
  if (node.type === "AwaitExpression") {
    const awaited = unwrap(node.argument);
    return awaited.type === "ImportExpression" ? awaited.source : requestedModule(awaited);
  }
  if (node.type !== "CallExpression" || node.arguments.length !== 1) return undefined;
  const { callee } = node;
  const loads = isCall(callee) ? calledName(callee) === "createRequire" : LOADERS.test(dottedName(callee));
  return loads ? node.arguments[0] : undefined;
}

/** Whether an expression is the real module behind the mock of `specifier`. */
export function isActualModule(node: t.Node, specifier: string | undefined): boolean {
  return specifier !== undefined && stringOf(requestedModule(node)) === specifier;
}

/** Carries out an import. Gives the name of the module where the specifier is constant. */
export function loadModule(source: t.Node, walker: ReferenceWalker): Chain | undefined {
  const { file, references } = walker;
  const line = source.loc!.start.line;
  source = unwrap(source);
  if (source.type === "ConditionalExpression") {
    walker.visit(source.test);
    for (const branch of [source.consequent, source.alternate]) walker.use(loadModule(branch, walker));
    return undefined;
  }
  const specifier = asSpecifier(walker.textOf(source));
  if (stringOf(source) === undefined) walker.visit(source);
  if (specifier.includes("*")) return void references.loads.add(file.requestWhole(PATTERN + specifier, line));
  const { index, name } = file.request(specifier, line);
  references.loads.add(index);
  return name;
}

/** Records what a call does by convention. Gives how many leading arguments it has fully accounted for. */
export function noteCall(call: Call, walker: ReferenceWalker): number {
  const name = calledName(call);
  const dotted = dottedName(call.callee);
  const first = call.arguments[0] as t.Node | undefined;
  const { file, references } = walker;
  const runWhole = (specifier: string) => references.loads.add(file.requestWhole(specifier, call.loc!.start.line));
  for (const member of PROTOCOLS.get(name) ?? []) references.members.add(member);
  if (dotted === "eval") { for (const top of file.names.keys()) references.uses.add(top); }
  const launched = LAUNCHERS.exec(`${file.rootOf(dotted)?.specifier} ${name}`);
  if (launched) runWhole(COMMAND + launched.findLast(Boolean));
  if (!first) return 0;

  if (MOCKERS.test(dotted)) {
    const specifier = stringOf(first.type === "ImportExpression" ? first.source : first);
    if (specifier === undefined) return 0;
    runWhole(MOCK + specifier);
    return noteMock(specifier, call, walker);
  }
  if (LOCATORS.test(dotted)) {
    const specifier = asSpecifier(walker.textOf(first));
    if (specifier !== "*") runWhole(specifier.includes("*") ? PATTERN + specifier : specifier);
  } else if (dotted.startsWith("import.meta.glob")) {
    for (const pattern of first.type === "ArrayExpression" ? first.elements : [first]) {
      runWhole(GLOB + stringOf(pattern));
    }
    return 1;
  } else if (dotted === "require.context" || dotted === "import.meta.webpackContext") {
    runWhole(`${PATTERN}${walker.textOf(first)}/*`);
    return 1;
  } else if (SPAWNERS.test(name) && startsProgram(dotted, walker)) {
    const words = call.arguments.flatMap((argument) => commandWords(argument, walker));
    runWhole(COMMAND + (/^(?:fork|execaNode)/.test(name) ? ["node", ...words] : words).join(" "));
  } else if (/^(?:Shared)?Worker$/.test(name) && call.type === "NewExpression") {
    runWhole(`${COMMAND}node ${asSpecifier(walker.textOf(first))}`);
  } else if (buildsPath(call)) {
    // A bare `resolve("done")` more often settles a promise.
    walker.noteText(call, call.arguments.length > 1 || dotted.includes(".") ? "builds" : "maybe");
  } else if (OPENERS.test(name)) walker.noteText(first, "opens");
  else if (KEY_READERS.test(name)) { for (const argument of call.arguments) noteKeys(argument, references.members); }
  else if (dotted === "Reflect.get" && stringOf(call.arguments[1]) === undefined) references.members.add("*");
  return 0;
}

/** The importers of a mocked module still reach the names that they use in the real one, which only widens. */
function noteMock(specifier: string, call: Call, walker: ReferenceWalker): number {
  const factory = call.arguments[1] as t.Node | undefined;
  const { index, name } = walker.file.request(specifier, call.loc!.start.line);
  walker.mocked = specifier;
  const takesOriginal = !!factory && isClosure(factory) && factory.params.length > 0;
  // With no factory the real module is loaded to be copied.
  if (!factory || !isClosure(factory) || takesOriginal) walker.references.loads.add(index);
  const useKeys = (node: t.Node) => {
    const key = isMember(node) || node.type === "ObjectProperty" ? keyOf(node) ?? "*" : undefined;
    if (key !== undefined) walker.use(`${name}.${key}`);
    eachChild(node, useKeys);
  };
  if (takesOriginal) useKeys(factory);
  return 1;
}

/** `pattern.exec(text)` and `database.exec(sql)` start nothing. */
function startsProgram(callee: string, walker: ReferenceWalker): boolean {
  const [root, member] = callee.split(".");
  const specifier = walker.file.names.get(root)?.specifier ?? "";
  if (/child_process|execa|spawn|tinyexec|shelljs|^zx|cluster/.test(specifier)) return true;
  if (member === undefined) return root !== "" && root !== "x" && root !== "Command";
  return /^(?:Deno|Bun|cp|child_?process)$/i.test(root);
}

function commandWords(argument: t.Node | null, walker: ReferenceWalker): string[] {
  if (!argument || argument.type.includes("Function")) return [];
  if (argument.type === "ArrayExpression") return argument.elements.flatMap((item) => commandWords(item, walker));
  if (argument.type === "ObjectExpression") {
    return argument.properties.flatMap((part) => {
      if (part.type !== "ObjectProperty") return [];
      if (keyOf(part) === "cwd") return [`--cwd=${asSpecifier(walker.textOf(part.value))}`];
      return keyOf(part) === "args" || keyOf(part) === "cmd" ? commandWords(part.value, walker) : [];
    });
  }
  const name = dottedName(isCall(argument) ? argument.callee : argument);
  return [name.endsWith(".execPath") ? "node" : asSpecifier(walker.textOf(argument))];
}

/** A matcher reads, and `Object.assign` writes, each key of a literal on the other object. */
function noteKeys(node: t.Node, members: Set<string>): void {
  if (node.type === "ObjectProperty") {
    const key = keyOf(node);
    if (key !== undefined) members.add(key);
    noteKeys(node.value, members);
  } else if (node.type === "ObjectExpression" || node.type === "ArrayExpression") {
    eachChild(node, (child) => noteKeys(child, members));
  }
}
