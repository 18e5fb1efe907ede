import { canonicalJson } from "../../model/canonical_json.ts";
import type { SchemaScope } from "../difference.ts";
import type { Sides } from "../documents/same_content.ts";
import { DEEPEST, type Likeness, pairByLikeness, type Side } from "../pair_up.ts";
import { compareArrays } from "./compare_arrays.ts";
import { compareBounds } from "./compare_bounds.ts";
import { compareConstraints, compareEnums } from "./compare_constraints.ts";
import { compareObjects } from "./compare_objects.ts";
import { compareSubschemas } from "./compare_subschemas.ts";
import { ALL_TYPES, type Kind } from "./keywords.ts";
import type { Schemas } from "./schemas.ts";
import { Shape } from "./shape.ts";

/** Compares the shapes that values of one kind may take. Where a schema has no union, there is one. */
export function compareBranches(
  before: readonly Shape[],
  after: readonly Shape[],
  kind: Kind,
  scope: SchemaScope,
): void {
  if (before.length === 1 && after.length === 1) return compareShapes(before[0], after[0], kind, scope);

  const shapes = { before: simplify(before, kind), after: simplify(after, kind) };
  const likeness: Likeness<Shape> = {
    fingerprint: (shape, side, depth) => scope.fingerprints[side].ofShape(shape, kind, depth),
    name: (shape) => shape.branch?.name,
    tags: (shape, side) => tagsOf(shape, scope.schemas[side]),
    features: (shape) => featuresOf(shape, kind),
  };
  const { pairs, removed, added } = pairByLikeness(shapes.before, shapes.after, likeness);
  for (const [old, now] of pairs) compareShapes(old, now, kind, scope);
  if (kind === "number") compareFractions(pairs, shapes, scope);

  /** Generated code has a type for each branch, even for two that are alike. */
  const duplicatesIn = (all: readonly Shape[], side: Side) => {
    if (after.length >= before.length) return 0;
    const typed = all.filter((shape) => shape.types.size < ALL_TYPES.size);
    return typed.length - new Set(typed.map((shape) => likeness.fingerprint(shape, side, DEEPEST))).size;
  };
  /** Those that the other version allows neither by a branch that is the same nor by one that allows anything. */
  const uncovered = (unpaired: readonly Shape[], side: Side, other: Side) => {
    if (unpaired.length === 0 || shapes[other].some((shape) => allowsAny(shape, kind))) return [];
    const prints = new Set(shapes[other].map((shape) => likeness.fingerprint(shape, other, DEEPEST)));
    return unpaired.filter((shape) => !prints.has(likeness.fingerprint(shape, side, DEEPEST)));
  };
  for (const shape of uncovered(removed, "before", "after")) {
    scope.report({ rule: "branch-removed", reason: `${describe(shape)} removed`, at: after[0].branch?.item.parent });
  }
  if (duplicatesIn(before, "before") > duplicatesIn(after, "after")) {
    const at = after[0].branch?.item.parent;
    scope.report({ rule: "composition-changed", reason: "a branch that repeats another was removed", at });
  }
  for (const shape of uncovered(added, "after", "before")) {
    const rule = shape.branch?.isOneOf === false ? "any-of-branch-added" : "one-of-branch-added";
    scope.report({ rule, reason: `${describe(shape)} added`, at: shape.at });
  }

  // `oneOf` refuses a value that fits two branches, which was fine before.
  const exclusive = after.filter((shape) => shape.branch?.isOneOf);
  if (exclusive.length > 1 && !before.some((shape) => shape.branch?.isOneOf) && !areDisjoint(exclusive, kind, scope)) {
    const reason = "now a oneOf, which refuses a value that fits more than one branch";
    scope.report({ rule: "branches-may-overlap", reason, at: exclusive[0].branch!.item.parent });
  }
}

function compareShapes(before: Shape, after: Shape, kind: Kind, scope: SchemaScope): void {
  if (before.keywords.size + after.keywords.size === 0 && !before.values && !after.values) return;
  compareEnums(before, after, kind, scope);
  compareBounds(before, after, kind, scope);
  compareConstraints(before, after, kind, scope);
  compareSubschemas(before, after, kind, scope);
  if (kind === "object") compareObjects(before, after, scope);
  if (kind === "array") compareArrays(before, after, scope);
}

/** The schema's own types do not show that one branch of several gained or lost fractions. */
function compareFractions(pairs: [Shape, Shape][], all: Sides<readonly Shape[]>, scope: SchemaScope): void {
  const hasFractions = (shape: Shape) => shape.types.has("number");
  if (!all.before.some(hasFractions) || !all.after.some(hasFractions)) return;
  for (const [old, now] of pairs) {
    if (hasFractions(old) === hasFractions(now)) continue;
    const [verb, from, to] = hasFractions(old)
      ? ["narrowed", "number", "integer"] as const
      : ["widened", "integer", "number"] as const;
    scope.report({
      rule: `type-${verb}`,
      reason: `type ${verb} from ${from} to ${to}`,
      at: now.at,
      before: from,
      after: to,
    });
  }
}

function allowsAny(shape: Shape, kind: Kind): boolean {
  const isWhole = kind !== "number" || shape.types.has("number");
  return isWhole && !shape.valuesOf(kind) && shape.constraintsOn(kind).length === 0;
}

/** A union of constants is an enum, and a branch that allows any string, say, leaves nothing to the other strings. */
function simplify(shapes: readonly Shape[], kind: Kind): readonly Shape[] {
  if (kind === "object" || kind === "array") return shapes;
  const widest = shapes.find((shape) => allowsAny(shape, kind));
  if (widest) return [widest];
  const constraintsOf = (shape: Shape) =>
    canonicalJson(shape.constraintsOn(kind).sort().map((key) => [key, shape.all(key).map(({ value }) => value)]));
  return [...Map.groupBy(shapes, (shape) => shape.values ? constraintsOf(shape) : shape).values()].map((alike) => {
    if (alike.length === 1) return alike[0];
    const merged = new Shape(alike[0].parts, false, alike[0].branch);
    merged.values = new Map(alike.flatMap((shape) => [...shape.values!]));
    merged.types = new Set(alike.flatMap((shape) => [...shape.types]));
    return merged;
  });
}

/** The properties of a shape that have one possible value. */
export function tagsOf(shape: Shape, schemas: Schemas): Map<string, string> {
  const tags = new Map<string, string>();
  for (const [name, items] of shape.named("properties")) {
    const { values } = schemas.of(items).common;
    if (values?.size === 1) tags.set(name, [...values.keys()][0]);
  }
  return tags;
}

function featuresOf(shape: Shape, kind: Kind): Set<string> {
  if (kind === "object") return new Set([...shape.named("properties").keys(), ...shape.required().keys()]);
  return new Set([shape.values ? "enum" : `${kind} ${shape.first("format")?.value}`]);
}

function areDisjoint(shapes: readonly Shape[], kind: Kind, scope: SchemaScope): boolean {
  if (shapes.every((shape) => shape.values || shape.first("discriminator"))) return true;
  if (kind !== "object") return shapes.some((shape) => shape.allows("object"));
  const tags = shapes.map((shape) => tagsOf(shape, scope.schemas.after));
  return [...tags[0].keys()].some((name) =>
    tags.every((own) => own.has(name)) && new Set(tags.map((own) => own.get(name))).size === shapes.length
  );
}

function describe({ branch }: Shape): string {
  if (!branch) return "the only form";
  return `${branch.item.parent!.key} branch ${branch.name ? JSON.stringify(branch.name) : Number(branch.item.key) + 1}`;
}
