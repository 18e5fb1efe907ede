import type { Difference, SchemaScope, Usage } from "../difference.ts";
import { ContractFault, type Item } from "../documents/item.ts";
import type { Sides } from "../documents/same_content.ts";
import { compareSchemas } from "./compare_schemas.ts";
import { Fingerprints } from "./fingerprints.ts";
import type { Schema, Schemas } from "./schemas.ts";

/** Two versions of a schema, used one way. */
export interface SchemaPair extends Sides<Schema> {
  readonly usage: Usage;
  readonly differences: Difference[];
  readonly children: { readonly step: string; readonly pair: SchemaPair; readonly at: Item | undefined }[];
  readonly parents: SchemaPair[];
  /** It differs, or something below it does. */
  isDirty: boolean;
  lastWalk: number;
}

/** The shortest way from a root to a pair. */
export interface Trail {
  readonly pair: SchemaPair;
  readonly step: string;
  /** The nearest thing in the new version. */
  readonly at: Item;
  readonly from?: Trail;
}

export function pointerOf(end: Trail): string {
  let pointer = "";
  for (let trail: Trail | undefined = end; trail; trail = trail.from) pointer = trail.step + pointer;
  return pointer;
}

/** GitHub's specification has under a tenth of this. Schemas that multiply through `allOf` can have no end. */
const MAX_PAIRS = 1_000_000;

/**
 * The graph of schema pairs. Each pair is compared once, however many operations use it and whatever cycles it is
 * on, and without recursion, as chains of references can be longer than the stack.
 */
export class SchemaPairs {
  readonly #pairs = new Map<string, SchemaPair>();
  readonly #pending: SchemaPair[] = [];
  #walks = 0;
  readonly fingerprints: Sides<Fingerprints>;

  constructor(readonly schemas: Sides<Schemas>, readonly now: number) {
    this.fingerprints = { before: new Fingerprints(schemas.before), after: new Fingerprints(schemas.after) };
  }

  /** Compares two schemas and all below them. */
  compare(before: readonly Item[], after: readonly Item[], usage: Usage): SchemaPair {
    const root = this.#pairOf(before, after, usage);
    for (let pair; (pair = this.#pending.pop());) compareSchemas(pair.before, pair.after, this.#scopeOf(pair));
    return root;
  }

  /** The differences at or below a pair, nearest first. */
  *differencesBelow(root: SchemaPair, at: Item): Generator<{ difference: Difference; trail: Trail }> {
    // Every operation of a large API may reach every pair, and a mark on the pair costs far less than a set.
    const walk = root.lastWalk = ++this.#walks;
    const trails: Trail[] = root.isDirty ? [{ pair: root, step: "", at: root.after.at ?? at }] : [];
    for (const trail of trails) {
      for (const difference of trail.pair.differences) yield { difference, trail };
      for (const { pair, step, at } of trail.pair.children) {
        if (!pair.isDirty || pair.lastWalk === walk) continue;
        pair.lastWalk = walk;
        trails.push({ pair, step, at: pair.after.at ?? at ?? trail.at, from: trail });
      }
    }
  }

  #pairOf(oldItems: readonly Item[], newItems: readonly Item[], usage: Usage): SchemaPair {
    const before = this.schemas.before.of(oldItems);
    const after = this.schemas.after.of(newItems);
    const key = `${before.id} ${after.id} ${usage.direction} ${usage.isText} ${usage.under}`;
    let pair = this.#pairs.get(key);
    if (!pair) {
      if (this.#pairs.size >= MAX_PAIRS) {
        const { location } = newItems[0] ?? oldItems[0];
        throw new ContractFault(location, `the schemas combine in more than ${MAX_PAIRS} ways, which is the limit`);
      }
      pair = { before, after, usage, differences: [], children: [], parents: [], isDirty: false, lastWalk: 0 };
      this.#pairs.set(key, pair);
      this.#pending.push(pair);
    }
    return pair;
  }

  #scopeOf(pair: SchemaPair): SchemaScope {
    const { usage } = pair;
    return {
      usage,
      schemas: this.schemas,
      fingerprints: this.fingerprints,
      now: this.now,
      report(difference) {
        const reason = `${difference.reason} under "${usage.under}", where the effect cannot be judged`;
        pair.differences.push(usage.under ? { ...difference, rule: "cannot-judge", reason } : difference);
        markDirty(pair);
      },
      descend: (step, before, after, under) => {
        if (before.length + after.length === 0) return;
        const child = this.#pairOf(before, after, under && !usage.under ? { ...usage, under } : usage);
        pair.children.push({ step, pair: child, at: after[0] });
        child.parents.push(pair);
        if (child.isDirty) markDirty(pair);
      },
    };
  }
}

function markDirty(start: SchemaPair): void {
  const pending = [start];
  for (const pair of pending) {
    if (pair.isDirty) continue;
    pair.isDirty = true;
    for (const parent of pair.parents) pending.push(parent);
  }
}
