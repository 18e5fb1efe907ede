import type * as t from "@babel/types";
import type { Hash } from "../../../model/facts.ts";
import { Hasher, hashText } from "../../../model/hash.ts";
import { isTypeOnly, TYPE_KEYS, unwrap } from "./syntax.ts";

const LAYOUT_KEYS = new Set(["type", "start", "end", "loc", "range", "extra", "shorthand"]);
/** The types of node that are not simply hashed key by key: wrappers, declarations that may be erased, and layout. */
const SPECIAL =
  /^(?:TS|Declare|TypeCast|TypeAlias|Opaque|Interface|Export|Class|VariableDeclaration|Empty|JSXText|JSXExpressionContainer|TemplateElement)/;

/** One of the grammar's own few words: a type of node or a key. Its code is cheaper to hash than its letters. */
interface Word {
  readonly code: number;
  readonly isLayout: boolean;
  readonly isErased: boolean;
  readonly isSpecial: boolean;
}
const words = new Map<string, Word>();

function wordOf(text: string): Word {
  let word = words.get(text);
  if (word === undefined) {
    word = {
      code: hashText(text) | 0,
      isLayout: LAYOUT_KEYS.has(text),
      isErased: TYPE_KEYS.has(text),
      isSpecial: SPECIAL.test(text),
    };
    words.set(text, word);
  }
  return word;
}

/** Hashes syntax twice over in one pass: what runs, and what only the type checker sees. */
export class SyntaxHasher {
  readonly code = new Hasher();
  readonly types = new Hasher();
  readonly #typeNames?: Set<string>;
  #holes?: ReadonlySet<t.Node>;

  /** Every name that a type refers to is added to `typeNames`. */
  constructor(typeNames?: Set<string>) {
    this.#typeNames = typeNames;
  }

  /** Adds a node, without what is inside `holes`. */
  add(node: t.Node | null | undefined, holes?: ReadonlySet<t.Node>): this {
    this.#holes = holes?.size ? holes : undefined;
    if (node) this.#node(node, this.code);
    return this;
  }

  /** Adds a node whose types are compiled into decorator metadata, and so are code. */
  addWithTypes(node: t.Node): this {
    this.code.hash(new SyntaxHasher().add(node).types.digest());
    return this.add(node);
  }

  get hash(): Hash {
    return this.code.digest();
  }

  #node(node: t.Node, into: Hasher): void {
    if (this.#holes?.has(node)) return void into.int(0);
    const { code, isSpecial } = wordOf(node.type);
    if (isSpecial && this.#special(node, into)) return;
    into.int(code);
    // Most nodes are names, strings and the calls that join them, so those take a short way.
    switch (node.type) {
      case "Identifier":
        if (into !== this.code) this.#typeNames?.add(node.name);
        if (node.typeAnnotation || node.optional) {
          this.#value([node.name, node.typeAnnotation, node.optional], this.types);
        }
        if (node.decorators?.length) this.#value([node.decorators, node.typeAnnotation], into);
        return void into.text(node.name);
      case "StringLiteral":
        return void into.text(node.value);
      case "MemberExpression":
        this.#node(node.object, into.int(Number(node.computed)));
        return this.#node(node.property, into);
    }
    const decorated = !!(node as t.ClassMethod).decorators?.length;
    const typesBefore = decorated ? this.types.digest() : 0;
    for (const key in node) {
      const value = node[key as keyof t.Node] as unknown;
      if (value === null || value === undefined || value === false) continue;
      const word = wordOf(key);
      if (word.isLayout || (Array.isArray(value) && value.length === 0)) continue;
      const isErased = word.isErased || (key === "optional" && !node.type.startsWith("Optional"));
      this.#value(value, (isErased ? this.types : into).int(word.code));
    }
    if (decorated) into.hash(typesBefore).hash(this.types.digest());
    into.int(-1);
  }

  /** Says whether it has dealt with the node. */
  #special(node: t.Node, into: Hasher): boolean {
    if (into === this.code && unwrap(node) !== node) {
      const { typeAnnotation, typeArguments, expression } = node as t.TSAsExpression & { typeArguments?: t.Node };
      this.#value([node.type, typeAnnotation, typeArguments], this.types);
      this.#node(expression, into);
    } else if (into === this.code && isTypeOnly(node)) this.#node(node, this.types);
    else if (node.type === "TemplateElement") into.text(node.value.raw);
    else if (node.type === "JSXText") {
      // Space around a line break is layout; on one line it is text.
      const text = node.value.replace(/^[ \t]*\n[ \t\n]*|\n[ \t\n]*$/g, "").replace(/\n[ \t\n]*/g, " ");
      if (text !== "") into.text(text);
    } else if (node.type === "JSXExpressionContainer") return node.expression.type === "JSXEmptyExpression";
    else return node.type === "EmptyStatement";
    return true;
  }

  #value(value: unknown, into: Hasher): void {
    if (typeof value === "string") into.text(value);
    else if (Array.isArray(value)) {
      for (const item of value) this.#value(item, into);
    } else if (typeof value === "object" && value !== null) this.#node(value as t.Node, into);
    else into.text(String(value));
  }
}
