import { GUESS } from "../../opaque_facts.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { argumentsOf, keywordArgument, rootOf } from "./call_syntax.ts";
import type { CodeReader } from "./code_reader.ts";
import { CALLS_NO_METHOD, IMPORTING_CALLS, PATH_CALLS, SPAWNING_CALLS } from "./known_names.ts";
import { pathPattern } from "./path_expressions.ts";
import { readCommand } from "./read_command.ts";
import { readSnippet } from "./read_text.ts";
import { ANNOTATION, oneStar, readLookup, readReflection } from "./reflection.ts";
import { readRequest, routeSignals } from "./requests.ts";
import { stringPattern, stringText } from "./strings.ts";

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
  if (readReflection(node, name, after, reader)) return readRest(1);
  if (
    reader.file.imports.isImported(rootOf(callee.text)) && /^[\w.]+$/.test(callee.text) && !name.startsWith("(") &&
    !CALLS_NO_METHOD.test(name)
  ) {
    // A library may call any method of an object that it is given: `cross_validate(Model())` calls `fit`.
    for (const argument of args) {
      const made = reader.classOf(argument.type === "keyword_argument" ? argument.field("value")! : argument);
      if (made) references.handoffs.push({ value: `${made}.*`, to: { library: callee.text } });
    }
  }
  const mayListPackage = node.text.includes("__path__") && (!PATH_CALLS.test(name) || name.includes("dir"));
  for (const { text } of mayListPackage ? args : []) {
    // Whoever is given a package's folder may load all that is in it.
    const holder = text.length < 100 ? /^(?:\w+=)?(?:([\w.]+)\.)?__path__(?:\[0\])?$/.exec(text) : null;
    if (holder) reader.useModule(`${holder[1] ? reader.file.canonical(holder[1]) : ""}.*`, node.line);
  }
  if (/\.get_(type_hints|annotations)$/.test(name)) references.members.add(ANNOTATION);
  if (name === "type" && args.length === 3) {
    for (const base of args[1].namedChildren) reader.readChain(base, ["*"]);
  }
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

function readImport(call: SyntaxNode, argument: SyntaxNode | undefined, callee: string, reader: CodeReader): void {
  // The file's own name and package are relative imports by another spelling.
  const text = argument?.text ?? "";
  let name = stringPattern(argument?.field("value") ?? argument, reader.valueOf);
  if (/^(f["']\{)?__(name|package)__|%\s*\(?__(name|package)__/.test(text)) name = name.replace(/^\*/, "") || ".";
  else if (name.startsWith(".") || (name === "*" && callee.endsWith("import_module") && argumentsOf(call)[1])) {
    // Only a relative name needs a package.
    if (name === "*") name = ".*";
    const from = stringPattern(
      argumentsOf(call)[1]?.field("value") ?? argumentsOf(call)[1] ?? keywordArgument(call, "package"),
      reader.valueOf,
    );
    if (!from.includes("*")) name = from + name;
  }
  reader.useModule(name, call.line);
  if (callee.startsWith("runpy")) reader.useModule(`${GUESS}${name}.__main__`, call.line);
}

function wordOrAny(pattern: string): string {
  return pattern.includes("*") ? "*" : pattern;
}
