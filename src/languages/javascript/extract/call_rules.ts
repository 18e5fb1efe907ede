// What well-known calls do beyond calling: load modules, start programs, open files, look into objects.

import type * as t from "@babel/types";
import { remember } from "../../../model/collections.ts";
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
const LOCATORS =
  /^(?:require\.resolve|import\.meta\.resolve|jest\.(?:createMock|genMock)FromModule|proxyquire|rewire|esmock)$/;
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
  source = unwrap(source);
  if (source.type === "ConditionalExpression") {
    walker.visit(source.test);
    for (const branch of [source.consequent, source.alternate]) walker.use(loadModule(branch, walker));
    return undefined;
  }
  const specifier = asSpecifier(walker.textOf(source));
  if (stringOf(source) === undefined) walker.visit(source);
  if (specifier.includes("*")) return void references.loads.add(file.requestWhole(PATTERN + specifier, source));
  const { index, name } = file.request(specifier, source);
  if (stringOf(source) === undefined) file.imports[index].form = "variable";
  references.loads.add(index);
  return name;
}

/** A call, as a rule sees it. */
interface Site {
  readonly call: Call;
  readonly walker: ReferenceWalker;
  /** The callee as written, and its last name. */
  readonly dotted: string;
  readonly name: string;
  readonly first: t.Node | undefined;
  /** Carries out an import whose user may run anything in what it names. */
  runWhole(specifier: string): void;
}

/** Says whether it has fully accounted for the first argument. */
type Rule = (site: Site) => boolean | void;

/** Each rule, by the last names of the callees that it may apply to. */
const RULES: readonly (readonly [RegExp, Rule])[] = [
  [/^(?:mock|doMock|unstable_mockModule|requireMock|importMock|module)$/, mocks],
  [/^(?:resolve|(?:create|gen)MockFromModule|proxyquire|rewire|esmock)$/, locatesModule],
  [/^(?:glob|globEager|context|webpackContext)$/, importsMany],
  [/^(?:exec|execFile|spawn|fork|execa(?:Command|Node)?|Command|x)(?:Sync|Async)?$/, spawns],
  [/^(?:Shared)?Worker$/, ({ walker, first, runWhole }) => {
    if (first) runWhole(`${COMMAND}node ${asSpecifier(walker.textOf(first))}`);
  }],
  [/^(?:next|createServer|build|preview|dev|setup|createTest|loadNuxt)$/, ({ walker, dotted, name, runWhole }) => {
    const launched = LAUNCHERS.exec(`${walker.file.rootOf(dotted)?.specifier} ${name}`);
    if (launched) runWhole(COMMAND + launched.findLast(Boolean));
  }],
  [/^(?:join|resolve|dirname|normalize|URL|fileURLToPath|pathToFileURL|fromFileUrl)$/, ({ call, walker, dotted }) => {
    // A bare `resolve("done")` more often settles a promise.
    if (buildsPath(call)) walker.noteText(call, call.arguments.length > 1 || dotted.includes(".") ? "builds" : "maybe");
  }],
  [OPENERS, ({ walker, first, dotted }) => {
    if (first && !dotted.startsWith("import.meta")) walker.noteText(first, "opens");
  }],
  [
    KEY_READERS,
    ({ call, walker }) => call.arguments.forEach((argument) => noteKeys(argument, walker.references.members)),
  ],
  [/^(?:get|set|assign)$/, ({ call: { arguments: [first, second] }, walker, dotted }) => {
    // These run getters and setters by names that the source does not spell.
    const copies = dotted === "Object.assign" && second && first.type !== "ThisExpression" &&
      [first, second].every(({ type }) => type !== "ObjectExpression");
    if (copies || (dotted.startsWith("Reflect.") && stringOf(second) === undefined)) walker.references.members.add("*");
  }],
  [/^eval$/, ({ walker }) => walker.file.names.forEach((_, name) => walker.use(name))],
];
const rulesByName = new Map<string, Rule[]>();

/** Records what a call does by convention. Gives how many leading arguments it has fully accounted for. */
export function noteCall(call: Call, walker: ReferenceWalker): number {
  const name = calledName(call);
  const { file, references } = walker;
  PROTOCOLS.get(name)?.forEach((member) => references.members.add(member));
  const rules = remember(rulesByName, name, () => RULES.filter(([names]) => names.test(name)).map(([, rule]) => rule));
  if (rules.length === 0) return 0;
  const runWhole = (specifier: string) => void references.loads.add(file.requestWhole(specifier, call));
  const site = { call, walker, dotted: dottedName(call.callee), name, first: call.arguments[0], runWhole };
  return Number(rules.filter((rule) => rule(site)).length > 0);
}

function locatesModule({ walker, dotted, first, runWhole }: Site): void {
  const specifier = first && LOCATORS.test(dotted) ? asSpecifier(walker.textOf(first)) : "*";
  if (specifier !== "*") runWhole(specifier.includes("*") ? PATTERN + specifier : specifier);
}

function importsMany({ walker, dotted, first, runWhole }: Site): boolean {
  if (!first || !/^(?:import\.meta|require)\.\w+$/.test(dotted)) return false;
  if (!dotted.includes("glob")) runWhole(`${PATTERN}${walker.textOf(first)}/*`);
  else for (const glob of first.type === "ArrayExpression" ? first.elements : [first]) runWhole(GLOB + stringOf(glob));
  return true;
}

function spawns({ call, walker, dotted, name, runWhole }: Site): void {
  if (!startsProgram(dotted, walker)) return;
  const words = call.arguments.flatMap((argument) => commandWords(argument, walker));
  runWhole(COMMAND + (/^(?:fork|execaNode)/.test(name) ? ["node", ...words] : words).join(" "));
}

/** The importers of a mocked module still reach the names that they use in the real one, which only widens. */
function mocks({ call, walker, dotted, first, runWhole }: Site): boolean {
  const specifier = stringOf(first?.type === "ImportExpression" ? first.source : first);
  if (specifier === undefined || !/^(?:jest|vi|vitest|(?:\w+\.)?mock)\.\w+$/.test(dotted)) return false;
  runWhole(MOCK + specifier);
  const factory = call.arguments[1] as t.Node | undefined;
  const { index, name } = walker.file.request(specifier, call);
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
  return true;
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
