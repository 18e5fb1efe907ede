import { canonicalJson } from "../../model/canonical_json.ts";
import { hashText } from "../../model/hash.ts";
import type { SchemaScope } from "../difference.ts";
import type { Item } from "../documents/item.ts";
import { pairByLikeness } from "../pair_up.ts";
import type { Kind } from "./keywords.ts";
import type { Shape } from "./shape.ts";

/** Keywords whose schemas all hold for a value or its parts, with the step to those. */
const FURTHER: Partial<Record<Kind, [keyword: string, step: string]>> = {
  string: ["contentSchema", ""],
  array: ["unevaluatedItems", "/*"],
  object: ["propertyNames", ""],
};

/** Compares the constraints that are themselves schemas. */
export function compareSubschemas(before: Shape, after: Shape, kind: Kind, scope: SchemaScope): void {
  const [keyword = "", step = ""] = FURTHER[kind] ?? [];
  compareFurther(keyword, step, before.all(keyword), after.all(keyword), scope);

  for (const [old, now] of pairTests("not", before, after, scope)) scope.descend("", [old], [now], "not");
  for (const [old, now] of kind === "array" ? pairTests("contains", before, after, scope) : []) {
    // With a most that may fit, a wider test refuses some arrays as it admits others.
    scope.descend("/*", [old], [now], after.first("maxContains") ? "contains" : undefined);
  }
  for (const pair of pairTests("if", before, after, scope)) {
    scope.descend("", [pair[0]], [pair[1]], "if");
    for (const outcome of ["then", "else"]) {
      const [old, now] = pair.map((item) => [item.parent!.get(outcome) ?? []].flat());
      compareFurther(outcome, "", old, now, scope);
    }
  }
}

/** Compares a further schema that values must fit, and that may have come or gone. */
export function compareFurther(
  label: string,
  step: string,
  before: readonly Item[],
  after: readonly Item[],
  scope: SchemaScope,
): void {
  const [old, now] = [before, after].map((items) => items.filter((item) => item.value !== true));
  if (old.length > 0 && now.length > 0) scope.descend(step, old, now);
  else if (now.length > 0) scope.report({ rule: "constraint-added", reason: `${label} added`, at: now[0] });
  else if (old.length > 0) scope.report({ rule: "constraint-removed", reason: `${label} removed` });
}

/** Several `if`s, as `allOf` often lists, are not one `if` of all their schemas. Those with no partner are reported. */
function pairTests(keyword: string, before: Shape, after: Shape, scope: SchemaScope): [Item, Item][] {
  if (!before.first(keyword) && !after.first(keyword)) return [];
  const { pairs, removed, added } = pairByLikeness(before.all(keyword), after.all(keyword), {
    fingerprint: (item, side, depth) =>
      hashText(
        (keyword === "if" ? ["if", "then", "else"] : [keyword]).map((key) =>
          scope.fingerprints[side].ofSchema(scope.schemas[side].of([item.parent!.get(key) ?? []].flat()), depth)
        ).join(),
      ),
    name: (item) => canonicalJson(item.value),
    tags: () => new Map(),
    features: () => new Set(),
  });
  for (const at of added) scope.report({ rule: "constraint-added", reason: `${keyword} added`, at });
  if (removed.length > 0) scope.report({ rule: "constraint-removed", reason: `${keyword} removed` });
  return pairs;
}
