import { canonicalJson } from "../../model/canonical_json.ts";
import { append } from "../../model/collections.ts";
import { isMapping } from "../../model/mapping.ts";
import type { Item } from "../documents/item.ts";
import { REFERENCE_KEYS } from "../documents/references.ts";
import { ALL_TYPES, ANNOTATIONS, isProse, KEYWORDS, type Kind, typeOfValue } from "./keywords.ts";

export const UNIONS: readonly string[] = ["oneOf", "anyOf"];

/** Whether a key only joins schemas, which is done before a shape is made. */
export function isCombinator(key: string, value: unknown): boolean {
  return REFERENCE_KEYS.includes(key) || (key === "allOf" || UNIONS.includes(key)) && Array.isArray(value);
}

/** How a shape came to be one of several. */
export interface Branch {
  readonly item: Item;
  /** The name of the schema that it refers to. */
  readonly name?: string;
  readonly isOneOf: boolean;
}

const NONE: readonly Item[] = [];

/** A schema with no choice left in it: all its parts hold at once. */
export class Shape {
  /** Each keyword, from every part that has it. */
  readonly keywords: Map<string, Item[]> = new Map();
  /** What is not understood, by key. */
  readonly opaque: Map<string, Item[]> = new Map();
  types: ReadonlySet<string> = ALL_TYPES;
  /** The values of `enum` and `const`, by their canonical JSON. */
  values: ReadonlyMap<string, unknown> | undefined;

  constructor(readonly parts: readonly Item[], hasNullable: boolean, readonly branch?: Branch) {
    // In 3.0 `nullable` widens only the `type` beside it, so a part with a type and no `nullable` excludes null.
    for (const part of parts) {
      if (part.value === false) this.types = new Set();
      if (!isMapping(part.value)) continue;
      for (const [key, value] of Object.entries(part.value)) {
        if (isProse(key) || isCombinator(key, value)) continue;
        const isUnderstood = ANNOTATIONS.has(key) || KEYWORDS.get(key)?.isValid(value);
        append(isUnderstood ? this.keywords : this.opaque, key, part.get(key)!);
        if (!isUnderstood) continue;
        if (key === "enum" || key === "const") this.#allowValues(key === "enum" ? value as unknown[] : [value]);
        if (key !== "type") continue;
        const types = [value].flat().map(String);
        if (types.includes("number")) types.push("integer");
        if (hasNullable && part.value.nullable === true) types.push("null");
        this.#allowTypes(types);
      }
    }
    if (this.values) {
      const types = [...this.values.values()].map(typeOfValue);
      this.#allowTypes(types.includes("number") ? [...types, "integer"] : types);
    }
  }

  all(keyword: string): readonly Item[] {
    return this.keywords.get(keyword) ?? NONE;
  }

  first(keyword: string): Item | undefined {
    return this.keywords.get(keyword)?.[0];
  }

  is(keyword: string): boolean {
    return this.all(keyword).some((item) => item.value === true);
  }

  /** The schemas under a keyword such as `properties`, by name. */
  named(keyword: string): Map<string, Item[]> {
    const named = new Map<string, Item[]>();
    for (const item of this.all(keyword)) for (const member of item.members()) append(named, member.name, member);
    return named;
  }

  /** The entries of `required`, by name. */
  required(): Map<string, Item> {
    return new Map(this.all("required").flatMap((list) => list.elements()).map((item) => [String(item.value), item]));
  }

  allows(kind: Kind): boolean {
    return this.types.has(kind === "number" ? "integer" : kind);
  }

  /** The keywords that constrain values of one kind, apart from their type and their enum. */
  constraintsOn(kind: Kind): string[] {
    return [...this.keywords.keys()].filter((key) =>
      !["type", "enum", "const"].includes(key) && (key !== "format" || kind === "string" || kind === "number") &&
      KEYWORDS.has(key) && (KEYWORDS.get(key)!.kind ?? kind) === kind
    );
  }

  /** The enum's values of one kind, or `undefined` if it allows any. */
  valuesOf(kind: Kind): Map<string, unknown> | undefined {
    if (!this.values || kind === "null") return undefined;
    const isOfKind = (value: unknown) => typeOfValue(value).replace("integer", "number") === kind;
    const values = new Map([...this.values].filter(([, value]) => isOfKind(value)));
    return kind === "boolean" && values.size === 2 ? undefined : values;
  }

  /** Where to point for the shape as a whole. */
  get at(): Item | undefined {
    return this.branch?.item ?? this.parts[0];
  }

  #allowTypes(types: readonly string[]): void {
    this.types = new Set(types.filter((type) => this.types.has(type)));
  }

  #allowValues(values: readonly unknown[]): void {
    const entries = values.map((value): [string, unknown] => [canonicalJson(value), value]);
    this.values = new Map(entries.filter(([text]) => this.values?.has(text) ?? true));
  }
}
