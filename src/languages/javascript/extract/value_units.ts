import type * as t from "@babel/types";
import { hashText } from "../../../model/hash.ts";
import { ReferenceSet } from "../../reference_set.ts";
import { readClass } from "./class_units.ts";
import { INTO_FRESH_OBJECT } from "./known_calls.ts";
import type { Draft } from "./file_scope.ts";
import { readFunction } from "./function_unit.ts";
import type { LoadCode } from "./load_code.ts";
import type { Receiver, ReferenceWalker } from "./reference_walker.ts";
import { dottedName, isCall, isClosure, keyOf, unwrap, WORD } from "./syntax.ts";

/** A value that the file gives a name to. */
export interface NamedValue {
  readonly name: string;
  readonly value: t.Node | null | undefined;
  /** The syntax that the unit covers, and the part of it that decides its behaviour. */
  readonly place: t.Node;
  readonly syntax: t.Node;
  readonly receiver?: Receiver;
}

/** Adds the units of a function, class, object or other value. */
export function readValue(named: NamedValue, walker: ReferenceWalker, load: LoadCode): void {
  const { name, place, syntax, receiver } = named;
  const { file } = walker;
  const value = named.value ? unwrap(named.value) : undefined;
  if (value?.type === "ClassExpression" || value?.type === "ClassDeclaration") {
    return readClass(value, name, place, walker, load);
  }
  const kind = file.names.get(name)?.kind;
  const hasher = file.hasher();
  hasher.code.text(kind ?? "");
  if (value && (isClosure(value) || value.type === "FunctionDeclaration" || value.type === "ObjectMethod")) {
    const draft = file.addUnit(name, "function", place);
    readFunction(value, draft, name, walker, receiver);
    // A variable may hold another function by the time that it is called.
    if (kind === "let" || (value as t.ObjectMethod).kind === "get") {
      delete draft.eager;
      delete draft.unit.keeps;
    }
    return file.seal(draft, hasher.add(syntax), value);
  }

  const draft = file.addUnit(name, "variable", place);
  const methods = value?.type === "ObjectExpression" ? readMethods(value, draft, walker) : new Set<t.Node>();
  walker.into(draft.references, undefined, () => {
    if (methods.size === 0) walker.visit(value);
    else for (const part of (value as t.ObjectExpression).properties) if (!methods.has(part)) walker.visit(part);
  });
  for (const method of methods) hasher.code.text(keyOf(method as t.ObjectMethod)!);
  if (value) {
    const reads = [...load.value(value, name)];
    // What it copies from a variable depends on which statements have run by then.
    if (reads.some((read) => /^(?:let|var)$/.test(file.names.get(read)?.kind ?? ""))) {
      hasher.code.int(load.effectsBeforeNow);
    }
    if (kind !== "let" && isPlainContainer(value)) markPlain(draft);
    if (kind === "const" && dottedName(value) === "Object.assign" && !file.names.has("Object")) {
      markPlain(draft);
      draft.unit.keeps = [...Array(INTO_FRESH_OBJECT).fill(null), []];
    }
  }
  file.seal(draft, hasher.add(syntax, methods), value);
}

/** Looking into it, or storing in it, runs nothing. */
export function markPlain(draft: Draft): void {
  draft.eager = { references: new ReferenceSet(), hash: hashText("plain") };
}

/** Makes a member of each function in an object, so that `api.get` need not reach `api.put`. */
function readMethods(object: t.ObjectExpression, holder: Draft, walker: ReferenceWalker): Set<t.Node> {
  const { file } = walker;
  const methods = new Set<t.Node>();
  for (const part of object.properties) {
    const key = part.type === "SpreadElement" ? undefined : keyOf(part);
    if (part.type === "SpreadElement" || key === undefined || !WORD.test(key) || key === "__proto__") continue;
    const value = part.type === "ObjectMethod" ? part : unwrap(part.value);
    const isCode = value.type === "ObjectMethod" || isClosure(value);
    const named = value.type === "Identifier" ? file.names.get(value.name) : undefined;
    if (!isCode && !named) continue;
    const draft = file.addUnit(key, isCode ? "method" : "variable", part, holder);
    const receiver = value.type === "ArrowFunctionExpression" ? undefined : { chain: holder.unit.name };
    walker.into(draft.references, receiver, () => isCode ? walker.visitFunction(value) : walker.visit(value));
    file.seal(draft, file.hasher().add(part), value);
    methods.add(part);
  }
  return methods;
}

function isPlainContainer(node: t.Node): boolean {
  if (node.type === "ArrayExpression") return true;
  if (node.type === "ObjectExpression") {
    return node.properties.every((part) =>
      part.type !== "SpreadElement" && (part.type === "ObjectProperty" || part.kind === "method") &&
      !/^(?:set|add|push|unshift|__proto__)$/.test(keyOf(part) ?? "") && !dottedName(part.key).startsWith("Symbol.")
    );
  }
  if (!isCall(node)) return false;
  const callee = dottedName(node.callee);
  if (callee === "Object.freeze" && node.arguments[0]) return isPlainContainer(unwrap(node.arguments[0]));
  return /^(?:Weak)?(?:Map|Set)$/.test(callee) ||
    (callee === "Object.create" && node.arguments[0]?.type === "NullLiteral");
}
