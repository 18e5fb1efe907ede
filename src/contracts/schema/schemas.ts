import { remember } from "../../model/collections.ts";
import { isMapping } from "../../model/mapping.ts";
import type { Item } from "../documents/item.ts";
import type { Contract } from "../documents/load_contract.ts";
import { REFERENCE_KEYS, type References } from "../documents/references.ts";
import { isProse } from "./keywords.ts";
import { type Branch, isCombinator, Shape, UNIONS } from "./shape.ts";

/** A schema in normal form: a value fits it if it fits one of its shapes. */
export interface Schema {
  readonly id: number;
  readonly shapes: readonly Shape[];
  /** What holds whichever branch is taken. */
  readonly common: Shape;
  readonly at: Item | undefined;
  /** The schemas that `allOf` joins in it, if there are several. */
  readonly members: readonly Item[];
}

/** Schemas that all hold, with `$ref` and `allOf` taken apart. */
interface Conjunction {
  readonly parts: Item[];
  readonly unions: Item[];
  readonly seen: Set<unknown>;
}

/** Unions side by side multiply. Past this, they are only checked for being unchanged. */
const MAX_SHAPES = 10_000;

/**
 * Puts the schemas of one version of a contract in normal form, one level at a time and each once. Names, order and
 * the way in which a schema is split over `$ref` and `allOf` leave no trace.
 */
export class Schemas {
  readonly references: References;
  /** OpenAPI 3.0 has `nullable`, and ignores whatever stands beside a `$ref`. */
  readonly #isOpenApi30: boolean;
  readonly #ids = new Map<unknown, number>();
  readonly #schemas = new Map<string, Schema>();

  constructor(contract: Contract) {
    this.references = contract.references;
    this.#isOpenApi30 = contract.format === "openapi" && !contract.version.startsWith("3.1");
  }

  /** The schema that holds where all of `items` do. With none, it allows anything. */
  of(items: readonly Item[]): Schema {
    const all = this.#join({ parts: [], unions: [], seen: new Set() }, items);
    const idOf = (item: Item) => remember(this.#ids, item.value, () => this.#ids.size);
    return remember(this.#schemas, [...all.parts, ...all.unions].map(idOf).sort().join(), () => {
      const common = new Shape(all.parts, this.#isOpenApi30);
      const shapes = all.unions.length === 0 ? [common] : this.#distribute(all);
      const members = items.length === 1 && all.parts.length > 1 ? all.parts : [];
      if (!shapes) common.opaque.set("oneOf", all.unions);
      return { id: this.#schemas.size, shapes: shapes ?? [common], common, at: all.parts[0] ?? all.unions[0], members };
    });
  }

  #join(into: Conjunction, items: readonly Item[]): Conjunction {
    const pending = [...items];
    for (const item of pending) {
      const { value } = item;
      // A name with nothing after it is how YAML writers say "anything".
      if (value === true || value === null || into.seen.has(value)) continue;
      into.seen.add(value);
      if (value === false) into.parts.push(item);
      else if (!isMapping(value)) throw item.fault(`"${item.key}" must be a schema`);
      else if (this.#isOpenApi30 && "$ref" in value) pending.push(this.references.follow(item));
      else {
        if ("$ref" in value) this.references.follow(item); // Refuses a circle of bare references.
        let constrains = false;
        for (const key of Object.keys(value)) {
          if (!isCombinator(key, value[key])) constrains ||= !isProse(key);
          else if (REFERENCE_KEYS.includes(key)) pending.push(this.references.target(item.get(key)!));
          else if (UNIONS.includes(key)) into.unions.push(item.get(key)!);
          else for (const element of item.get(key)!.elements()) pending.push(element);
        }
        if (constrains) into.parts.push(item);
      }
    }
    return into;
  }

  /** One shape for each way to choose among the unions' branches, or `undefined` if there are too many. */
  #distribute(all: Conjunction): Shape[] | undefined {
    const shapes: Shape[] = [];
    const pending: [Conjunction, Branch?][] = [[all]];
    for (const [{ parts, unions: [union, ...unions], seen }, outer] of pending) {
      if (!union) {
        shapes.push(new Shape(parts, this.#isOpenApi30, outer));
        continue;
      }
      const items = union.elements();
      const targets = items.map((item) => this.references.follow(item));
      // A subtype inherits the union in which its parent lists it, and is itself the branch that holds.
      if (items.length === 0 || targets.some((target) => target.value !== false && seen.has(target.value))) {
        pending.push([{ parts, unions, seen }, outer]);
        continue;
      }
      if (pending.length + items.length > 2 * MAX_SHAPES) return undefined;
      const isOneOf = outer?.isOneOf || union.key === "oneOf" && items.length > 1;
      items.forEach((item, index) => {
        const name = item === targets[index] ? item.text("title") : targets[index].name || targets[index].file.path;
        const chosen = this.#join({ parts: [...parts], unions: [...unions], seen: new Set(seen) }, [item]);
        pending.push([chosen, { item, name: name ?? outer?.name, isOneOf }]);
      });
    }
    return shapes;
  }
}
