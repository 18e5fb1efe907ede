import { ANY_ACCESSOR } from "../../../model/facts.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { argumentsOf } from "./call_syntax.ts";
import type { CodeReader } from "./code_reader.ts";
import { ATTRIBUTE_CALLS, IMPORTING_CALLS, REFLECTING_CALLS } from "./known_names.ts";
import { stringList, stringPattern, stringText } from "./strings.ts";

/** Code that copies keywords or a mapping onto an object, which may run any setter. */
export const SETS_ATTRIBUTES = "python:setattr";

/** The member of `inspect.Parameter` that holds an annotation. It stands for every way of reading one. */
export const ANNOTATION = "annotation";

/** Reads the first argument of `getattr`, `dir` and their kin, with the members that they reach. Says whether it did. */
export function readReflection(
  call: SyntaxNode,
  callee: string,
  after: readonly string[],
  reader: CodeReader,
): boolean {
  const [holder, key] = argumentsOf(call);
  const table = /^(items|values)$/.test(call.children[0].field("attribute")?.text ?? "") &&
    call.children[0].children[0];
  if (table && table.field("attribute")?.text === "__dict__" && reader.callsItemsOf(call)) {
    reader.readChain(table.children[0], ["*"]);
  }
  if (holder && REFLECTING_CALLS.test(callee)) {
    const isCalled = /ismethod|isfunction|isroutine|callable/.test(call.text) || reader.callsItemsOf(call);
    // `vars` of an instance holds its attributes, and none of its methods.
    const isInstance = callee === "vars" && reader.scope?.has(holder.text) && !/^(cls|klass|mod)/.test(holder.text);
    if (isInstance && !isCalled) return false;
    // Listing an unknown object reads its properties. Its methods are then called by name, or named by nobody.
    reader.readChain(holder, [!isCalled && reader.isUnknownObject(holder) ? ANY_ACCESSOR : "*"]);
    return true;
  }
  if (!key || !ATTRIBUTE_CALLS.test(callee) || key.type === "keyword_argument" || stringText(holder) !== undefined) {
    return false;
  }
  const member = oneStar(stringPattern(key, reader.valueOf));
  if (member === "*" && /^(set|del|has)attr$/.test(callee)) {
    // Setting or testing for a computed attribute runs at most a property, and mostly nothing.
    const isCopy = callee === "setattr" && reader.iterableOf(key)?.text.endsWith(".items()");
    if (isCopy) reader.references.signals.add(SETS_ATTRIBUTES);
    return false;
  }
  if (member !== "*" || !reader.isUnknownObject(holder)) reader.readChain(holder, [member]);
  else if (namesNoMethod(holder, key, reader)) reader.read(holder);
  else reader.readChain(holder, [after.length === 0 && !reader.mayCall(call) ? ANY_ACCESSOR : "*"]);
  return true;
}

/**
 * Whether a computed attribute cannot be a member that is not reached already: the object is a module, which is used
 * whole, or the name is a field's, or one of the strings of a literal, or `self` is of a class that was decorated.
 */
function namesNoMethod(holder: SyntaxNode, name: SyntaxNode, reader: CodeReader): boolean {
  if (IMPORTING_CALLS.test(reader.nameOf(holder.field("function")))) return true;
  if (/^(mod|module|package|pkg|self)$|_module$/.test(holder.text)) {
    return holder.text !== "self" || /^param\w*\.name$|^name$/.test(name.text);
  }
  // Parsed options are plain values, and `--dry-run` is spelled `dry_run` among them.
  if (
    /\.replace\(["']-["'], ["']_["']\)$/.test(name.text) && /\b(config|options|opts|args|namespace)$/.test(holder.text)
  ) return true;
  const source = reader.iterableOf(name.field("object") ?? name);
  // The name of a function that is at hand was spelled out to get it.
  if (name.field("attribute")?.text === "__name__" && /^(tuple|list)$/.test(source?.type ?? "")) return true;
  const isLiteral = name.type === "identifier" && source?.type !== "string" && stringList(source) !== undefined;
  return isLiteral || /\b_?fields\b|__(slots|attrs_attrs|dataclass_fields)__|_fields\(/.test(source?.text ?? "");
}

/** `globals()[name]` and `holder.__dict__[name]`. */
export function readLookup(table: SyntaxNode, key: SyntaxNode | undefined, reader: CodeReader): boolean {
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

/** A chain's segment may hold one `*`, and no dot. */
export function oneStar(pattern: string): string {
  return /^[\p{L}\p{N}_*]+$/u.test(pattern) ? pattern.replace(/\*.*\*/, "*") : "*";
}
