import type { Chain } from "../../model/facts.ts";
import type { FactSheet } from "../scripting/fact_sheet.ts";
import {
  formatted,
  joinTexts,
  MAX_TEXT,
  memberPattern,
  suggestsMember,
  TextLocals,
} from "../scripting/text_patterns.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { LISTS_METHODS, METHOD_ARGUMENT, PROGRAM, Signal, signalOf, TAKES_PATH } from "./conventions.ts";
import { type NameKind, NameScope, shortName, usualSpelling } from "./name_scope.ts";
import { argumentsOf, isConcatenation, operandsOf, type Place, STRING, textOf } from "./text_of.ts";

const NAME = /^(?:name|qualified_name|relative_name)$/;
const OWN_CLASS = /^(?:self|static|parent)$/i;
/** A class, a function or `Class::method`, as a string spells it. Laravel writes `Class@method`. */
const CALLABLE = /^\\?([\p{L}_*][\p{L}\p{N}_*\\]*)(?:(?:::|@)([\p{L}\p{N}_*]+))?$/u;

/** Records what PHP code refers to. */
export class PhpWalker implements Place {
  scope: NameScope = new NameScope();
  locals: TextLocals = new TextLocals();
  className: string | undefined;
  readonly constants: Map<string, string> = new Map();
  /** Whether a container may build the types that are being named. */
  injects = false;
  /** An autoloader includes only the classes that other code names. */
  #inAutoloader = false;

  constructor(readonly sheet: FactSheet) {}

  /** The root of chains that start at a written name. */
  root(kind: NameKind, written: string, line: number): Chain {
    const name = this.scope.fullName(kind, written);
    const signal = signalOf(kind, kind === "class" ? name : shortName(name));
    if (signal) this.sheet.references.signals.add(signal);
    return this.sheet.bind(kind === "class" ? `\\${name}` : `${kind} ${name}`, `${kind} ${name}`, line);
  }

  visitChildren(node: SyntaxNode, except?: SyntaxNode): void {
    for (const child of node.children) if (child.isNamed && child !== except) this.visit(child);
  }

  visit(node: SyntaxNode): void {
    const { references } = this.sheet;
    switch (node.type) {
      case "variable_name":
      case "text":
      case "namespace_use_declaration":
        return;
      case "name":
      case "qualified_name":
      case "relative_name":
        if (node.role === "name" || node.text.startsWith("__")) return;
        if (shortName(node.text) === "PHP_BINARY") references.signals.add(Signal.namesProgram);
        return void references.uses.add(this.root("const", node.text, node.line));
      case "named_type":
        return this.#class(node.children[0], this.injects);
      case "base_clause":
      case "class_interface_clause":
      case "use_declaration":
      case "attribute":
        return node.namedChildren.forEach((part) => NAME.test(part.type) ? this.#class(part, true) : this.visit(part));
      case "object_creation_expression":
        return this.#creation(node);
      case "anonymous_class":
      case "class_declaration":
        return this.#innerClass(node);
      case "function_call_expression":
        return this.#functionCall(node);
      case "member_call_expression":
      case "nullsafe_member_call_expression":
        return this.#member(node, node.field("object")!, node.field("name"));
      case "scoped_call_expression":
        return this.#member(node, node.field("scope")!, node.field("name"));
      case "class_constant_access_expression":
        return this.#member(node, node.children[0], node.children.at(-1));
      case "scoped_property_access_expression":
        return this.#class(node.field("scope")!, true);
      case "include_expression":
      case "include_once_expression":
      case "require_expression":
      case "require_once_expression":
        return this.#include(node.children[1]);
      case "simple_parameter":
      case "property_promotion_parameter":
      case "variadic_parameter":
        this.locals.assign(node.field("name")?.text ?? "");
        return this.visitChildren(node);
      case "foreach_statement":
        node.namedChildren[1]?.walk((part) => void (part.type === "variable_name" && this.locals.assign(part.text)));
        return this.visitChildren(node);
      case "assignment_expression":
      case "augmented_assignment_expression":
        return this.#assignment(node);
      case "array_creation_expression":
        return this.#array(node);
      case "binary_expression":
        if (isConcatenation(node)) return this.#string(node);
        if (node.children[1].type !== "instanceof") return this.visitChildren(node);
        this.visit(node.children[0]);
        return NAME.test(node.children[2].type) ? this.#class(node.children[2], false) : this.visit(node.children[2]);
      case "shell_command_expression":
        references.signals.add(Signal.spawns);
        return this.#string(node);
      case "string":
      case "encapsed_string":
      case "heredoc":
      case "nowdoc":
        return this.#string(node);
      case "subscript_expression":
        // A key that is only looked up names nothing.
        return this.visitChildren(node, node.child("string"));
      default:
        return this.visitChildren(node);
    }
  }

  /** Records text, which may name a method, a function, a class or a file. */
  text(written: string, line: number): void {
    if (written.length > MAX_TEXT || this.#inAutoloader) return;
    const { sheet, sheet: { references } } = this;
    const text = written.includes("%") ? formatted(written) : written;
    const [, name, method] = CALLABLE.exec(text) ?? [];
    if (PROGRAM.test(text)) references.signals.add(Signal.namesProgram);
    if (name === undefined) {
      sheet.path(text);
      // A script may be run, and the files of a pattern may be included and their classes built.
      for (const [script] of text.matchAll(/(?<!\S)\S*[^\s*]\S*\.(?:php|phtml)\b/g)) {
        sheet.useWhole(`script ${script}`, line);
      }
    } else if (/\p{L}{2}|\*\\\*/u.test(name)) {
      sheet.useWhole(`named ${name}`, line);
      if (method !== undefined && !name.includes("*")) {
        references.uses.add(`${this.root("class", `\\${name}`, line)}.${memberPattern(method)}`);
      }
      const member = method ?? name;
      if (!member.includes("\\") && suggestsMember(member)) references.members.add(memberPattern(member));
    }
  }

  #string(node: SyntaxNode): void {
    this.text(textOf(node, this), node.line);
    this.#visitComputedParts(node);
  }

  #visitComputedParts(node: SyntaxNode): void {
    for (const part of operandsOf(node)) STRING.test(part.type) ? this.visitChildren(part) : this.visit(part);
  }

  #class(node: SyntaxNode, isUse: boolean): void {
    const { references } = this.sheet;
    if (OWN_CLASS.test(node.text)) return;
    if (!NAME.test(node.type)) return this.#computedClass(node);
    (isUse ? references.uses : references.mentions).add(this.root("class", node.text, node.line));
  }

  /** What is known of the name was followed where it was spelled. */
  #computedClass(node: SyntaxNode): void {
    if (!/\p{L}/u.test(textOf(node, this))) this.sheet.references.signals.add(Signal.computesClass);
    this.visit(node);
  }

  #creation(node: SyntaxNode): void {
    const type = node.namedChildren[0];
    if (type.type === "anonymous_class") return this.visit(type);
    this.#class(type, true);
    const name = shortName(type.text);
    const [first] = argumentsOf(node);
    if (name === "ReflectionClassConstant") this.sheet.references.signals.add(Signal.computesConstant);
    if (name === "ReflectionClass" && first && first.type !== "class_constant_access_expression") {
      this.#computedClass(first);
    }
    this.#call(name, node, type);
  }

  /** A class inside a function is part of the function, and its `$this` is another object. */
  #innerClass(node: SyntaxNode): void {
    const outer = this.className;
    this.className = undefined;
    this.visitChildren(node);
    this.className = outer;
  }

  #functionCall(node: SyntaxNode): void {
    const callee = node.field("function")!;
    if (!NAME.test(callee.type)) return this.visitChildren(node);
    this.sheet.references.uses.add(this.root("function", callee.text, node.line));
    const name = shortName(callee.text);
    const [first] = argumentsOf(node);
    if (name.startsWith("call_user_func") && first?.type === "array_creation_expression") this.#callablePair(first);
    if (name === "constant") this.sheet.references.signals.add(Signal.computesConstant);
    if (name === "sprintf") this.text(textOf(node, this), node.line);
    const outer = this.#inAutoloader;
    this.#inAutoloader ||= name === "spl_autoload_register";
    this.#call(name, node, callee);
    this.#inAutoloader = outer;
  }

  /** Visits the arguments of a call, and follows those that the callee is known to take for names. */
  #call(name: string, node: SyntaxNode, callee: SyntaxNode): void {
    const { members } = this.sheet.references;
    const position = METHOD_ARGUMENT.get(name);
    if (position !== undefined && argumentsOf(node)[position]) {
      members.add(memberPattern(textOf(argumentsOf(node)[position], this)));
    } else if (LISTS_METHODS.test(name)) members.add("*");
    else if (/^get(?:Reflection)?Constants?$/.test(name)) this.sheet.references.signals.add(Signal.computesConstant);
    else if (TAKES_PATH.test(name) && !this.#inAutoloader) this.sheet.path(textOf(argumentsOf(node)[0], this), true);
    this.visitChildren(node, callee);
  }

  #member(node: SyntaxNode, receiver: SyntaxNode, name: SyntaxNode | undefined): void {
    const { references } = this.sheet;
    const isSpelled = name?.type === "name" && name.children.length === 0;
    const written = isSpelled ? name.text : memberPattern(textOf(name, this));
    const isStatic = node.children[1].type === "::";
    const isClassName = isStatic && NAME.test(receiver.type) && !OWN_CLASS.test(receiver.text);
    if (written === "class" && isStatic) return isClassName ? this.#class(receiver, true) : this.visit(receiver);
    const isMethod = node.type !== "class_constant_access_expression";
    if (!isMethod && !isSpelled) references.signals.add(Signal.computesConstant);
    for (const member of isMethod ? new Set([written, usualSpelling(written)]) : isSpelled ? [written] : []) {
      if (isClassName) references.uses.add(`${this.root("class", receiver.text, node.line)}.${member}`);
      else (this.#isOwn(receiver) ? references.own : references.members).add(member);
    }
    if (isStatic && !(isClassName && isSpelled)) this.#class(receiver, true);
    else if (!isStatic) this.visit(receiver);
    if (name && !isSpelled) this.visit(name);
    if (isMethod) this.#call(written, node, receiver);
  }

  #isOwn(receiver: SyntaxNode): boolean {
    return this.className !== undefined && (receiver.type === "relative_scope" || receiver.text === "$this");
  }

  #array(node: SyntaxNode): void {
    const [receiver, method, more] = node.namedChildren;
    const isReceiver = method && !more && receiver.children.length === 1 &&
      /^\$this$|^[\w\\]+::class$/.test(receiver.text);
    if (isReceiver && method.children.length === 1 && method.text[0] === "$") this.#callablePair(node);
    this.visitChildren(node);
  }

  /** `[$object, $method]` */
  #callablePair(pair: SyntaxNode): void {
    const { own, members } = this.sheet.references;
    const [receiver, method] = pair.namedChildren.map((element) => element.children[0]);
    if (method) (this.#isOwn(receiver) ? own : members).add(memberPattern(textOf(method, this)));
  }

  #assignment(node: SyntaxNode): void {
    this.visitChildren(node);
    const [left, operator, right] = node.children;
    if (left.type !== "variable_name") return;
    const text = textOf(right, this);
    if (operator.type === ".=") this.text(joinTexts([this.locals.textOf(left.text), text]), node.line);
    this.locals.assign(left.text, operator.type === "=" ? text : "*");
  }

  #include(path: SyntaxNode): void {
    const text = textOf(path, this);
    if (this.#inAutoloader && text.includes("*")) return;
    if (/^[*/]*(?:\.\w+)?$/.test(text)) this.sheet.references.signals.add(Signal.includesAny);
    else this.sheet.load(`include ${text}`, path.line);
    if (!/\.(?:php|phtml)$/.test(text)) this.sheet.path(text, true);
    this.#visitComputedParts(path.type === "parenthesized_expression" ? path.namedChildren[0] : path);
  }
}
