import { HERE, memberPattern } from "../scripting/text_patterns.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import * as Known from "./conventions.ts";
import { sharedGroup, Signal } from "./conventions.ts";
import type { RubyWalker } from "./ruby_walker.ts";
import { argumentsOf, constantOf, optionsOf, textOf } from "./text_of.ts";

/** Follows a call that takes names for code. Says whether that has dealt with its arguments. */
export function followSpecialCall(call: SyntaxNode, name: string, walker: RubyWalker): boolean {
  const receiver = call.field("receiver");
  const { signals } = walker.sheet.references;
  if (
    /^(?:require|require_relative|require_dependency|load)$/.test(name) && (!receiver || receiver.text === "Kernel")
  ) {
    return followRequire(call, name, walker);
  }
  // These say where source is. Constants are followed to their files without them.
  if (
    /^(?:autoload|push_dir|collapse|add_filter|add_group|track_files)$/.test(name) ||
    (receiver && Known.LOAD_PATH.test(receiver.text))
  ) {
    return true;
  }
  if (!receiver && (Known.DEFINES_NAMES.has(name) || Known.VISIBILITIES.has(name))) {
    return argumentsOf(call).every(({ type }) => type === "simple_symbol");
  }
  if (name === "method" && /^:(?:require|load)/.test(argumentsOf(call)[0]?.text ?? "")) {
    requireListed(call, walker);
    return true;
  }
  // With arguments it is a query of Active Record's.
  if (name === "eager_load" && !call.field("arguments")) signals.add(Signal.loadsAny);
  if (name === "require" && receiver?.text === "Bundler") signals.add(Signal.requiresBundle);
  followReflection(call, name, walker);
  followFrameworks(call, name, walker);
  return followPaths(call, name, walker);
}

function followRequire(call: SyntaxNode, name: string, walker: RubyWalker): boolean {
  const { sheet } = walker;
  const [path] = argumentsOf(call);
  if (!path) return false;
  const written = textOf(path, walker);
  const isUnknown = /^[*/]*(?:\.rb)?$/.test(written);
  const text = name === "require_relative" && !written.startsWith(HERE) ? `${HERE}/${written}` : written;
  if (isUnknown && (walker.globs.length > 0 || name !== "require_relative")) requireListed(call, walker);
  else sheet.load(`require ${text}`, call.line);
  if (name === "load" && !text.endsWith(".rb")) sheet.path(text, true);
  walker.visitComputedParts(path);
  return true;
}

/** A computed path is one of those that the code has listed, or else any. */
function requireListed(call: SyntaxNode, { sheet, globs }: RubyWalker): void {
  if (globs.length === 0) sheet.references.signals.add(Signal.loadsAny);
  for (const glob of globs) {
    sheet.load(`require ${glob}`, call.line);
    // The files are loaded, and not read as data.
    sheet.forgetPath(glob);
  }
}

function followReflection(call: SyntaxNode, name: string, walker: RubyWalker): void {
  const { sheet, sheet: { references }, nesting } = walker;
  const receiver = call.field("receiver");
  const isOwn = nesting.length > 0 && (!receiver || /^self(?:\.class)?$/.test(receiver.text));
  const holder = isOwn ? `::${nesting[0]}` : constantOf(receiver);
  const first = call.field("arguments")?.namedChildren[0];
  if (Known.SENDS.has(name) && first) {
    // A symbol is followed as any other, and `try(&:name)` takes a block.
    if (first.type === "simple_symbol" || first.type === "block_argument") return;
    const pattern = memberPattern(textOf(first, walker));
    // In a block, `self` may be any object.
    if (pattern !== "*" || holder === undefined) return walker.method(pattern);
    references.uses.add(`${walker.root(holder, call.line)}.*`);
    if (isOwn) references.own.add("*");
  } else if (Known.LOOKS_UP_CONSTANT.has(name) || (name === "constants" && holder !== undefined)) {
    const text = name === "constants" ? "*" : textOf(first, walker);
    const isGlobal = holder === undefined || /^(?:::)?(?:Object|Kernel|Module)$/.test(holder);
    useConstants(isGlobal ? text : `${holder}::${text}`, call, walker);
    // The receiver may be a subclass, with constants of its own.
    if (!isGlobal && text !== "*") useConstants(`*::${text}`, call, walker);
    else if (isOwn) sheet.useWhole(`within-heirs ${nesting[0]}`, call.line);
  } else if (Known.CONSTANTIZES.has(name)) useConstants(textOf(receiver, walker), call, walker);
  else if (name === "subclasses" || name === "descendants") {
    if (holder === undefined) references.subclassesOf.add("*");
    else sheet.useWhole(`heirs ${holder}`, call.line);
  } else if (name === "each_object") references.subclassesOf.add("*");
  else if (Known.MIXES_IN.has(name) && constantOf(first) && receiver && (name === "prepend" || constantOf(receiver))) {
    // The class that gains it may be a gem's, whose code then calls its methods.
    references.uses.add(`${walker.root(constantOf(first)!, call.line)}.*`);
  } else if (/^(?:(?:class|module|instance)_)?eval$/.test(name) && first) followCodeInText(call, first, walker);
}

function useConstants(pattern: string, call: SyntaxNode, walker: RubyWalker): void {
  if (/^[\w:*]+$/.test(pattern) && /\w/.test(pattern)) walker.sheet.useWhole(walker.specifierOf(pattern), call.line);
  else walker.sheet.references.signals.add(Signal.computesConstant);
}

/** Code in a string is not parsed, and may use whatever its words name. */
function followCodeInText(call: SyntaxNode, code: SyntaxNode, walker: RubyWalker): void {
  let text = code.text;
  if (code.type === "heredoc_beginning") {
    const rest = call.source.text.slice(code.end);
    const end = rest.search(new RegExp(`^\\s*${/\w+/.exec(text)?.[0]}$`, "m"));
    text = rest.slice(0, end < 0 ? undefined : end);
  }
  for (const [word] of text.replace(/#\{[^{}]*\}/g, "*").matchAll(/\.\*(?![\w*])|[\w*]+(?:::[\w*]+)*[?!]?/g)) {
    if (word === ".*") walker.method("*");
    else walker.text(word, call.line);
  }
}

/** Says whether the call builds a path, whose pieces mean nothing alone. */
function followPaths(call: SyntaxNode, name: string, walker: RubyWalker): boolean {
  const receiver = call.field("receiver")?.text ?? "";
  const first = call.field("arguments")?.namedChildren[0];
  if (!first) return false;
  if (/^(?:join|expand_path)$/.test(name) && (receiver === "File" || receiver.endsWith(".root"))) {
    const text = textOf(call, walker);
    walker.text(text, call.line);
    walker.sheet.path(text, true);
    walker.visitComputedParts(call.field("arguments")!);
    return true;
  }
  if (name === "glob") walker.glob(first);
  else if (/^(?:File|Dir|IO|Pathname)$/.test(receiver) || /^(?:load_file|file_fixture)$/.test(name)) {
    walker.sheet.path(textOf(first, walker), true);
  }
  return false;
}

function followFrameworks(call: SyntaxNode, name: string, walker: RubyWalker): void {
  const { sheet, sheet: { references } } = walker;
  const hasReceiver = call.field("receiver") !== undefined;
  const first = call.field("arguments")?.namedChildren[0];
  const useInflected = (word: string): void => sheet.useWhole(`inflected ${word}`, call.line);
  if (/^(?:decorate|policy|policy_scope|authorize!?|allowed_to\?)$/.test(name)) {
    useConstants(name === "decorate" ? "*Decorator" : "*Policy", call, walker);
  } else if (name === "render" || name === "render_to_string") followRender(call, first, walker);
  if (!first || hasReceiver) return;
  const text = textOf(first, walker);
  if (Known.REQUESTS.has(name) && isRequest(call, walker)) references.signals.add(Signal.requests);
  else if (Known.USES_SHARED.has(name)) references.signals.add(sharedGroup(text.includes("*") ? "*" : text));
  else if (name === "its") {
    for (const part of text.split(".")) walker.method(memberPattern(part));
  } else if (/^(?:have|having|an_object_having)_attributes$/.test(name)) {
    for (const key of optionsOf(call).keys()) walker.method(key);
    if (first.type !== "pair") walker.method("*");
  } else if (name === "validates") {
    for (const key of optionsOf(call).keys()) useInflected(`${key}_validator`);
  } else if (Known.ASSOCIATIONS.has(name) || name === "association") {
    const options = optionsOf(call);
    if (options.has("polymorphic") || text.includes("*")) references.signals.add(Signal.anyModel);
    if (!options.has("class_name")) useInflected(name === "helper" ? `${text}_helper` : text);
    if (options.has("source")) useInflected(textOf(options.get("source"), walker));
  }
}

function isRequest(call: SyntaxNode, walker: RubyWalker): boolean {
  const isRoute = call.field("block") || argumentsOf(call)[0].type === "pair" || optionsOf(call).has("to");
  return !isRoute && !walker.sendsNoRequests;
}

function followRender(call: SyntaxNode, first: SyntaxNode | undefined, walker: RubyWalker): void {
  const options = optionsOf(call);
  if (["json", "plain", "xml", "body", "html"].some((key) => options.has(key))) return;
  const view = first?.type === "pair"
    ? options.get("partial") ?? options.get("template") ?? options.get("action")
    : first;
  // A component is named by its class.
  if (view?.type === "call" && /Component$/.test(constantOf(view.field("receiver")) ?? "")) return;
  const text = textOf(view, walker);
  if (text.includes("*")) walker.sheet.references.signals.add(Signal.renders);
  else walker.sheet.load(`view ${text}`, call.line);
}
