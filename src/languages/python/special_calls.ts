import { ANY_ACCESSOR } from "../../model/facts.ts";
import { GUESS } from "../opaque_facts.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { argumentsOf, keywordArgument } from "./call_syntax.ts";
import type { CodeReader } from "./code_reader.ts";
import { ATTRIBUTE_CALLS, IMPORTING_CALLS, PATH_CALLS, REFLECTING_CALLS, SPAWNING_CALLS } from "./known_names.ts";
import { pathPattern } from "./path_expressions.ts";
import { readCommand } from "./read_command.ts";
import { readSnippet } from "./read_text.ts";
import { readRequest, routeSignals } from "./requests.ts";
import { stringList, stringPattern, stringText } from "./strings.ts";

/** Code that copies keywords or a mapping onto an object, which may run any setter. */
export const SETS_ATTRIBUTES = "python:setattr";

/** The member of `inspect.Parameter` that holds an annotation. It stands for every way of reading one. */
export const ANNOTATION = "annotation";

/**
 * Reads a call or subscript that refers to code or files by name. `after` are the members used on its result. It says
 * whether it has read all of the node; if not, the caller reads it as any other.
 */
export function readSpecialCall(node: SyntaxNode, after: readonly string[], reader: CodeReader): boolean {
  if (node.type === "subscript") return readLookup(node.field("value")!, node.field("subscript"), reader);
  const callee = node.children[0];
  const name = reader.nameOf(callee);
  const args = argumentsOf(node);
  const { references } = reader;
  const pattern = (argument: SyntaxNode | undefined): string => stringPattern(argument, reader.valueOf);
  const readRest = (from: number): true => {
    for (const argument of args.slice(from)) reader.read(argument);
    for (const member of after) references.members.add(member.replace("()", ""));
    if (callee.type === "attribute" || reader.file.imports.isImported(callee.text)) reader.readChain(callee, []);
    return true;
  };

  if (reader.file.isTestCode && readRequest(node, reader)) return false;
  if (
    reader.addRoute && /^django\.(urls|conf\.urls)\.(path|re_path|url)$/.test(name) && args.length > 1 &&
    !args[1].text.startsWith("include(")
  ) {
    reader.addRoute(node, routeSignals(node, !name.endsWith(".path")));
    return true;
  }
  if ((name === "isinstance" || name === "issubclass") && args.length === 2) {
    reader.read(args[0]);
    reader.mention(args[1]);
    return true;
  }
  if (name.endsWith(".cast") && name.startsWith("typing")) return readRest(1);
  if (name === "logging.getLogger" && stringText(args[0]) !== undefined) return readRest(1);
  if (/(^|\.)(patch|monkeypatch\.(set|del)attr)$/.test(name) && /^\w+(\.\w+)+$/.test(stringText(args[0]) ?? "")) {
    // A patch needs its target to exist, and keeps it from running.
    const target = stringText(args[0])!;
    const local = `>${target.replaceAll(".", " ")}`;
    references.loads.add(
      reader.file.imports.add({ specifier: GUESS + target, line: node.line, private: true, bindings: [[local, ""]] }),
    );
    references.mentions.add(local);
    return readRest(1);
  }
  if (
    ATTRIBUTE_CALLS.test(name) && args.length >= 2 && args[1].type !== "keyword_argument" &&
    stringText(args[0]) === undefined
  ) {
    const member = oneStar(pattern(args[1]));
    // Setting or testing for a computed attribute runs at most a property, and mostly nothing.
    if (member === "*" && name === "setattr" && /\.items\(\)$/.test(reader.iterableOf(args[1])?.text ?? "")) {
      references.signals.add(SETS_ATTRIBUTES);
    }
    if (member === "*" && /^(set|del|has)attr$/.test(name)) return false;
    if (member === "*" && reader.isUnknownObject(args[0]) && namesNoMethod(args[0], args[1], reader)) {
      return readRest(0);
    }
    const isRead = member === "*" && after.length === 0 && !reader.mayCall(node);
    reader.readChain(args[0], [isRead && reader.isUnknownObject(args[0]) ? ANY_ACCESSOR : member]);
    return readRest(1);
  }
  if (REFLECTING_CALLS.test(name) && args.length > 0) {
    // `vars` of an instance holds its attributes, and none of its methods.
    if (name === "vars" && reader.scope?.has(args[0].text) && !/^(cls|klass|mod)/.test(args[0].text)) return false;
    // Listing an unknown object reads its properties. Its methods are then called by name, or named by nobody.
    reader.readChain(args[0], [
      !/ismethod|isfunction|isroutine|callable/.test(node.text) && reader.isUnknownObject(args[0]) ? ANY_ACCESSOR : "*",
    ]);
    return readRest(1);
  }
  for (
    const { text } of PATH_CALLS.test(name) && !name.includes("dir") || !node.text.includes("__path__") ? [] : args
  ) {
    // Whoever is given a package's folder may load all that is in it.
    const holder = text.length < 100 ? /^(?:\w+=)?(?:([\w.]+)\.)?__path__(?:\[0\])?$/.exec(text) : null;
    if (holder) reader.useModule(`${holder[1] ? reader.file.canonical(holder[1]) : ""}.*`, node.line);
  }
  if (/\.get_(type_hints|annotations)$/.test(name)) references.members.add(ANNOTATION);
  if (name === "type" && args.length === 3) { for (const base of args[1].namedChildren) reader.readChain(base, ["*"]); }
  if (callee.field("attribute")?.text === "get" && readLookup(callee.children[0], args[0], reader)) {
    args.slice(1).forEach((argument) => reader.read(argument));
    return true;
  }
  if (name === "globals" || (!reader.scope && (name === "locals" || name === "vars"))) references.uses.add("*");
  else if (name === "eval" || name === "exec") {
    const code = pattern(args[0]);
    if (code !== "*") readSnippet(code, node.line, references, reader.file.imports, true);
    // With a namespace of its own, computed code cannot name what this file holds.
    if (code.includes("*") && args.length === 1) references.uses.add("*");
    // A test that runs whole programs from elsewhere, such as a manual's examples, may import anything.
    if (code === "*" && name === "exec" && reader.isInTest) references.signals.add("python:shell");
  } else if (/^operator\.(methodcaller|attrgetter)$/.test(name)) references.members.add(oneStar(pattern(args[0])));
  else if (IMPORTING_CALLS.test(name)) readImport(node, args[0], name, reader);
  else if (/^(runpy\.run_path|importlib\.(util\.spec_from_file_location|machinery\.SourceFileLoader))$/.test(name)) {
    const path = args.at(name.startsWith("runpy") ? 0 : 1);
    const text = (path && pathPattern(path, reader)) ?? pattern(path);
    if (text.includes("*")) references.signals.add("python:script");
  } else if (SPAWNING_CALLS.test(name)) readCommand(args[0]?.field("value") ?? args[0], args.slice(1), reader);
  else if (name.endsWith(".call_command")) references.signals.add(`django:command:${wordOrAny(pattern(args[0]))}`);
  else if (/\.(getfixturevalue|usefixtures|lazy_fixture|lf|fixturenames\.(append|insert))$/.test(name)) {
    for (const argument of args) references.signals.add(`fixture:${wordOrAny(pattern(argument))}`);
  } else if (PATH_CALLS.test(name) && args.length > 0 && !/Path$|join$/.test(name)) {
    reader.addPath(pathPattern(args[0], reader) ?? pattern(args[0]));
  } else if (callee.field("attribute")?.text === "iterdir") {
    reader.addPath(pathPattern(callee.children[0], reader) ?? "*");
  } else if (/^(importlib(\.|_)resources\.\w+|pkgutil\.get_data|pkg_resources\.resource_\w+)$/.test(name)) {
    reader.addPath([pattern(args[0]).replaceAll(".", "/"), ...args.slice(1, 2).map(pattern)].join("/"));
    if (stringText(args[0]) !== undefined) return readRest(1);
  }
  return false;
}

/**
 * Whether a computed attribute cannot be a member that is not reached already: the object is a module, which is used
 * whole, or the name is a field's, or one of the strings of a literal, or `self` is of a class that was decorated.
 */
function namesNoMethod(holder: SyntaxNode, name: SyntaxNode, reader: CodeReader): boolean {
  if (/^(mod|module|package|pkg|self)$|_module$/.test(holder.text)) {
    return holder.text !== "self" || /^param\w*\.name$|^name$/.test(name.text);
  }
  const source = reader.iterableOf(name.field("object") ?? name);
  const isLiteral = name.type === "identifier" && source?.type !== "string" && stringList(source) !== undefined;
  return isLiteral || /\b_?fields\b|__(slots|attrs_attrs|dataclass_fields)__|_fields\(/.test(source?.text ?? "");
}

/** `globals()[name]` and `holder.__dict__[name]`. */
function readLookup(table: SyntaxNode, key: SyntaxNode | undefined, reader: CodeReader): boolean {
  const maker = table.type === "call" ? reader.nameOf(table.children[0]) : "";
  const holder = maker === "vars"
    ? argumentsOf(table)[0]
    : table.field("attribute")?.text === "__dict__"
    ? table.children[0]
    : undefined;
  if (reader.nameOf(table) === "sys.modules" && key?.text === "__name__") reader.references.uses.add("*");
  if (!holder && maker !== "globals") return false;
  const name = oneStar(stringPattern(key, reader.valueOf));
  if (holder) reader.readChain(holder, [name]);
  else reader.references.uses.add(name);
  reader.read(key);
  return true;
}

function readImport(call: SyntaxNode, argument: SyntaxNode | undefined, callee: string, reader: CodeReader): void {
  // The file's own name and package are relative imports by another spelling.
  const text = argument?.text ?? "";
  let name = stringPattern(argument?.field("value") ?? argument, reader.valueOf);
  if (/^(f["']\{)?__(name|package)__|%\s*\(?__(name|package)__/.test(text)) name = name.replace(/^\*/, "") || ".";
  else if (name.startsWith(".")) {
    const from = stringPattern(
      argumentsOf(call)[1]?.field("value") ?? argumentsOf(call)[1] ?? keywordArgument(call, "package"),
      reader.valueOf,
    );
    if (!from.includes("*")) name = from + name;
  }
  reader.useModule(name, call.line);
  if (callee.startsWith("runpy")) reader.useModule(`${GUESS}${name}.__main__`, call.line);
}

/** A chain's segment may hold one `*`, and no dot. */
function oneStar(pattern: string): string {
  return /^[\p{L}\p{N}_*]+$/u.test(pattern) ? pattern.replace(/\*.*\*/, "*") : "*";
}

function wordOrAny(pattern: string): string {
  return pattern.includes("*") ? "*" : pattern;
}
