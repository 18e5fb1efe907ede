import type { Chain } from "../../model/facts.ts";
import type { FactSheet } from "../scripting/fact_sheet.ts";
import { MAX_TEXT, memberPattern, suggestsMember, TextLocals } from "../scripting/text_patterns.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { anyEndingIn, LOAD_PATH, PROGRAM, Signal, SIGNAL_OF_NAME } from "./conventions.ts";
import { followSpecialCall } from "./special_calls.ts";
import { constantOf, isSum, nameOfCall, operandsOf, type Place, textOf } from "./text_of.ts";

const METHOD_NAME = /^[\p{L}_*][\p{L}\p{N}_*]*[?!=]?$/u;
const CONSTANT_NAME = /^(?:::)?(?:\p{Lu}|\*(?:::)?\p{Lu})[\p{L}\p{N}_:*]*$/u;

/** Records what Ruby code refers to. */
export class RubyWalker implements Place {
  locals: TextLocals = new TextLocals();
  readonly constants: Map<string, string> = new Map();
  /** The full names of the enclosing classes and modules, innermost first. */
  nesting: readonly string[] = [];
  /** The patterns that the code has listed files by, which a computed `require` then loads. */
  globs: string[] = [];

  /** Here `get` and `post` are no requests: they draw routes, or are the methods of an ordinary class. */
  sendsNoRequests = false;

  /** `lift` may make a unit of a call, and then says so. */
  constructor(readonly sheet: FactSheet, readonly lift: (call: SyntaxNode) => boolean) {}

  /** How the resolver is asked for a constant, or a pattern of constants, written here. */
  specifierOf(written: string): string {
    return `const ${[written, ...this.nesting].join(" ")}`;
  }

  /** The root of chains that start at a constant written here. */
  root(written: string, line: number): Chain {
    // Its scope keeps it apart from the file's own units, which the resolver finds as it does any others.
    return this.sheet.bind(
      `${written.replaceAll("*", "?")} in ${this.nesting[0] ?? "main"}`,
      this.specifierOf(written),
      line,
    );
  }

  visitChildren(node: SyntaxNode, except?: SyntaxNode): void {
    for (const child of node.children) if (child.isNamed && child !== except) this.visit(child);
  }

  visit(node: SyntaxNode): void {
    switch (node.type) {
      case "identifier":
        return this.locals.has(node.text) ? undefined : this.method(node.text);
      case "constant":
      case "scope_resolution":
        return this.#constant(node);
      case "call":
        return this.#call(node);
      case "assignment":
      case "operator_assignment":
        return this.#assignment(node);
      case "method":
      case "singleton_method":
        return this.#definition(node);
      case "block":
      case "do_block":
      case "lambda":
        return this.locals.within(() => this.visitChildren(node));
      case "method_parameters":
      case "block_parameters":
      case "lambda_parameters":
      case "destructured_parameter":
        return node.namedChildren.forEach((parameter) => this.#parameter(parameter));
      case "exception_variable":
        return this.#assignTo(node.namedChildren[0], "*");
      case "pair":
        // `total:` alone is short for `total: total`.
        if (!node.field("value") && !this.locals.has(node.children[0].text)) this.method(node.children[0].text);
        return this.visitChildren(node);
      case "element_reference":
        if (node.children[0].text === "Dir") {
          for (const part of node.namedChildren.slice(1)) this.glob(part);
        }
        return this.visitChildren(node);
      case "binary":
        if (node.children[0].type === "global_variable" && LOAD_PATH.test(node.children[0].text)) return;
        return isSum(node) ? this.#string(node) : this.visitChildren(node);
      case "subshell":
        this.sheet.references.signals.add(Signal.spawns);
        return this.#string(node);
      case "string":
      case "bare_string":
      case "bare_symbol":
      case "simple_symbol":
      case "delimited_symbol":
        return this.#string(node);
      default:
        return this.visitChildren(node);
    }
  }

  /** Records a call of a method, or of all that fit a pattern. A class can gain methods anywhere, so `self` is no help. */
  method(name: string): void {
    const { members, signals } = this.sheet.references;
    if (/^\*[?!=]$/.test(name)) return void signals.add(anyEndingIn(name[1]));
    members.add(name);
    const signal = SIGNAL_OF_NAME.get(name);
    if (signal) signals.add(signal);
    // RSpec's `be_open` calls `open?`, and `have_seat` calls `has_seat?`.
    if (name.startsWith("be_")) members.add(`${name.replace(/^be_(?:an?_)?/, "")}?`).add(`${name.slice(3)}s?`);
    else if (name.startsWith("have_")) members.add(`has_${name.slice(5)}?`);
  }

  /** Records text, which may name a method, a constant or a file. */
  text(text: string, line: number): void {
    if (text.length > MAX_TEXT) return;
    const { sheet, sheet: { references } } = this;
    if (PROGRAM.test(text)) references.signals.add(Signal.namesProgram);
    if (CONSTANT_NAME.test(text)) {
      if (/\p{L}{2}/u.test(text)) sheet.useWhole(this.specifierOf(text), line);
    } else if (METHOD_NAME.test(text)) {
      if (suggestsMember(text)) {
        references.members.add(memberPattern(text));
      }
    } else {
      sheet.path(text);
      for (const [script] of text.matchAll(/(?<!\S)\S*[^\s*/]\.(?:rb|ru|rake)\b/g)) {
        sheet.load(`require ${script}`, line);
      }
    }
  }

  glob(pattern: SyntaxNode): void {
    const text = textOf(pattern, this);
    this.globs.push(text);
    this.sheet.path(text, true);
  }

  /** Visits the code inside an expression whose text has been dealt with. */
  visitComputedParts(node: SyntaxNode): void {
    node.walk((part) => {
      if (part.type === "string") this.visitChildren(part);
      else if (part.type === "call" && part.field("receiver")?.text === "File") return true;
      else if (part.type === "argument_list" || isSum(part)) return true;
      else if (part.isNamed && part.role !== "method") this.visit(part);
      return false;
    });
  }

  #string(node: SyntaxNode): void {
    this.text(textOf(node, this), node.line);
    if (!isSum(node)) return this.visitChildren(node);
    for (const operand of operandsOf(node)) this.visit(operand);
  }

  #constant(node: SyntaxNode): void {
    const { references } = this.sheet;
    const written = constantOf(node);
    if (written === undefined) {
      references.uses.add(this.root(`*::${node.field("name")!.text}`, node.line));
      return this.visit(node.field("scope")!);
    }
    references.uses.add(this.root(written, node.line));
    const signal = SIGNAL_OF_NAME.get(/\w+/.exec(written)?.[0] ?? "");
    if (signal) references.signals.add(signal);
  }

  #call(node: SyntaxNode): void {
    if (this.lift(node)) return;
    const receiver = node.field("receiver");
    if (receiver) this.visit(receiver);
    const name = nameOfCall(node);
    this.method(name);
    const [list, block] = [node.field("arguments"), node.field("block")];
    if (!followSpecialCall(node, name, this) && list) this.visit(list);
    if (!block) return;
    const outer = this.sendsNoRequests;
    this.sendsNoRequests ||= receiver?.text.endsWith("routes") ?? false;
    this.visit(block);
    this.sendsNoRequests = outer;
  }

  #assignment(node: SyntaxNode): void {
    const [left, right] = [node.field("left")!, node.field("right")];
    if (right) this.visit(right);
    if (node.type === "operator_assignment") this.visit(left);
    this.#assignTo(left, node.type === "assignment" && left.type === "identifier" ? textOf(right, this) : "*");
  }

  #assignTo(target: SyntaxNode, text: string): void {
    if (target.type === "identifier") this.locals.assign(target.text, text);
    else if (target.type === "call") {
      this.method(`${nameOfCall(target)}=`);
      this.visitChildren(target, target.field("method"));
    } else if (/left_assignment|rest_assignment/.test(target.type)) {
      for (const part of target.namedChildren) this.#assignTo(part, "*");
    } else this.visit(target);
  }

  #definition(node: SyntaxNode): void {
    const outer = this.locals;
    this.locals = new TextLocals();
    this.visitChildren(node, node.field("name"));
    this.locals = outer;
  }

  #parameter(node: SyntaxNode): void {
    const name = node.type === "identifier" ? node : node.field("name");
    if (!name) return this.visit(node);
    this.visitChildren(node, name);
    this.locals.add(name.text, { text: "*" });
  }
}
