import type * as t from "@babel/types";
import type { Chain } from "../../../model/facts.ts";
import type { ReferenceSet } from "../../reference_set.ts";
import { COMMAND, SELF } from "../specifiers.ts";
import { isActualModule, loadModule, noteCall, requestedModule } from "./call_rules.ts";
import { computedKey } from "./computed_key.ts";
import type { FileScope } from "./file_scope.ts";
import { noteHandedOut } from "./handed_out.ts";
import { Locals } from "./locals.ts";
import { noteText, type PathUse } from "./string_rules.ts";
import { type Call, dottedName, eachChild, isMember, isTypeOnly, keyOf, type Member, unwrap, WORD } from "./syntax.ts";
import { readTest, testCall } from "./test_call.ts";
import { addends, asSpecifier, type Constants, textOf } from "./text_of.ts";

/** What `this` is: an instance or class of the member's own family, the object with this chain, or not known. */
export type Receiver = "own" | { readonly chain: Chain } | undefined;

/** Walks code and records all that it may refer to, whenever it runs. */
export class ReferenceWalker {
  readonly locals = new Locals();
  references: ReferenceSet;
  receiver: Receiver;
  /** How often the walked code has used its `this`, and its `arguments`. */
  thisUses = 0;
  argumentsUses = 0;
  /** The specifier of the last module that the walked code has mocked. */
  mocked?: string;
  /** The titles of the suites around the walked code. */
  readonly suites: string[] = [];

  constructor(readonly file: FileScope) {
    this.references = file.load.references;
  }

  /** Runs `walk` with its references going to `references`. */
  into(references: ReferenceSet, receiver: Receiver, walk: () => void): void {
    const outer = [this.references, this.receiver] as const;
    this.references = references;
    this.receiver = receiver;
    walk();
    [this.references, this.receiver] = outer;
  }

  readonly constants: Constants = (name) => {
    const local = this.locals.find(name);
    if (local) return local.constant ? local.value : undefined;
    const top = this.file.names.get(name);
    return top?.kind === "const" ? top.value : undefined;
  };

  textOf(node: t.Node): string {
    return textOf(node, this.constants);
  }

  noteText(node: t.Node, use: PathUse): void {
    noteText(this.textOf(node), use, node, this.file, this.references);
  }

  use(chain: Chain | undefined): void {
    if (chain !== undefined) this.references.uses.add(chain.endsWith("()") ? chain.slice(0, -2) : chain);
  }

  readonly visit = (node: t.Node | null | undefined): void => {
    if (node) this.use(this.value(node));
  };

  /** Walks a node. If it is a chain of names, that is returned for the caller to extend or record. */
  value(node: t.Node): Chain | undefined {
    switch (node.type) {
      case "Identifier":
        return this.#name(node.name);
      case "MemberExpression":
      case "OptionalMemberExpression":
        return this.#member(node, false);
      case "CallExpression":
      case "OptionalCallExpression":
      case "NewExpression":
        return this.#call(node);
      case "AwaitExpression": {
        const source = requestedModule(node);
        return source ? loadModule(source, this) : void this.visit(node.argument);
      }
      case "ImportExpression":
        return void this.use(loadModule(node.source, this));
      case "ThisExpression":
      case "Super":
        this.thisUses++;
        return typeof this.receiver === "object" ? this.receiver.chain : undefined;
      case "TSAsExpression":
      case "TSSatisfiesExpression":
      case "TSNonNullExpression":
        return this.value(node.expression);
      case "StringLiteral":
        return void this.noteText(node, "maybe");
      case "NumericLiteral":
      case "BooleanLiteral":
      case "NullLiteral":
      case "JSXText":
      case "MetaProperty":
      case "PrivateName":
      case "BreakStatement":
      case "ContinueStatement":
        return undefined;
      case "ExpressionStatement":
        return void this.visit(node.expression);
      default:
        this.#compound(node);
    }
  }

  #compound(node: t.Node): void {
    switch (node.type) {
      case "ArrowFunctionExpression":
        return this.visitFunction(node);
      case "FunctionExpression":
      case "FunctionDeclaration":
        return this.#withOwnThis(() => this.visitFunction(node));
      case "ObjectMethod":
      case "ClassMethod":
      case "ClassPrivateMethod":
        if (node.computed) this.visit(node.key);
        return this.#withOwnThis(() => this.visitFunction(node));
      case "ClassDeclaration":
      case "ClassExpression":
        node.decorators?.forEach(this.visit);
        this.visit(node.superClass);
        return this.#withOwnThis(() => this.locals.within([node.id], () => node.body.body.forEach(this.visit)));
      case "ObjectProperty":
      case "ClassProperty":
      case "ClassPrivateProperty":
      case "ClassAccessorProperty":
        return this.#property(node);
      case "BlockStatement":
      case "StaticBlock":
      case "TSModuleBlock":
        return this.locals.within(node.body, () => node.body.forEach(this.visit));
      case "SwitchStatement":
        this.visit(node.discriminant);
        return this.locals.within(node.cases.flatMap((part) => part.consequent), () => node.cases.forEach(this.visit));
      case "ForStatement":
        return this.locals.within([node.init?.type === "VariableDeclaration" ? node.init : null], (scope) => {
          for (const local of scope.values()) {
            local.isIndex = !!node.update && node.update.type !== "AssignmentExpression";
          }
          eachChild(node, this.visit);
        });
      case "ForInStatement":
      case "ForOfStatement":
        if (node.right.type === "ThisExpression") this.useMember("*", true);
        this.visit(node.right);
        return this.locals.within([node.left.type === "VariableDeclaration" ? node.left : null], () => {
          this.visit(node.left);
          this.visit(node.body);
        });
      case "CatchClause":
        return this.locals.within([node.param], () => {
          if (node.param) this.visitPattern(node.param);
          this.visit(node.body);
        });
      case "VariableDeclarator":
        return this.#declarator(node);
      case "AssignmentExpression":
        if (node.operator === "=") this.visitTarget(node.left);
        else this.visit(node.left);
        return this.visit(node.right);
      case "ObjectPattern":
      case "ArrayPattern":
        return this.visitPattern(node, true);
      case "SpreadElement":
        // `...jest.requireActual("x")` passes the module on under its own names, which its importers are followed to.
        return isActualModule(node.argument, this.mocked) ? void this.value(node.argument) : this.visit(node.argument);
      case "BinaryExpression":
        return this.#binary(node);
      case "TemplateLiteral":
        this.noteText(node, "maybe");
        return node.expressions.forEach(this.visit);
      case "TaggedTemplateExpression":
        if (dottedName(node.tag) === "$") {
          const command = COMMAND + asSpecifier(this.textOf(node.quasi));
          this.references.loads.add(this.file.requestWhole(command, node));
        }
        return eachChild(node, this.visit);
      case "RegExpLiteral":
        return this.#checkPattern(node);
      case "JSXOpeningElement":
        this.file.jsxUsers.add(this.references);
        this.use(this.#element(node.name, true));
        return node.attributes.forEach(this.visit);
      case "JSXOpeningFragment":
        return void this.file.jsxUsers.add(this.references);
      case "LabeledStatement":
        return this.visit(node.body);
      case "TSEnumMember":
        return this.visit(node.initializer);
      case "TSEnumDeclaration":
      case "TSModuleDeclaration":
        return this.visit(node.body);
      default:
        if (!isTypeOnly(node)) eachChild(node, this.visit);
    }
  }

  /** Walks a function whose `this` is the current receiver. */
  visitFunction(node: t.Function): void {
    (node as t.ClassMethod).decorators?.forEach(this.visit);
    this.locals.within([node.type === "FunctionExpression" ? node.id : null, ...node.params], () => {
      for (const parameter of node.params) this.visitPattern(parameter);
      this.visit(node.body);
    });
  }

  #withOwnThis(walk: () => void): void {
    const { thisUses, argumentsUses } = this;
    this.into(this.references, undefined, walk);
    Object.assign(this, { thisUses, argumentsUses });
  }

  /** Walks what a pattern reads: its keys, defaults and decorators. */
  visitPattern(pattern: t.Node | null, assigns = false): void {
    (pattern as t.Identifier | null)?.decorators?.forEach(this.visit);
    switch (pattern?.type) {
      case undefined:
        break;
      case "ObjectPattern":
        for (const part of pattern.properties) {
          if (part.type === "ObjectProperty") {
            if (part.computed) this.visit(part.key);
            this.useMember(keyOf(part) ?? computedKey(part.key, this), false);
          }
          this.visitPattern(part.type === "RestElement" ? part : part.value, assigns);
        }
        break;
      case "ArrayPattern":
        for (const element of pattern.elements) this.visitPattern(element, assigns);
        break;
      case "AssignmentPattern":
        this.visit(pattern.right);
        return this.visitPattern(pattern.left, assigns);
      case "RestElement":
        return this.visitPattern(pattern.argument, assigns);
      case "TSParameterProperty":
        return this.visitPattern(pattern.parameter);
      default:
        if (assigns) this.visitTarget(pattern!);
    }
  }

  /** Walks the left side of an assignment, which does not read what a variable held. */
  visitTarget(target: t.Node): void {
    target = unwrap(target);
    if (isMember(target)) return this.use(this.#member(target, true));
    if (target.type !== "Identifier") return this.visitPattern(target, true);
    const chain = this.locals.find(target.name) ? undefined : this.file.chainFor(target.name);
    if (chain !== undefined) this.references.mentions.add(chain);
  }

  #name(name: string): Chain | undefined {
    const local = this.locals.find(name);
    if (local) {
      local.touched = true;
      return local.alias;
    }
    if (name === "arguments") this.argumentsUses++;
    return this.file.chainFor(name);
  }

  #member(node: Member, writes: boolean): Chain | undefined {
    const object = unwrap(node.object);
    let key = keyOf(node);
    if (key === "npm_package_version") this.references.signals.add("own-version");
    if (key === "exports" && dottedName(object) === "module") return this.file.request(SELF).name;
    const holder = this.value(object);
    if (key === undefined) {
      this.visit(node.property);
      key = computedKey(node.property, this, object);
    } else if (!WORD.test(key)) key = undefined;
    // Methods that are taken from a prototype run on objects of any class.
    if (key === "prototype" && holder !== undefined && !writes) this.references.members.add("*");
    if (holder !== undefined && key !== undefined && key !== "*") {
      // The `this` of an object's method may be another object that inherits from it.
      if (object.type === "ThisExpression") this.useMember(key, false);
      return `${holder}.${key}`;
    }
    this.use(holder);
    // A namespace has no members beyond the names that using it whole reaches.
    if (holder !== undefined && this.file.names.get(holder)?.kind === "module") return undefined;
    this.useMember(key, object.type === "ThisExpression" || object.type === "Super");
  }

  useMember(name: string | undefined, onThis: boolean): void {
    if (name !== undefined) this.references[onThis && this.receiver === "own" ? "own" : "members"].add(name);
  }

  #call(node: Call): Chain | undefined {
    const source = requestedModule(node);
    if (source) return loadModule(source, this);
    const test = this.references === this.file.load.references ? testCall(node) : undefined;
    if (test) return void readTest(node, test, this);
    const callee = node.callee.type === "Super" ? undefined : this.value(node.callee);
    const accounted = noteCall(node, this);
    for (let at = accounted; at < node.arguments.length; at++) this.visit(node.arguments[at]);
    noteHandedOut(node, callee, this);
    if (node.type === "NewExpression" && callee !== undefined && !callee.includes("*")) return `${callee}()`;
    this.use(callee);
  }

  #declarator({ id, init }: t.VariableDeclarator): void {
    const chain = init ? this.value(init) : undefined;
    const isModule = !!init && chain !== undefined && requestedModule(init) !== undefined;
    const local = id.type === "Identifier" ? this.locals.find(id.name) : undefined;
    if (local?.constant && local.value === init && (isModule || chain?.endsWith("()"))) {
      local.alias = chain;
      // Code that was walked earlier, such as a closure, did not know what the name is.
      if (isModule && !local.touched) return;
    }
    const keys = id.type === "ObjectPattern" ? id.properties.map((part) => "key" in part && keyOf(part)) : [];
    if (chain !== undefined && keys.length > 0 && keys.every((key) => key && WORD.test(key))) {
      for (const key of keys) this.use(`${chain}.${key}`);
    } else this.use(chain);
    this.visitPattern(id);
  }

  #property(node: t.ObjectProperty | t.ClassProperty | t.ClassPrivateProperty | t.ClassAccessorProperty): void {
    node.decorators?.forEach(this.visit);
    if ("computed" in node && node.computed) this.visit(node.key);
    this.visit(node.value);
  }

  #binary(node: t.BinaryExpression): void {
    if (node.operator === "+") {
      this.noteText(node, "maybe");
      return addends(node).forEach(this.visit);
    }
    this.visit(node.left);
    const right = this.value(node.right);
    if (node.operator === "instanceof" && right !== undefined) this.references.mentions.add(right);
    else this.use(right);
  }

  /** The parser does not read regular expressions, and a bad one stops its file from loading. */
  #checkPattern({ pattern, flags }: t.RegExpLiteral): void {
    try {
      new RegExp(pattern, flags);
    } catch {
      this.file.broken = true;
    }
  }

  #element(name: t.JSXOpeningElement["name"], isTag: boolean): Chain | undefined {
    if (name.type === "JSXIdentifier") return isTag && /^[a-z]/.test(name.name) ? undefined : this.#name(name.name);
    if (name.type !== "JSXMemberExpression") return undefined;
    const holder = name.object.type === "JSXIdentifier" && name.object.name === "this"
      ? undefined
      : this.#element(name.object, false);
    if (holder !== undefined) return `${holder}.${name.property.name}`;
    this.references.members.add(name.property.name);
  }
}
