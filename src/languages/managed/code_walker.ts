import { LocalScopes } from "../local_scopes.ts";
import { ReferenceSet } from "../reference_set.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import type { Declaration } from "./declaration.ts";
import type { FileImports } from "./file_imports.ts";

/** A type that encloses the code being walked. */
export interface Enclosing {
  readonly type: Declaration;
  readonly chain: string;
  readonly names: ReadonlySet<string>;
}

/** `call`: the last segment is called. `mention`: a type that is only tested for. */
export type Usage = "value" | "call" | "type" | "mention";

/** A longer string is no name. */
const MAX_TEXT = 200;
const TYPE_NAME = /^(?:[\p{L}_*][\p{L}\p{N}_*]*\.)+[\p{Lu}*][\p{L}\p{N}_*]*(?=$|[$#+,`])/u;
const MEMBER_PATTERN = /^[\p{L}\p{N}_$*]+$/u;

/** Gathers the references in one declaration's code. A language says what its nodes mean, and this finds their scope. */
export abstract class CodeWalker {
  references: ReferenceSet = new ReferenceSet();
  /** The full names of the imports that the code uses. */
  imported: Set<string> = new Set();
  /** The simple names that the code uses, for rules about frameworks. */
  protected words: Set<string> = new Set();
  /** The file's string constants. */
  readonly #constants = new Map<string, string>();
  #enclosing: readonly Enclosing[] = [];
  readonly #locals = new LocalScopes<string | undefined>();
  #otherReceivers = 0;

  constructor(readonly imports: FileImports) {}

  /** Raised by code that may load any type within its test's reach. */
  protected abstract readonly scanSignal: string;
  /** Records what a node refers to. */
  protected abstract visit(node: SyntaxNode): void;
  /** The text of a string literal with `*` for each computed part, or `undefined` for any other node. */
  protected abstract literalText(node: SyntaxNode): string | undefined;
  /** Raises the signals that the walked code's `words` call for. */
  abstract applyConventions(): void;

  /** Starts afresh, and walks code that lies in these types, innermost first. */
  walk(code: readonly SyntaxNode[], enclosing: readonly Enclosing[], hasOtherReceiver: boolean): void {
    this.references = new ReferenceSet();
    this.imported = new Set();
    this.words = new Set();
    this.#enclosing = enclosing;
    this.#otherReceivers = hasOtherReceiver ? 1 : 0;
    this.scoped(() => code.forEach((node) => this.visit(node)));
    this.applyConventions();
  }

  /** Notes a constant that is one string, so that names built from it keep their constant part. */
  noteConstant(name: string, value: SyntaxNode): void {
    const text = this.literalText(value);
    if (text !== undefined) this.#constants.set(name, this.#constants.has(name) ? "*" : text);
  }

  /** Records a dotted name that starts in the current scope. */
  name(segments: readonly string[], usage: Usage, line: number): void {
    const [root, ...rest] = segments;
    const isType = usage === "type" || usage === "mention";
    const isCallee = usage === "call" && rest.length === 0;
    if (!isType && !isCallee && this.#locals.has(root)) return rest.forEach((name) => this.member(name));

    for (const segment of segments) this.words.add(segment);
    const chains = usage === "mention" ? this.references.mentions : this.references.uses;
    for (const chain of this.candidates(segments, usage, line)) chains.add(chain);
    const holder = this.#enclosing.find(({ names }) => names.has(root));
    // An overload may still come from a base or an import, but a variable or a type hides them.
    const isSettled = !isCallee && (holder !== undefined || this.imports.named.has(root));
    if (!isSettled) {
      for (const type of this.imports.openTypes) this.references.uses.add(type);
      for (const { chain, type } of this.#enclosing.slice(1)) {
        if (hasMembersElsewhere(type)) this.references.uses.add(chain);
      }
    }
    const mayInherit = this.#otherReceivers > 0 || this.#enclosing.some(({ type }) => hasMembersElsewhere(type));
    if (!isSettled && this.imports.openTypes.length > 0) this.references.members.add(root);
    else if (holder || (!isSettled && mayInherit)) this.ownMember(root);
  }

  /** Every chain that a dotted name may stand for. */
  candidates(segments: readonly string[], usage: Usage, line: number): string[] {
    const [root] = segments;
    const written = segments.join(".");
    const holder = this.#enclosing.find(({ names }) => names.has(root));
    const chains = holder ? [`${holder.chain}.${written}`, written] : [written];
    const fullNames = this.imports.named.get(root);
    for (const fullName of fullNames ?? []) this.imported.add(fullName);
    if (fullNames || holder) return chains;
    // In an expression, a capitalised namespace is followed by at least a type and its member.
    const needed = usage === "type" || usage === "mention" || /^\p{Ll}/u.test(root) ? 2 : 3;
    if (segments.length >= needed) chains.push(this.imports.qualified(segments, line));
    return chains;
  }

  /** Records a member used on a receiver of unknown type. */
  protected member(name: string): void {
    this.words.add(name);
    this.references.members.add(name);
  }

  /** Records a member used on `this`, written or not. */
  protected ownMember(name: string): void {
    const isCertain = this.#otherReceivers === 0 && this.#enclosing.length === 1;
    (isCertain ? this.references.own : this.references.members).add(name);
  }

  protected visitChildren(node: SyntaxNode): void {
    for (const child of node.children) if (child.isNamed) this.visit(child);
  }

  /** Visits the children, but for the one that only gives something its name. */
  protected visitExcept(node: SyntaxNode, name: SyntaxNode | undefined): void {
    for (const child of node.children) if (child.isNamed && child !== name) this.visit(child);
  }

  /** Visits what the parser gave up on, where a name may be anything, even a keyword. */
  protected visitError(node: SyntaxNode): void {
    for (const [word] of node.text.matchAll(/[\p{L}_][\p{L}\p{N}_]*/gu)) {
      this.name([word], "call", node.line);
      this.member(word);
    }
    this.visitChildren(node);
  }

  /** Declares a local. `value` is given if it can have no other. */
  protected declare(name: string, value?: SyntaxNode): void {
    this.#locals.add(name, value && this.patternOf(value));
  }

  /** Forgets afterwards the locals that `walk` declares. */
  protected scoped(walk: () => void): void {
    this.#locals.within(walk);
  }

  /** Walks code in which a bare name may be a member of some other object: an anonymous class, a Kotlin lambda. */
  protected withOtherReceiver(walk: () => void): void {
    this.#otherReceivers++;
    this.scoped(walk);
    this.#otherReceivers--;
  }

  /** Visits `a + b + c` without recursion, and takes it as one string if it holds a literal. */
  protected visitSum(node: SyntaxNode): void {
    const operands = operandsOf(node);
    if (operands.length === 1) return this.visitChildren(node);
    if (operands.some((operand) => this.literalText(operand) !== undefined)) this.text(this.patternOf(node), node.line);
    for (const operand of operands) this.visit(operand);
  }

  /** What is known of the text in a variable. */
  protected textOf(name: string): string {
    const text = this.#locals.has(name) ? this.#locals.get(name) : this.#constants.get(name);
    // Text that doubles with each variable must not grow without end.
    return text === undefined || text.length > MAX_TEXT ? "*" : text;
  }

  /** What is known of an expression's text, with `*` for the rest. */
  protected patternOf(node: SyntaxNode): string {
    return operandsOf(node)
      .map((part) => this.literalText(part) ?? (part.type === "identifier" ? this.textOf(part.text) : "*"))
      .join("").replace(/\*+/g, "*");
  }

  /** Records a string, which may name a member, a type or a file. */
  text(text: string, line: number): void {
    if (text.length > MAX_TEXT) return;
    const pattern = text.replace(/%\d*\$?[sd]|\{\d\}/g, "*").replace(/\*+/g, "*");
    this.words.add(`"${pattern}"`);
    const type = TYPE_NAME.exec(pattern)?.[0];
    if (type && /^\p{L}/u.test(type)) this.references.loads.add(this.imports.reflected(type, line, false));
    const path = pattern.replace(/^(?:classpath\*?:|file:)?\/*/, "").replaceAll("\\\\", "/");
    // After such a start, even a bare word is a file or a folder.
    if (path !== pattern && /^[\p{L}\p{N}_-]+$/u.test(path)) this.references.paths.add(path);
    else this.references.addString(path);
  }

  /** Records the name of a type that is loaded by reflection. */
  protected reflectedType(pattern: string, line: number): void {
    const topLevel = pattern.replace(/[$+,`].*/s, "");
    const hasKnownEnd = /^\p{L}|[\p{L}\p{N}]$/u.test(topLevel);
    if (hasKnownEnd) this.references.loads.add(this.imports.reflected(topLevel, line, true));
    else this.references.signals.add(this.scanSignal);
  }

  /** Records the name of a member that is looked up by reflection. */
  protected reflectedMember(pattern: string): void {
    this.references.members.add(MEMBER_PATTERN.test(pattern) ? pattern.replace(/\*.*\*/, "*") : "*");
  }

  /** Whether the walked code uses a name, or holds a string (in quotes), that fits. */
  protected hasWord(pattern: RegExp): boolean {
    for (const word of this.words) if (pattern.test(word)) return true;
    return false;
  }
}

function operandsOf(node: SyntaxNode): SyntaxNode[] {
  const operands: SyntaxNode[] = [];
  let left = node;
  for (; left.type === "binary_expression" && left.children[1].type === "+"; left = left.children[0]) {
    operands.push(left.children[2]);
  }
  operands.push(left);
  return operands.reverse();
}

function hasMembersElsewhere({ bases = [], partial = false }: Declaration): boolean {
  return bases.length > 0 || partial;
}
