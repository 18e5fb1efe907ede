import type * as t from "@babel/types";
import type { Chain, Destination } from "../../../model/facts.ts";
import { noteCall, requestedModule } from "./call_rules.ts";
import { isPlatformModule, rootName } from "./file_scope.ts";
import { noteHandedOut } from "./handed_out.ts";
import {
  addsRoute,
  BUILT_IN_WRAPPERS,
  COPIERS,
  INTO_FRESH_OBJECT,
  isFresh,
  isPackageWrapper,
  isSpelledPath,
  STORES,
} from "./known_calls.ts";
import type { Local } from "./locals.ts";
import type { ReferenceWalker } from "./reference_walker.ts";
import { type Call, calledName, dottedName, isCall, isClosure, isMember, isTypeOnly, keyOf, unwrap } from "./syntax.ts";
import { testCall } from "./test_call.ts";
import { buildsPath } from "./text_of.ts";

/**
 * Tells what code runs at once from what it only stores: in a variable, in its result, or in some destination.
 * What runs goes to the walker's current references. Whatever it cannot follow counts as run.
 */
export class EagerFlow {
  /** The expressions that do something now. */
  readonly effects: t.Node[] = [];
  /** The functions that are only stored. */
  readonly stored = new Set<t.Node>();
  /** The top-level names that are read now. */
  readonly reads = new Set<string>();
  /** Where each of a function's parameters is put. */
  readonly parameters = new Map<Local, Destination[]>();
  /** The fields that a constructor can assign without running code. Absent elsewhere. */
  isPlainField?: (name: string) => boolean;
  readonly #walker: ReferenceWalker;
  readonly #holder: () => Chain;
  /** What each local holds, which runs only if some code that runs refers to the local. */
  readonly #held = new Map<Local, t.Node[]>();
  /** Where each of those locals has been handed, with all that it holds and will hold. */
  readonly #handed = new Map<Local, Destination[]>();
  #resultGoesTo: Destination[] = [];

  /** `holder` names a unit that refers to all that this code does. It stands for the closures that are handed over. */
  constructor(walker: ReferenceWalker, holder: () => Chain) {
    this.#walker = walker;
    this.#holder = holder;
  }

  /** All of a node may run now. */
  run(node: t.Node): void {
    this.#walker.visit(node);
    this.effects.push(node);
  }

  statement(node: t.Node): void {
    switch (node.type) {
      case "ExpressionStatement":
        return this.value(node.expression, []);
      case "ReturnStatement":
        return node.argument ? this.value(node.argument, this.#resultGoesTo) : undefined;
      case "IfStatement":
        this.#test(node.test);
        this.statement(node.consequent);
        return node.alternate ? this.statement(node.alternate) : undefined;
      case "BlockStatement":
      case "TSModuleBlock":
        return this.#block(node.body, node.type === "TSModuleBlock");
      default:
        if (!isTypeOnly(node)) this.run(node);
    }
  }

  /** A function's body, in the scope of its parameters. */
  body(node: t.Function): void {
    if (node.body.type === "BlockStatement") this.#block(node.body.body, true);
    else this.value(node.body, this.#resultGoesTo);
  }

  #block(statements: readonly t.Node[], isBody: boolean): void {
    this.#walker.locals.within(statements, (scope) => {
      const declarations = statements.map((node) => node.type === "ExportNamedDeclaration" && node.declaration || node);
      for (const local of scope.values()) {
        if (local.value && (local.constant || (isBody && local.value.type === "FunctionDeclaration"))) {
          this.#held.set(local, [local.value]);
        }
      }
      for (const node of declarations) {
        // In a script, a function that an inner block declares is also visible around that block.
        if (node.type === "FunctionDeclaration" && isBody) this.stored.add(node);
        else if (node.type !== "VariableDeclaration" || node.kind !== "const") this.statement(node);
        else {
          for (const part of node.declarations) {
            if (part.id.type === "Identifier" && part.init) this.value(part.init, []);
            else this.run(part);
          }
        }
      }
      this.#settle([...scope.values()]);
    });
  }

  /** At the end of a block, follows what its locals hold to where they went, or runs it if they were used. */
  #settle(locals: readonly Local[]): void {
    const isDue = (local: Local) => this.#held.has(local) && (local.touched || this.#handed.has(local));
    const followed = new Set<Local>();
    for (let due; (due = locals.filter(isDue)).length > 0;) {
      for (const local of due) {
        const [values, to] = [this.#held.get(local)!, this.#handed.get(local)!];
        // Locals may hold each other, so each is followed only once.
        const runs = local.touched || followed.has(local);
        this.#handed.delete(local);
        followed.add(local);
        if (runs) this.#held.delete(local);
        for (const value of [...values]) runs ? this.#runStored(value) : this.value(value, to);
      }
    }
  }

  #runStored(node: t.Node): void {
    for (const closure of this.stored) {
      if (closure.start! >= node.start! && closure.end! <= node.end!) this.stored.delete(closure);
    }
    this.run(node);
  }

  /** A condition. Asking a parameter's type does not run it. */
  #test(node: t.Node): void {
    const operand = node.type === "BinaryExpression" && node.right.type === "StringLiteral" ? node.left : undefined;
    const asked = operand?.type === "UnaryExpression" && operand.operator === "typeof" ? operand.argument : undefined;
    if (!asked || !this.#parameter(asked)) this.run(node);
  }

  #local(node: t.Node): Local | undefined {
    return node.type === "Identifier" ? this.#walker.locals.find(node.name) : undefined;
  }

  #parameter(node: t.Node): Destination[] | undefined {
    const local = this.#local(node);
    return local && this.parameters.get(local);
  }

  /** An expression whose value is put in each of `to`, and otherwise only kept by the code's own holder. */
  value(node: t.Node, to: Destination[]): void {
    node = unwrap(node);
    switch (node.type) {
      case "ArrowFunctionExpression":
      case "FunctionExpression":
      case "FunctionDeclaration":
      case "ObjectMethod":
        return this.#closure(node, to);
      case "NumericLiteral":
      case "BooleanLiteral":
      case "NullLiteral":
      case "BigIntLiteral":
        return;
      case "StringLiteral":
      case "RegExpLiteral":
        return to.length > 0 ? this.#walker.visit(node) : undefined;
      case "TemplateLiteral":
        return this.#operands(node, node.expressions, to);
      case "BinaryExpression":
        if (node.operator === "in" || node.operator === "instanceof") return this.run(node);
        return this.#operands(node, [node.left, node.right], to);
      case "UnaryExpression":
        return node.operator === "delete" ? this.run(node) : this.#operands(node, [node.argument], to);
      case "ArrayExpression":
        for (const element of node.elements) if (element) this.value(element, to);
        return;
      case "ObjectExpression":
        for (const part of node.properties) {
          if (part.type !== "SpreadElement" && part.computed) this.value(part.key, to);
          this.value(part.type === "ObjectProperty" ? part.value : part, to);
        }
        return;
      case "SpreadElement":
        return this.#lookInto(node.argument, to);
      case "ConditionalExpression":
        return this.#choice(node, node.test, [node.consequent, node.alternate], to);
      case "LogicalExpression":
        return this.#choice(node, node.left, [node.right], to);
      case "AssignmentExpression":
        return this.#assignment(node, to);
      case "Identifier":
        return this.#name(node, to);
    }
    if (requestedModule(node)) this.#hand(this.#walker.value(node), to);
    else if (isCall(node)) this.#call(node, to);
    else if (isMember(node)) this.#member(node, to);
    else this.run(node);
  }

  #hand(value: Chain | undefined, to: readonly Destination[]): void {
    if (value !== undefined) {
      for (const place of to) this.#walker.references.handoffs.push({ value, to: place });
    }
  }

  #closure(node: t.Node, to: Destination[]): void {
    this.stored.add(node);
    if (to.length === 0) return;
    this.#hand(this.#holder(), to);
    // It may close over any parameter.
    for (const places of this.parameters.values()) places.push(...to);
  }

  #name(node: t.Identifier, to: Destination[]): void {
    const local = this.#local(node);
    if (!local) {
      const chain = this.#walker.value(node);
      if (chain !== undefined) this.reads.add(chain);
      this.#hand(chain, to);
    } else if (this.parameters.has(local)) this.parameters.get(local)!.push(...to);
    else if (to.length > 0 && this.#held.has(local)) this.#handed.set(local, [...this.#handed.get(local) ?? [], ...to]);
    else if (to.length > 0) this.#walker.visit(node);
  }

  /** An operator turns its operands into new values, so a caller's arguments matter at once. */
  #operands(node: t.Node, operands: readonly t.Node[], to: Destination[]): void {
    if (to.length > 0) return this.run(node);
    for (const operand of operands) {
      if (this.#local(operand)) this.#walker.visit(operand);
      else this.value(operand, to);
    }
  }

  #choice(node: t.Node, condition: t.Node, branches: readonly t.Node[], to: Destination[]): void {
    const before = this.effects.length;
    for (const branch of branches) this.value(branch, to);
    if (this.effects.length === before && to.length === 0) return this.value(condition, to);
    this.#walker.visit(condition);
    this.effects.push(node);
  }

  /** The chain of a plain `a.b.c` that starts at one of the file's names. */
  #chain(node: t.Node): Chain | undefined {
    let root = unwrap(node);
    while (isMember(root) && keyOf(root) !== undefined && keyOf(root) !== "prototype") root = unwrap(root.object);
    const isNamed = root.type === "Identifier" && !this.#local(root) &&
      (this.#walker.file.names.has(root.name) || root.name === "exports");
    if (!isNamed && !requestedModule(root)) return undefined;
    const chain = this.#walker.value(node);
    if (chain !== undefined) this.reads.add(rootName(chain));
    return chain;
  }

  /** How many names of a chain lead to a top-level name: two through a namespace. */
  #depthOfName(chain: Chain): number {
    return this.#walker.file.rootOf(chain)?.kind === "module" ? 2 : 1;
  }

  #member(node: t.MemberExpression | t.OptionalMemberExpression, to: Destination[]): void {
    if (/^(?:Math|Number|Symbol|Object|Array|process\.env|import\.meta)(?:\.\w+)+$/.test(dottedName(node))) {
      if (!this.#walker.file.rootOf(dottedName(node))) return;
    }
    const chain = this.#chain(node);
    if (chain === undefined) return this.run(node);
    this.#hand(chain, to);
    const names = chain.split(".");
    const depth = this.#depthOfName(chain);
    if (names.length <= depth) return;
    // Reading a property may run a getter, and throws if its holder is missing.
    if (names.length > depth + 1) this.#walker.use(chain);
    else this.#walker.references.calls.add(names.slice(0, depth).join("."));
    this.#walker.references.members.add(names.at(-1)!);
    this.effects.push(node);
  }

  /** A value whose properties are copied or iterated. */
  #lookInto(node: t.Node, to: Destination[]): void {
    node = unwrap(node);
    const isLiteral = node.type === "ArrayExpression" || isClosure(node) || node.type.endsWith("Literal") ||
      (node.type === "ObjectExpression" && !node.properties.some((part) => "kind" in part && part.kind === "get"));
    if (isLiteral) return this.value(node, to);
    if (node.type === "ConditionalExpression") {
      this.run(node.test);
      for (const branch of [node.consequent, node.alternate]) this.#lookInto(branch, to);
      return void this.effects.push(node);
    }
    const chain = this.#chain(node);
    if (chain === undefined) return this.run(node);
    this.#walker.references.calls.add(chain);
    this.#hand(chain, to);
    this.effects.push(node);
  }

  #call(node: Call, to: Destination[]): void {
    const walker = this.#walker;
    const callee = unwrap(node.callee);
    const name = dottedName(callee);
    const isGlobal = name !== "" && !walker.file.rootOf(name) && !walker.locals.find(rootName(name));
    if (isGlobal && name === "Object.assign" && this.#copy(node, to)) return;
    if (isPackageWrapper(node, walker.file) && !walker.locals.find(rootName(name))) {
      return node.arguments.forEach((argument) => this.value(argument, to));
    }
    if (isGlobal && BUILT_IN_WRAPPERS.test(name)) {
      if (to.length > 0) noteCall(node, walker);
      for (const argument of node.arguments) {
        if (name === "Proxy") this.value(argument, to);
        else this.#lookInto(argument, to);
      }
      return;
    }
    if (to.length === 0 && buildsPath(node) && isSpelledPath(node, walker)) return;
    if (isClosure(callee) && callee.params.length === 0 && !callee.async && !callee.generator) {
      if (node.arguments.length === 0 && !(callee as t.FunctionExpression).id && !this.isPlainField) {
        const outer = this.#resultGoesTo;
        this.#resultGoesTo = to;
        this.body(callee);
        this.#resultGoesTo = outer;
        return void this.effects.push(node);
      }
    }
    const [callback] = node.arguments;
    if (calledName(node) === "forEach" && node.arguments.length === 1 && callback.type === "ArrowFunctionExpression") {
      if (!callback.async) return this.#loop(node, callback);
    }
    const isSpread = node.arguments.some((argument) => argument.type === "SpreadElement");
    const chain = isGlobal || isSpread || testCall(node) ? undefined : this.#chain(callee);
    if (chain === undefined || isPlatformModule(walker.file.rootOf(chain)?.specifier)) return this.run(node);

    if (COPIERS.test(calledName(node)) && this.#copy(node, [...to, { callee: chain, position: INTO_FRESH_OBJECT }])) {
      walker.references.calls.add(chain);
      this.#hand(chain, to);
      return void this.effects.push(node);
    }
    const container = this.#container(chain, node);
    if (container === undefined) walker.references.calls.add(chain);
    this.#hand(chain, to);
    if (container === undefined) noteHandedOut(node, chain, walker);
    const accounted = noteCall(node, walker);
    node.arguments.forEach((argument, position) => {
      const place = container === undefined ? { callee: chain, position } : { variable: container };
      if (position >= accounted) this.value(argument, [...to, place]);
    });
    this.effects.push(node);
  }

  /** Copying into an object that only this code knows stores what is copied. Says whether the call does that. */
  #copy(node: Call, to: Destination[]): boolean {
    const [first, ...sources] = node.arguments;
    if (!first) return false;
    const held = this.#freshLocal(unwrap(first));
    const isOwn = this.#isOwnFunction(first);
    if (!held && !isOwn && !isFresh(unwrap(first))) return false;
    this.value(first, to);
    for (const source of sources) this.#lookInto(source, isOwn ? [...to, { variable: dottedName(first) }] : to);
    if (isOwn) this.effects.push(node);
    held?.push(...sources);
    return true;
  }

  /** What a local holds, if it is an object that this code has made. */
  #freshLocal(node: t.Node): t.Node[] | undefined {
    const local = this.#local(node);
    return local?.value && isFresh(unwrap(local.value)) ? this.#held.get(local) : undefined;
  }

  /** The callback of `forEach` is the body of a loop. */
  #loop(node: Call, callback: t.ArrowFunctionExpression): void {
    const outer = this.#resultGoesTo;
    this.#walker.visit(node.callee);
    this.#resultGoesTo = [];
    this.#walker.locals.within(callback.params, () => {
      for (const parameter of callback.params) this.#walker.visitPattern(parameter);
      this.body(callback);
    });
    this.#resultGoesTo = outer;
    this.effects.push(node);
  }

  /** The variable that a call such as `handlers.set(...)` or `router.get(...)` stores its arguments in. */
  #container(callee: Chain, node: Call): Chain | undefined {
    const { file, references } = this.#walker;
    const names = callee.split(".");
    if (names.length !== this.#depthOfName(callee) + 1) return undefined;
    const container = names.slice(0, -1).join(".");
    if (addsRoute(container, calledName(node), file)) {
      references.mentions.add(container);
      return container;
    }
    if (!STORES.test(calledName(node))) return undefined;
    // Only a plain container has an eager part. Any other is used whole here, and with it all that it is given.
    references.calls.add(container);
    references.members.add(calledName(node));
    return container;
  }

  #assignment(node: t.AssignmentExpression, to: Destination[]): void {
    const place = node.operator === "=" ? this.#placeOf(unwrap(node.left), node.right) : undefined;
    if (!place) return this.run(node);
    this.value(node.right, [...to, ...place]);
    this.effects.push(node);
  }

  /** A function of this file has no setters, so giving it a property runs nothing. */
  #isOwnFunction(node: t.Node): boolean {
    const { file } = this.#walker;
    const top = node.type === "Identifier" && !this.#local(node) ? file.names.get(node.name) : undefined;
    return top?.kind === "function" ||
      (top?.kind === "const" && !!top.value && (isClosure(top.value) || isPackageWrapper(top.value, file)));
  }

  /** Where assigning to `target` puts a value, if that is known. */
  #placeOf(target: t.Node, value: t.Node): Destination[] | undefined {
    const { file, references } = this.#walker;
    if (target.type === "Identifier") {
      // A `var` with a first value may have an eager part, which knows nothing of a later one.
      const top = this.#local(target) ? undefined : file.names.get(target.name);
      if (top?.kind !== "let" && (top?.kind !== "var" || top.value)) return undefined;
      references.mentions.add(target.name);
      return [{ variable: target.name }];
    }
    if (!isMember(target)) return undefined;
    const key = keyOf(target);
    let object = unwrap(target.object);
    if (object.type === "ThisExpression") return key && this.isPlainField?.(key) ? [{ member: key }] : undefined;
    if (key === undefined) this.#walker.visit(target.property);
    if (this.#local(object)) return this.#freshLocal(object)?.push(value) ? [] : undefined;
    if (isMember(object) && keyOf(object) === "prototype") object = unwrap(object.object);
    const holder = object.type === "Identifier" ? file.names.get(object.name) : undefined;
    if (!holder || holder.kind === "module") return undefined;
    // A function declared inside hides the file's name.
    const variable = this.#walker.value(object);
    if (variable === undefined) return undefined;
    if (!this.#isOwnFunction(object)) references.calls.add(variable);
    if (key !== undefined) references.members.add(key);
    return [{ variable }];
  }
}
