import { canonicalJson } from "../../model/canonical_json.ts";
import { listValues } from "../contract_change.ts";
import type { SchemaScope } from "../difference.ts";
import { pairByKey } from "../pair_up.ts";
import type { RuleId } from "../rules.ts";
import type { Kind } from "./keywords.ts";
import type { Shape } from "./shape.ts";

export function compareEnums(before: Shape, after: Shape, kind: Kind, scope: SchemaScope): void {
  const [old, now] = [before, after].map((shape) => shape.valuesOf(kind));
  if (old || now) {
    const at = after.first("enum") ?? after.first("const") ?? after.at;
    const values = { at, before: old && [...old.values()], after: now && [...now.values()] };
    const report = (rule: RuleId, reason: string) => scope.report({ rule, reason, ...values });
    if (!old) report("constraint-added", `now limited to ${listValues(values.after!)}`);
    else if (!now) report("enum-dropped", `no longer limited to ${listValues(values.before!)}`);
    else {
      const { pairs, removed, added } = pairByKey(old, now);
      if (pairs.length === 0) report("enum-replaced", `${listValues(removed)} replaced by ${listValues(added)}`);
      else {
        if (removed.length > 0) report("enum-value-removed", `enum lost ${listValues(removed)}`);
        if (added.length > 0) report("enum-value-added", `enum gained ${listValues(added)}`);
      }
    }
  }

  // An extensible enum tells readers to expect new values, so only a loss counts.
  const [oldOpen, newOpen] = [before, after].map((shape) => shape.first("x-extensible-enum"));
  if (!oldOpen || !newOpen) return;
  const kept = new Set(newOpen.elements().map((item) => canonicalJson(item.value)));
  const lost = (oldOpen.value as unknown[]).filter((value) => !kept.has(canonicalJson(value)));
  if (lost.length > 0) {
    scope.report({ rule: "enum-value-removed", reason: `enum lost ${listValues(lost)}`, at: newOpen });
  }
}

/** Each format holds all the values of those before it in its list. */
const NESTED_FORMATS = [
  ["int8", "int16", "int32", "int64", "bigint"],
  ["uint8", "uint16", "uint32", "uint64"],
  ["float", "double"],
  ["int32", "double"],
  ["uri", "uri-reference", "iri-reference"],
  ["uri", "iri", "iri-reference"],
  ["email", "idn-email"],
  ["hostname", "idn-hostname"],
];

interface ValueKeyword {
  /** Whether this value constrains nothing. */
  isVacuous?(value: unknown, shape: Shape): boolean;
  /** Whether all that `narrow` allows, `wide` does. */
  isWithin?(narrow: unknown, wide: unknown): boolean;
  /** For a value that gave way to one neither wider nor narrower. */
  readonly replaced: RuleId;
  readonly removed?: RuleId;
}

const VALUE_KEYWORDS: Record<string, ValueKeyword> = {
  format: {
    // It only tells a form to hide what is typed.
    isVacuous: (value) => value === "password",
    isWithin: (narrow, wide) =>
      NESTED_FORMATS.some((list) => list.includes(`${narrow}`) && list.indexOf(`${narrow}`) < list.indexOf(`${wide}`)),
    replaced: "constraint-replaced",
  },
  pattern: {
    isVacuous: (value) => /^(\^?\.\*\$?)?$/.test(`${value}`),
    replaced: "cannot-judge",
    removed: "pattern-removed",
  },
  multipleOf: {
    isVacuous: (value, shape) => value === 1 && !shape.types.has("number"),
    // Rounding makes 0.3 a multiple of 0.1, as its writer means.
    isWithin: (narrow, wide) => Number.isInteger(Number((Number(narrow) / Number(wide)).toPrecision(12))),
    replaced: "constraint-replaced",
  },
  uniqueItems: { isVacuous: (value) => value === false, replaced: "constraint-replaced" },
  contentEncoding: { replaced: "constraint-replaced" },
  contentMediaType: { replaced: "constraint-replaced" },
};

export function compareConstraints(before: Shape, after: Shape, kind: Kind, scope: SchemaScope): void {
  for (const keyword of new Set([...before.constraintsOn(kind), ...after.constraintsOn(kind)])) {
    if (keyword in VALUE_KEYWORDS) compareValues(before, after, keyword, scope);
  }
}

function compareValues(before: Shape, after: Shape, keyword: string, scope: SchemaScope): void {
  const { isVacuous, isWithin, replaced, removed = "constraint-removed" } = VALUE_KEYWORDS[keyword];
  const [old, now] = [before, after].map((shape) =>
    shape.all(keyword).map((item) => item.value).filter((value) => !isVacuous?.(value, shape))
  );
  const implies = (values: unknown[]) => (wide: unknown) =>
    values.some((narrow) => narrow === wide || isWithin?.(narrow, wide));
  const isNarrowed = !now.every(implies(old));
  const isWidened = !old.every(implies(now));
  if (!isNarrowed && !isWidened) return;
  const [from, to] = [old, now].map(listValues);
  scope.report({
    rule: isNarrowed ? isWidened ? replaced : "constraint-added" : removed,
    reason: `${keyword} ${from && to ? `changed from ${from} to ${to}` : to ? `${to} added` : `${from} removed`}`,
    at: after.first(keyword) ?? after.at,
    before: old[0],
    after: now[0],
  });
}
