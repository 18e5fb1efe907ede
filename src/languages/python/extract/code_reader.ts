import { joinPaths } from "../../../model/paths.ts";
import { STANDARD_LIBRARY } from "../standard_library.ts";
import { GUESS } from "../../opaque_facts.ts";
import type { ReferenceSet } from "../../reference_set.ts";
import type { SyntaxNode } from "../../syntax/syntax_node.ts";
import { addChain, addMembers, bare, isReflective, unmangled } from "./add_chain.ts";
import { dottedName, isClassName, parameterNames, rootOf } from "./call_syntax.ts";
import type { FileContext } from "./file_context.ts";
import { isImport } from "./import_table.ts";
import { STORING_METHODS } from "./known_names.ts";
import { LocalScope } from "./local_scope.ts";
import { mayBeCalled } from "./may_be_called.ts";
import { type PathContext, pathPattern, THIS_FILE } from "./path_expressions.ts";
import { readText } from "./read_text.ts";
import { ANY_URL, isClientName, leaksClient } from "./requests.ts";
import { readCommandList } from "./read_command.ts";
import { readSpecialCall } from "./special_calls.ts";
import { isBareString, stringPattern, stringText } from "./strings.ts";

const LITERALS = /^((concatenated_)?string|(list|dictionary|set)(_comprehension)?|tuple)$/;

/** Walks code, and adds all that it refers to to one set of references. */
export class CodeReader implements PathContext {
  scope: LocalScope | undefined;
  /** Code to leave out. */
  skipped: ReadonlySet<SyntaxNode> | undefined;
  /** Calls of the file's functions whose result is not used here. */
  delegations: ReadonlySet<SyntaxNode> | undefined;
  /** Takes over a route in a list of URL patterns, with the signals that lead to it. */
  addRoute: ((route: SyntaxNode, signals: string[]) => void) | undefined;
  /** It met `self` other than before a dot. */
  leaksSelf = false;
  #self: { name: string; scope: LocalScope } | undefined;
  #function: SyntaxNode | undefined;
  #isMakingClient = false;
  /** While the parts of a path are read, they are not paths of their own. */
  #inPath = false;

  /** In a class body, `classNames` are its members, which a bare name may mean. */
  constructor(
    readonly file: FileContext,
    readonly references: ReferenceSet,
    readonly classNames?: ReadonlySet<string>,
  ) {}

  readonly valueOf = (name: string): SyntaxNode | undefined =>
    this.scope?.has(name) ? this.scope.valueOf(name) : this.file.constants.get(name);

  nameOf(node: SyntaxNode | undefined): string {
    const name = dottedName(node);
    return name === undefined ? "" : this.scope?.has(rootOf(name)) ? `(local).${name}` : this.file.canonical(name);
  }

  /** Whether the code being read is a test function's own. */
  get isInTest(): boolean {
    return this.#function?.field("name")?.text.startsWith("test") ?? false;
  }

  /** Reads a function's defaults and body. With `isMethod`, its first parameter is `self`. */
  readFunction(definition: SyntaxNode, isMethod: boolean, readsAnnotations: boolean): void {
    for (const parameter of definition.field("parameters")?.children ?? []) {
      this.read(parameter.field("value"));
      if (readsAnnotations) this.readAnnotation(parameter.field("type"));
    }
    if (readsAnnotations) this.readAnnotation(definition.field("return_type"));
    const outer = this.scope;
    this.scope = new LocalScope(definition, outer);
    const [first] = isMethod && definition.field("parameters")!.children[1].text[0] !== "*"
      ? parameterNames(definition)
      : [];
    if (first !== undefined) this.#self = { name: first, scope: this.scope };
    const outerFunction = this.#function;
    this.#function = definition;
    this.read(definition.field("body"));
    [this.scope, this.#function] = [outer, outerFunction];
  }

  /** For annotations that a framework acts on: it builds the classes, and calls what `Annotated` holds. */
  readAnnotation(annotation: SyntaxNode | undefined): void {
    this.read(annotation);
    annotation?.walk((node) => {
      for (const [name] of stringText(node)?.matchAll(/[\p{L}_][\p{L}\p{N}_.]*/gu) ?? []) {
        this.references.uses.add(name);
      }
    });
  }

  read(node: SyntaxNode | undefined): void {
    if (!node?.isNamed || this.skipped?.has(node)) return;
    switch (node.type) {
      case "identifier":
        return this.readChain(node, []);
      case "call":
      case "attribute":
      case "subscript":
      case "binary_operator":
        return this.#readOperation(node);
      case "string":
      case "concatenated_string":
        if (!this.#inPath) readText(stringText(node)!, node.line, this.references, this.file.imports);
        return this.#readInterpolations(node);
      case "integer":
      case "float":
      case "global_statement":
      case "nonlocal_statement":
        return;
      case "keyword_argument":
        return this.read(node.field("value"));
      case "expression_statement":
        if (isBareString(node) || this.#readStore(node.children[0])) return;
        break;
      case "assignment":
        return this.#readAssignment(node.field("left")!, node.field("right"));
      case "comparison_operator":
        if (node.children.length === 3 && /^[=!]=$/.test(node.children[1].type)) {
          return node.children.forEach((child) => this.#readCompared(child));
        }
        if (!/^(not )?in$/.test(node.children[1].type) || dottedName(node.children[2]) === undefined) break;
        if (this.isContainer(node.children[2])) this.mention(node.children[2]);
        else this.readChain(node.children[2], this.isUnknownObject(node.children[2]) ? [] : ["__getitem__"]);
        return node.children.forEach((child, index) => index !== 2 && this.read(child));
      case "except_clause":
        for (const child of node.children) {
          child.role === "value" ? this.mention(child.field("alias") ? child.children[0] : child) : this.read(child);
        }
        return;
      case "dotted_name":
        return this.readChain(node.children[0], node.namedChildren.slice(1).map((part) => part.text));
      case "keyword_pattern":
        this.references.members.add(node.children[0].text);
        break;
      case "list":
      case "tuple":
      case "argument_list":
        readCommandList(node, this);
        break;
      case "decorated_definition":
        if (this.skipped?.has(node.field("definition")!)) {
          return node.children.slice(0, -1).forEach((child) => this.read(child));
        }
        if (node.field("definition")!.type !== "function_definition") break;
        for (const child of node.children.slice(0, -1)) this.read(child);
        return this.readFunction(node.field("definition")!, false, true);
      case "function_definition":
      case "lambda":
        return this.readFunction(node, false, false);
      case "class_definition":
        return this.#readLocalClass(node);
      default:
        if (isImport(node)) {
          for (const index of this.file.imports.addStatement(node, { private: true })) this.references.loads.add(index);
          return;
        }
        if (LocalScope.opens(node)) return this.#readComprehension(node);
    }
    for (const child of node.children) this.read(child);
  }

  /** Reads an expression that is only named or compared, so that a class in it is not made alive. */
  mention(node: SyntaxNode): void {
    const name = dottedName(node);
    if (name !== undefined && !this.scope?.has(rootOf(name)) && !this.classNames?.has(rootOf(name))) {
      this.references.mentions.add(name);
    } else if (["tuple", "parenthesized_expression"].includes(node.type)) {
      node.namedChildren.forEach((child) => this.mention(child));
    } else this.read(node);
  }

  /** Whether the node names a built-in container of this file, which can be written to without reading it. */
  isContainer(node: SyntaxNode | undefined): boolean {
    return node?.type === "identifier" && !this.scope?.has(node.text) && this.file.isContainer(node.text);
  }

  /** Whether the node is neither `self` nor a name of the file. */
  isUnknownObject(node: SyntaxNode): boolean {
    const name = dottedName(node);
    if (name === undefined) return true;
    return this.scope?.has(rootOf(name)) === true && !(node.type === "identifier" && this.#isSelf(node));
  }

  /** What the innermost loop around a use of its variable goes through. */
  iterableOf(variable: SyntaxNode): SyntaxNode | undefined {
    let iterable: SyntaxNode | undefined;
    this.#function?.walk((node) => {
      if (node.start > variable.start || node.end < variable.end) return false;
      const loop = node.type === "for_statement" ? node : node.child("for_in_clause");
      if (!loop?.field("left")?.text.split(/\W+/).includes(variable.text)) return;
      iterable = new RegExp(`\\b${variable.text} = `).test(node.text) ? undefined : loop.field("right");
    });
    return (iterable?.type === "identifier" && this.valueOf(iterable.text)) || iterable;
  }

  /** Whether a loop over the value of an expression calls one of its variables. */
  callsItemsOf(iterable: SyntaxNode): boolean {
    let isCalled = false;
    this.#function?.walk((node) => {
      if (node.start > iterable.start || node.end < iterable.end) return false;
      const loop = node.type === "for_statement" ? node : node.child("for_in_clause");
      const source = loop?.field("right");
      if (!source || source.start > iterable.start || source.end < iterable.end) return;
      const names = loop!.field("left")!.text.split(/\W+/);
      node.walk((part) => void (isCalled ||= part.type === "call" && names.includes(part.children[0].text)));
    });
    return isCalled;
  }

  /** Whether the value of an expression in the current function may come to be called. */
  mayCall(value: SyntaxNode): boolean {
    return !this.#function || mayBeCalled(value, this.#function, this);
  }

  /** Reads `node` followed by these members. A member that ends in `()` is called. */
  readChain(node: SyntaxNode, after: readonly string[]): void {
    const segments = [...after];
    let isCalled = false;
    const push = (name: string): void => {
      segments.unshift(isCalled ? `${name}()` : name);
      isCalled = false;
    };
    for (;;) {
      if (node.type === "attribute") {
        push(unmangled(node.children.at(-1)!.text));
        node = node.children[0];
      } else if (node.type === "call" && !isCalled) {
        if (this.#isSelf(node)) return this.#useOwn(segments);
        if (readSpecialCall(node, segments, this)) return;
        this.read(node.field("arguments"));
        [node, isCalled] = [node.children[0], true];
      } else break;
    }
    // The methods of a literal are Python's own.
    const literal = node.type === "identifier" && !isCalled ? this.valueOf(node.text) : node;
    if (literal && LITERALS.test(literal.type) && segments.length > 0) {
      this.#useMembers(segments.slice(1));
      segments.length = 0;
    }
    if (node.type !== "identifier") {
      this.#useMembers(segments);
      return node.type === "call" ? this.readChain(node, []) : this.read(node);
    }
    const root = node.text;
    if (this.file.isTestCode && !this.#isMakingClient && leaksClient([root, ...segments])) {
      this.references.signals.add(ANY_URL);
    }
    if (this.#isSelf(node)) return isCalled ? this.#useMembers(segments) : this.#useOwn(segments);
    if (this.scope?.has(root)) {
      const made = !isCalled && segments.length > 0 ? this.classOf(node) : undefined;
      if (made && isPlainObject(this.file.canonical(made))) return this.#useMembers(segments.slice(1));
      return made && !segments.some(isReflective) ? this.#use([`${made}()`, ...segments]) : this.#useMembers(segments);
    }
    if (this.classNames?.has(root)) this.references.own.add(root);
    push(root);
    this.#use(segments);
  }

  addPath(pattern: string): void {
    const isNearby = pattern.startsWith(THIS_FILE);
    // `..` after a computed part leads nowhere known, so only what follows it is kept.
    const path = isNearby ? joinPaths("file", pattern.slice(1)) : pattern.replace(/^.*\*[^/]*(\/\.\.)+|^(\*\/)+/, "");
    if (path.includes(THIS_FILE) || path.length > 200 || path === "file") return;
    if (isNearby) this.references.nearbyPaths.add(path || ".");
    else if (/[\p{L}\p{N}]/u.test(path)) this.references.paths.add(path);
    if (path.endsWith(".py") && !path.includes("*")) this.useModule(`${GUESS}${isNearby ? "./" : ""}${path}`, 0);
  }

  useModule(specifier: string, line: number): void {
    this.references.loads.add(this.file.imports.add({ specifier, line, whole: true }));
  }

  #readOperation(node: SyntaxNode): void {
    if (this.delegations?.has(node) && !this.scope!.has(node.children[0].text)) {
      this.references.calls.add(node.children[0].text);
      return this.read(node.field("arguments"));
    }
    const wasInPath = this.#inPath;
    const path = wasInPath ? undefined : pathPattern(node, this);
    if (path !== undefined) {
      // The folder of the file alone is where other paths start. It names data only when it is listed.
      if (!/^\0[/.]*$/.test(path)) this.addPath(path);
      this.#inPath = !path.includes("*");
    }
    if (node.type === "call" || node.type === "attribute") this.readChain(node, []);
    else if (node.type === "subscript" && readSpecialCall(node, [], this)) { /* It was a lookup by name. */ }
    else {
      const table = node.type === "subscript" ? dottedName(node.children[0]) : undefined;
      if (table !== undefined && /(^|\.)(_\w*|[A-Z_]+)$/.test(table) && !this.scope?.has(rootOf(table))) {
        // A lookup takes one value from a table, where any other use may take all.
        this.readChain(node.children[0], ["__getitem__"]);
        for (const key of node.fields("subscript")) this.read(key);
        this.#inPath = wasInPath;
        return;
      }
      const pattern = node.type === "binary_operator" && path === undefined
        ? stringPattern(node, () => undefined)
        : "*";
      if (pattern !== "*" && pattern.length < 200) readText(pattern, node.line, this.references, this.file.imports);
      for (const child of node.children) {
        child.role === "subscript" && !node.text.startsWith("sys.modules")
          ? this.#readCompared(child)
          : this.read(child);
      }
    }
    this.#inPath = wasInPath;
  }

  /** A string that is only compared, or is a key, names no code. */
  #readCompared(node: SyntaxNode): void {
    if (node.type === "string" && !node.text.includes("/")) this.#readInterpolations(node);
    else this.read(node);
  }

  #readInterpolations(node: SyntaxNode): void {
    for (const part of node.children) {
      if (part.type === "string") this.#readInterpolations(part);
      else if (part.type === "interpolation") {
        for (const child of part.children) this.read(child);
      }
    }
  }

  /** A client that is put under a client's name makes no request until it is used by that name. */
  #readAssignment(target: SyntaxNode, value: SyntaxNode | undefined): void {
    this.#isMakingClient = isClientName(target) && value?.type === "call";
    this.#readTarget(target);
    this.read(value);
    this.#isMakingClient = false;
  }

  #readTarget(target: SyntaxNode): void {
    if (target.type === "identifier") {
      if (this.scope && !this.scope.has(target.text)) this.references.mentions.add(target.text);
    } else if (target.type === "subscript" && this.isContainer(target.field("value"))) {
      this.mention(target.field("value")!);
      for (const index of target.fields("subscript")) this.read(index);
    } else if (target.type === "subscript" && this.nameOf(target.field("value")!.field("function")) === "globals") {
      for (const index of target.fields("subscript")) this.read(index);
    } else this.read(target);
  }

  /** `REGISTRY.append(x)` as a statement reads nothing from the registry. */
  #readStore(node: SyntaxNode): boolean {
    const callee = node.type === "call" ? node.children[0] : undefined;
    if (callee?.type !== "attribute" || !STORING_METHODS.test(callee.children.at(-1)!.text)) return false;
    const [receiver] = callee.children;
    // Nor does `REGISTRY[key].append(x)` or `REGISTRY.setdefault(key, []).append(x)`.
    const isDefaulted = receiver.field("function")?.field("attribute")?.text === "setdefault";
    const table = isDefaulted ? receiver.children[0].children[0] : receiver.field("value") ?? receiver;
    if (this.isContainer(table)) {
      this.mention(table);
      for (const key of receiver.children.slice(1)) this.read(key);
    } else if (this.nameOf(receiver.field("function")) !== "globals") return false;
    this.read(node.field("arguments"));
    return true;
  }

  #readComprehension(node: SyntaxNode): void {
    // The first iterable is evaluated outside: `[row for row in row]`.
    let first = node.child("for_in_clause")?.field("right");
    while (first?.type === "call" || first?.type === "subscript") first = first.children[0];
    const outer = this.scope;
    if (first?.type === "identifier" || first?.type === "attribute") this.read(first);
    this.scope = new LocalScope(node, outer);
    for (const child of node.children) this.read(child);
    this.scope = outer;
  }

  /** A class inside a function is part of that function, and its `self` is any object. */
  #readLocalClass(node: SyntaxNode): void {
    const bases = node.field("superclasses")?.namedChildren.filter(({ type }) => type !== "keyword_argument") ?? [];
    this.read(node.field("superclasses"));
    // With several bases it joins classes that know nothing of each other, or one of ours to an outside one.
    if (bases.length > 1) {
      for (const base of bases) this.readChain(base.field("value") ?? base, ["*"]);
    }
    for (const base of bases) if (dottedName(base) !== undefined) this.readChain(base, ["__init_subclass__"]);
    const self = this.#self;
    this.#self = undefined;
    for (const statement of node.field("body")!.children) {
      this.read(statement);
      this.readAnnotation(statement.children[0]?.field("type"));
    }
    this.#self = self;
  }

  #isSelf(node: SyntaxNode): boolean {
    if (!this.#self) return false;
    if (node.type === "identifier") {
      return node.text === this.#self.name && this.scope!.isFrom(node.text, this.#self.scope);
    }
    const callee = node.children[0].text;
    return callee === "super" ||
      (callee === "type" && node.field("arguments")!.text === `(${this.#self.name})` &&
        this.#isSelf(node.field("arguments")!.children[1]));
  }

  /** The class that an expression, or a local's only value, is a fresh instance of, going by the capital of its name. */
  classOf(node: SyntaxNode): string | undefined {
    const value = node.type === "identifier" && this.scope?.has(node.text) ? this.valueOf(node.text) : node;
    const callee = value?.type === "call" ? dottedName(value.children[0]) : undefined;
    return isClassName(callee) && !this.scope?.has(rootOf(callee)) ? callee : undefined;
  }

  #useOwn(segments: readonly string[]): void {
    const [first, ...rest] = segments[0] === "__class__" ? segments.slice(1) : segments;
    if (first === undefined || first === "__class__()") this.leaksSelf = true;
    else if (bare(first) === "__subclasses__") this.references.subclassesOf.add("*");
    else this.references.own.add(bare(first));
    this.#useMembers(rest);
  }

  #useMembers(segments: readonly string[]): void {
    addMembers(segments, this.references);
  }

  #use(segments: readonly string[]): void {
    for (const signal of addChain(segments, this.references, this.file)) {
      if (signal !== ANY_URL || !this.#isMakingClient) this.references.signals.add(signal);
    }
  }
}

/** Whether a class is the standard library's, and has only members of its own, unlike a mock or a proxy. */
function isPlainObject(canonical: string): boolean {
  return canonical.includes(".") && STANDARD_LIBRARY.has(rootOf(canonical)) &&
    !/^(unittest|types|multiprocessing|weakref|argparse|threading|xmlrpc|typing|test)\./.test(canonical);
}
