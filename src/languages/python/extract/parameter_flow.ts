import { append } from "../../../model/collections.ts";
import type { Destination } from "../../../model/facts.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import {
  argumentsOf,
  calleeOf,
  dottedName,
  parameterNames,
  positionalCount,
  rootOf,
  undecorated,
} from "./call_syntax.ts";
import type { FileContext } from "./file_context.ts";
import { wrappersOf } from "./inner_functions.ts";
import { DESCRIPTIVE, INERT_CALLS, LOOKING_CALLS, READING_METHODS, STORING_METHODS } from "./known_names.ts";
import { LocalScope } from "./local_scope.ts";

/** A set of parameters, as bits by position. */
type Taint = number;

/** Calls whose result holds nothing of their arguments. */
const CLEAN_RESULTS =
  /^(isinstance|issubclass|hasattr|callable|id|len|str|repr|bool|inspect\.(?!unwrap|getmembers).*)$/;

/**
 * Follows each positional parameter of a function through its body, without regard to order, to see where it is put.
 * Whatever is not understood counts as running it. With `isMethod`, the first parameter is left out.
 */
export function parameterFlow(
  definition: SyntaxNode,
  file: FileContext,
  options: {
    isMethod?: boolean;
    isConstructor?: boolean;
    /** Only the class itself is followed, and not what is read from it. */
    isHook?: boolean;
    outer?: LocalScope;
    methods?: ReadonlyMap<string, SyntaxNode>;
  } = {},
): (Destination[] | null)[] {
  const names = parameterNames(definition).slice(0, Math.min(positionalCount(definition), 8));
  const self = options.isMethod ? names.shift() : undefined;
  const places: (Map<string, Destination> | null)[] = names.map(() => new Map());
  const taints = new Map<string, Taint>(names.map((name, index) => [name, 1 << index]));
  const parameters = new Set(parameterNames(definition));
  const wrappers = wrappersOf(definition, file);
  const inners = new Map<string, SyntaxNode[]>();
  /** The attributes in which a constructor has put a parameter. */
  const holders = new Set<string>();
  let scope = new LocalScope(definition, options.outer);
  let isGrowing = true;

  const send = (taint: Taint, to: Destination | null): void =>
    places.forEach((known, index) => {
      if (!(taint & 1 << index) || !known) return;
      if (to) known.set(JSON.stringify(to), to);
      else places[index] = null;
    });
  const taintName = (name: string, taint: Taint): void => {
    const old = taints.get(name) ?? 0;
    isGrowing ||= (old | taint) !== old;
    taints.set(name, old | taint);
  };
  const fileName = (node: SyntaxNode): string | undefined => {
    const name = dottedName(node);
    return name !== undefined && !scope.has(rootOf(name)) ? name : undefined;
  };
  /** Whether a name is a local that this call made, so that what it holds leaves only with it. */
  const isFresh = (name: string): boolean =>
    scope.has(name) && !options.outer?.has(name) &&
    (!parameters.has(name) || (name === self && !!options.isConstructor));

  const store = (target: SyntaxNode, taint: Taint, isStandIn = false): void => {
    if (taint === 0) return;
    if (target.type === "identifier") {
      return scope.has(target.text) ? taintName(target.text, taint) : send(taint, { variable: target.text });
    }
    if (target.type === "subscript") {
      const table = fileName(target.field("value")!);
      const isByName = table !== undefined && isStandIn && isOwnName(target.field("subscript")!, definition);
      return isByName ? send(taint, { variable: table, byName: true }) : storeIn(target.field("value")!, taint);
    }
    if (target.type !== "attribute") return target.namedChildren.forEach((part) => store(part, taint));
    const [holder, member] = [target.children[0], target.children.at(-1)!.text];
    if (holder.type === "identifier" && (isFresh(holder.text) || (taints.get(holder.text) ?? 0) & taint)) {
      if (!DESCRIPTIVE.test(member)) holders.add(member);
      taintName(holder.text, taint);
    } else send(taint, fileName(holder) === undefined ? { member } : null);
  };
  const storeIn = (container: SyntaxNode, taint: Taint): void => {
    if (container.type === "subscript") return storeIn(container.field("value")!, taint);
    if (container.type === "call" && container.children[0].field("attribute")?.text === "setdefault") {
      return storeIn(container.children[0].children[0], taint);
    }
    if (container.type === "attribute") {
      // Unless this call made the container, it may be the class's own.
      const isMade = new RegExp(`${RegExp.escape(container.text)}(: .*)? = [[{]`).test(definition.text);
      if (!isMade && container.children[0].text === self) send(taint, { member: container.children.at(-1)!.text });
      return fileName(container) === undefined
        ? store(container, taint)
        : send(taint, { variable: fileName(container)! });
    }
    if (container.type !== "identifier") return send(taint, null);
    if (!scope.has(container.text)) return send(taint, { variable: container.text });
    // A local may be another name for a container that others can see.
    const isLiteral = /^(dictionary|list|set)$/.test(scope.valueOf(container.text)?.type ?? "");
    return isLiteral ? taintName(container.text, taint) : send(taint, null);
  };

  const call = (callee: SyntaxNode, args: readonly SyntaxNode[], given: readonly Taint[]): Taint => {
    const all = given.reduce((sum, taint) => sum | taint, 0);
    const name = fileName(calleeOf(callee));
    const canonical = name === undefined ? "" : file.canonical(name);
    const method = callee.type === "attribute" ? callee.children.at(-1)!.text : "";
    if (canonical === "setattr" && args.length === 3) {
      const isOwn = args[0].type === "identifier" && (isFresh(args[0].text) || (given[0] & given[2]) === given[2]);
      if (isOwn) taintName(args[0].text, given[2]);
      else send(given[2], null);
      return 0;
    }
    if (INERT_CALLS.test(canonical) || LOOKING_CALLS.test(canonical)) {
      return CLEAN_RESULTS.test(canonical) ? 0 : all | (callee.type === "call" ? visit(callee) : 0);
    }
    if (READING_METHODS.test(method) && all === 0 && callee.children[0].type !== "identifier") {
      return visit(callee.children[0]);
    }
    if (inners.has(callee.text)) {
      // Its body is followed as part of this one.
      for (const parameter of inners.get(callee.text)!.flatMap(parameterNames)) taintName(parameter, all);
      return all | visit(callee);
    }
    if (options.isHook && callee.type === "attribute") send(visit(callee.children[0]), null);
    if (STORING_METHODS.test(method)) {
      if (all !== 0) storeIn(callee.children[0], all);
      return all;
    }
    if (options.isConstructor && callee.type === "attribute" && callee.children[0].text === self) {
      // A method of the new object can run a parameter only through an attribute that holds it.
      send(all | (readsAny(method, holders, options.methods) ? taints.get(self!) ?? 0 : 0), null);
      return 0;
    }
    const inner = callee.type === "call" && name !== undefined ? visit(callee) : 0;
    if (name === undefined) send(visit(callee), null);
    given.forEach((taint, position) => {
      const isPositional = args.slice(0, position + 1).every(({ type }) =>
        type !== "keyword_argument" && !type.endsWith("splat")
      );
      const to = name === undefined || !isPositional
        ? null
        : callee.type === "call"
        ? position === 0 ? { resultOf: name } : null
        : { callee: name, position };
      send(taint, to);
    });
    return all | inner;
  };

  const visit = (node: SyntaxNode | undefined): Taint => {
    if (!node?.isNamed) return 0;
    switch (node.type) {
      case "identifier":
        return taints.get(node.text) ?? 0;
      case "attribute": {
        const [taint, member] = [visit(node.children[0]), node.children.at(-1)!.text];
        const isOwn = node.children[0].type === "identifier" && isFresh(node.children[0].text) && holders.size > 0;
        return options.isHook || DESCRIPTIVE.test(member) || (isOwn && !holders.has(member) && member !== "__dict__")
          ? 0
          : taint;
      }
      case "keyword_argument":
        return visit(node.field("value"));
      case "call": {
        const args = argumentsOf(node);
        return call(node.children[0], args, args.map(visit));
      }
      case "assignment":
      case "augmented_assignment":
      case "named_expression":
      case "for_in_clause":
      case "for_statement": {
        const taint = visit(node.field("right") ?? node.field("value"));
        const target = node.field("left") ?? node.field("name")!;
        if (node.type === "for_in_clause") {
          target.walk(({ type, text }) => void (type === "identifier" && taintName(text, taint)));
        } else store(target, taint, !!options.isConstructor && node.field("right")?.text === "self");
        for (const part of [node.field("body"), node.field("alternative")]) visit(part);
        return taint;
      }
      case "with_item":
      case "await":
        send(node.children.reduce((sum, child) => sum | visit(child), 0), null);
        return 0;
      case "decorated_definition":
      case "function_definition":
      case "class_definition":
      case "lambda":
        return closure(node);
    }
    const taint = node.children.reduce((sum, child) => sum | visit(child), 0);
    return /string|comparison|not_operator|statement|block/.test(node.type) ? 0 : taint;
  };

  /** A closure holds all that it names. Unless it is a wrapper, its body may also run now. */
  const closure = (node: SyntaxNode): Taint => {
    const [inner, decorators] = undecorated(node);
    let taint = 0;
    inner.walk(({ type, text }) => void (type === "identifier" && (taint |= taints.get(text) ?? 0)));
    // A stand-in takes any arguments. If it is called here after all, that shows as a call of its name.
    const isStandIn = wrappers.has(inner) ||
      (inner.type === "function_definition" && inner.field("parameters")!.text.includes("*"));
    if (!isStandIn) {
      if (inner.type === "function_definition") append(inners, inner.field("name")!.text, inner);
      const outer = scope;
      if (inner.type !== "class_definition") scope = new LocalScope(inner, outer);
      visit(inner.field("body"));
      scope = outer;
    }
    for (const decorator of decorators) taint |= call(decorator, [inner], [taint]);
    const name = inner.field("name");
    if (name) taintName(name.text, taint);
    return taint;
  };

  for (let pass = 0; isGrowing && places.some((known) => known); pass++) {
    if (pass === 5) return names.map(() => null);
    isGrowing = false;
    visit(definition.field("body"));
  }
  return places.map((known) => known && [...known.values()]);
}

/** Whether a key is the decorated function's own name, unless the decorator is given another. */
function isOwnName(key: SyntaxNode, definition: SyntaxNode): boolean {
  return key.text.endsWith(".__name__") ||
    (key.type === "identifier" && new RegExp(`\\b${key.text} = \\w+\\.__name__\\n`).test(definition.text));
}

/** Whether a method, or one that it calls on `self`, may read one of these attributes. An unknown one may. */
function readsAny(
  method: string,
  attributes: ReadonlySet<string>,
  methods: ReadonlyMap<string, SyntaxNode> | undefined,
): boolean {
  if (!methods?.has(method)) return true;
  const reached = new Set([method]);
  for (const name of reached) {
    if (attributes.has(name)) return true;
    const text = methods.get(name)?.field("body")?.text ?? "";
    if (/\bself\b(?!\.)/.test(text)) return true;
    for (const [, member] of text.matchAll(/\bself\.(\w+)/g)) reached.add(member);
  }
  return false;
}
