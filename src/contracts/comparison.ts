import { type ContractChange, contractChange } from "./contract_change.ts";
import type { Difference } from "./difference.ts";
import type { Item } from "./documents/item.ts";
import type { Contract } from "./documents/load_contract.ts";
import type { References } from "./documents/references.ts";
import { sameContent, type Sides } from "./documents/same_content.ts";
import { type Direction, isWorse, type Level, RULES } from "./rules.ts";
import { pointerOf, SchemaPairs, type Trail } from "./schema/schema_pairs.ts";
import { Schemas } from "./schema/schemas.ts";

/** A place in a contract. */
export interface Site {
  /** `POST /orders`, or "" in a contract that has no operations. */
  readonly operation: string;
  /** What follows the operation in a path: `response 200`. */
  readonly part: string;
  /** If absent, a change is held to both directions. */
  readonly direction?: Direction;
  /** Nothing is promised of it, so no change to it breaks. */
  readonly isUnstable?: boolean;
  /** The nearest thing in the new version. */
  readonly at: Item;
}

export function within(site: Site, part: string, at: Item = site.at): Site {
  return { ...site, part: joinWords(site.part, part), at };
}

export function opposite(direction: Direction | undefined): Direction | undefined {
  return direction && (direction === "request" ? "response" : "request");
}

function joinWords(...words: string[]): string {
  return words.filter((word) => word !== "").join(" ");
}

/** A schema, several that all hold, or none, which allows anything. */
type SchemaItems = Item | readonly Item[] | undefined;

interface Entry {
  difference: Difference;
  level: Level;
  readonly path: string;
  readonly at: Item;
  readonly operations: Set<string>;
}

/** Gathers what an adapter finds between two versions of a contract. One edit is one change, however it is reached. */
export class Comparison {
  readonly references: Sides<References>;
  readonly pairs: SchemaPairs;
  readonly #entries = new Map<string, Entry>();
  readonly #places = new WeakMap<Item, string>();

  constructor(readonly before: Contract, readonly after: Contract, readonly now: number) {
    this.references = { before: before.references, after: after.references };
    this.pairs = new SchemaPairs({ before: new Schemas(before), after: new Schemas(after) }, now);
  }

  report(site: Site, difference: Difference): void {
    // Things that were removed all point at what held them.
    const identity = `${site.part} ${typeof difference.before === "string" ? difference.before : ""}`;
    for (const direction of directionsOf(site)) this.#add(site, direction, difference, identity);
  }

  compareSchemas(site: Site, before: SchemaItems, after: SchemaItems, isText = false): void {
    const [old, now] = [before, after].map((items) => [items ?? []].flat());
    for (const direction of directionsOf(site)) {
      const root = this.pairs.compare(old, now, { direction, isText });
      for (const { difference, trail } of this.pairs.differencesBelow(root, now[0] ?? site.at)) {
        this.#add(site, direction, difference, "", trail);
      }
    }
  }

  /** Asks for a review if a construct that no rule covers has changed. */
  compareUnjudged(site: Site, what: string, before: Item | undefined, after: Item | undefined): void {
    if (sameContent(before, after, this.references)) return;
    this.report(site, { rule: "cannot-judge", reason: `${what} changed, and the effect cannot be judged`, at: after });
  }

  changes(contract: string): ContractChange[] {
    return [...this.#entries.values()].map(({ difference: { rule, reason, before, after }, ...entry }) => {
      const operations = [...entry.operations].filter((operation) => operation !== "");
      const { level, path, at } = entry;
      return contractChange(contract, { rule, reason, before, after, level, path, operations, ...at.location });
    });
  }

  /** `identity` tells apart differences that share a place and a reason. */
  #add(site: Site, direction: Direction, difference: Difference, identity: string, trail?: Trail): void {
    const { rule, reason, step = "", at = trail?.at ?? site.at } = difference;
    const level = site.isUnstable ? "info" : RULES[rule][direction];
    let place = this.#places.get(at);
    if (place === undefined) this.#places.set(at, place = JSON.stringify([at.file.path, at.keys]));
    const key = [site.direction, site.isUnstable, place, identity, step, reason].join("\n");
    let entry = this.#entries.get(key);
    if (!entry) {
      const path = joinWords(site.operation, site.part, (trail ? pointerOf(trail) : "") + step) || "/";
      this.#entries.set(key, entry = { difference, level, path, at, operations: new Set() });
    }
    if (isWorse(level, entry.level)) Object.assign(entry, { difference, level });
    entry.operations.add(site.operation);
  }
}

function directionsOf(site: Site): Direction[] {
  return site.direction ? [site.direction] : ["request", "response"];
}
