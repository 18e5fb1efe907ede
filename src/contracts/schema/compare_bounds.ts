import type { SchemaScope } from "../difference.ts";
import type { Item } from "../documents/item.ts";
import type { Kind } from "./keywords.ts";
import type { Shape } from "./shape.ts";

const BOUNDS: Partial<Record<Kind, readonly string[]>> = {
  number: ["minimum", "maximum"],
  string: ["minLength", "maxLength"],
  array: ["minItems", "maxItems", "minContains", "maxContains"],
  object: ["minProperties", "maxProperties"],
};

/** What holds where no bound is written. */
const IMPLIED: Record<string, number> = { minLength: 0, minItems: 0, minProperties: 0, minContains: 1 };

interface Bound {
  /** Negated for an upper bound, so that greater is always tighter. */
  readonly limit: number;
  readonly isExclusive: boolean;
  readonly item?: Item;
}

export function compareBounds(before: Shape, after: Shape, kind: Kind, scope: SchemaScope): void {
  const isInteger = kind === "number" && !(before.types.has("number") && after.types.has("number"));
  for (const keyword of BOUNDS[kind] ?? []) {
    const [old, now] = [before, after].map((shape) => tightest(shape, keyword, isInteger));
    const order = compare(now, old);
    if (order === 0) continue;
    const [from, to] = [old, now].map(describe);
    const values = { before: old.item?.value, after: now.item?.value, at: now.item ?? after.at };
    if (old.limit === -Infinity) scope.report({ rule: "bound-added", reason: `${keyword} of ${to} added`, ...values });
    else {
      const verb = (order > 0) === keyword.startsWith("min") ? "raised" : "lowered";
      const reason = now.item ? `${keyword} ${verb} from ${from} to ${to}` : `${keyword} of ${from} removed`;
      scope.report({ rule: order > 0 ? "bound-tightened" : "bound-loosened", reason, ...values });
    }
  }
}

function tightest(shape: Shape, keyword: string, isInteger: boolean): Bound {
  const exclusive = keyword === "minimum" ? "exclusiveMinimum" : keyword === "maximum" ? "exclusiveMaximum" : "";
  let best: Bound | undefined;
  for (const item of [...shape.all(keyword), ...shape.all(exclusive)]) {
    if (typeof item.value !== "number") continue;
    const limit = keyword.startsWith("min") ? item.value : -item.value;
    // Draft 4 and OpenAPI 3.0 write exclusiveness as a flag beside the bound.
    const isExclusive = item.key === exclusive || item.parent!.get(exclusive)?.value === true;
    const bound = isInteger
      ? { limit: isExclusive ? Math.floor(limit) + 1 : Math.ceil(limit), isExclusive: false, item }
      : { limit, isExclusive, item };
    if (!best || compare(bound, best) > 0) best = bound;
  }
  return best ?? { limit: IMPLIED[keyword] ?? -Infinity, isExclusive: false };
}

function compare(a: Bound, b: Bound): number {
  return a.limit === b.limit ? Number(a.isExclusive) - Number(b.isExclusive) : a.limit - b.limit;
}

function describe({ limit, isExclusive, item }: Bound): string {
  return `${item?.name.match(/^max|Max/) ? -limit : limit}${isExclusive ? " (exclusive)" : ""}`;
}
