import { canonicalJson } from "../../model/canonical_json.ts";
import { remember } from "../../model/collections.ts";
import { hashText } from "../../model/hash.ts";
import type { Item } from "../documents/item.ts";
import { KEYWORDS, type Kind, KINDS } from "./keywords.ts";
import type { Schema, Schemas } from "./schemas.ts";
import type { Shape } from "./shape.ts";

/** Hashes what schemas mean down to a given depth, which bounds the work on cycles. It serves to pair them. */
export class Fingerprints {
  readonly #known = new Map<string, number>();

  constructor(readonly schemas: Schemas) {}

  ofSchema(schema: Schema, depth: number): number {
    return remember(this.#known, `${schema.id} ${depth}`, () => {
      const prints = schema.shapes.flatMap((shape) =>
        KINDS.filter((kind) => shape.allows(kind)).map((kind) => this.ofShape(shape, kind, depth))
      );
      return hashText([...new Set(prints)].sort().join());
    });
  }

  ofShape(shape: Shape, kind: Kind, depth: number): number {
    const below = (items: readonly Item[]) => depth === 0 ? 0 : this.ofSchema(this.schemas.of(items), depth - 1);
    const describe = (keyword: string): unknown[] => {
      const items = shape.all(keyword);
      switch (KEYWORDS.get(keyword)!.holds) {
        case "data":
          return keyword === "required" ? [...shape.required().keys()] : items.map((item) => canonicalJson(item.value));
        case "schemas":
          return items.map((item) =>
            Array.isArray(item.value) ? item.elements().map((e) => below([e])) : below([item])
          );
        case "named schemas":
          return [...shape.named(keyword)].map(([name, members]) =>
            `${name}=${Array.isArray(members[0].value) ? members[0].value : below(members)}`
          );
      }
    };
    const values = [...shape.valuesOf(kind)?.keys() ?? []].sort();
    // A discriminator's mapping holds the names of schemas, which mean nothing here.
    const keywords = shape.constraintsOn(kind).filter((keyword) => keyword !== "discriminator").sort();
    const constraints = keywords.map((keyword) => `${keyword}:${describe(keyword).sort()}`);
    return hashText([kind, kind === "number" && shape.types.has("number"), values, constraints].join(";"));
  }
}
