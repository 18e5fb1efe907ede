import type * as t from "@babel/types";
import type { Hash } from "../../../model/facts.ts";
import { Hasher, hashText } from "../../../model/hash.ts";
import { isTypeOnly, TYPE_KEYS, unwrap } from "./syntax.ts";

const LAYOUT_KEYS = new Set(["type", "start", "end", "loc", "range", "extra", "shorthand"]);
const codes = new Map<string, number>();

/** A number for one of the grammar's own few words, which is cheaper to hash than its letters. */
function codeOf(word: string): number {
  let code = codes.get(word);
  if (code === undefined) codes.set(word, code = hashText(word) | 0);
  return code;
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
    if (into === this.code) {
      const inner = unwrap(node);
      if (inner !== node) {
        this.#value((node as t.TSAsExpression).typeAnnotation, this.types.int(codeOf(node.type)));
        this.#value((node as t.TSInstantiationExpression).typeArguments, this.types);
        return this.#node((node as t.TSAsExpression).expression, into);
      }
      if (isTypeOnly(node)) return this.#node(node, this.types);
    } else if (node.type === "Identifier") this.#typeNames?.add(node.name);

    if (node.type === "EmptyStatement") return;
    if (node.type === "TemplateElement") return void into.text(node.value.raw);
    if (node.type === "JSXExpressionContainer" && node.expression.type === "JSXEmptyExpression") return;
    if (node.type === "JSXText") {
      // Space around a line break is layout; on one line it is text.
      const text = node.value.replace(/^[ \t]*\n[ \t\n]*|\n[ \t\n]*$/g, "").replace(/\n[ \t\n]*/g, " ");
      if (text !== "") into.text(text);
      return;
    }

    into.int(codeOf(node.type));
    const decorated = !!(node as t.ClassMethod).decorators?.length;
    const typesBefore = decorated ? this.types.digest() : 0;
    for (const key in node) {
      const value = node[key as keyof t.Node] as unknown;
      if (value === null || value === undefined || value === false || LAYOUT_KEYS.has(key)) continue;
      if (Array.isArray(value) && value.length === 0) continue;
      const erased = TYPE_KEYS.has(key) || (key === "optional" && !node.type.startsWith("Optional"));
      if (erased && node.type === "Identifier") this.types.text(node.name);
      this.#value(value, (erased ? this.types : into).int(codeOf(key)));
    }
    if (decorated) into.hash(typesBefore).hash(this.types.digest());
    into.int(-1);
  }

  #value(value: unknown, into: Hasher): void {
    if (typeof value === "string") into.text(value);
    else if (Array.isArray(value)) { for (const item of value) this.#value(item, into); }
    else if (typeof value === "object" && value !== null) this.#node(value as t.Node, into);
    else into.text(String(value));
  }
}
