import { canonicalJson } from "../../model/canonical_json.ts";
import { listValues } from "../contract_change.ts";
import type { SchemaScope } from "../difference.ts";
import { sameContent } from "../documents/same_content.ts";
import { compareLifecycles } from "../lifecycle.ts";
import type { RuleId } from "../rules.ts";
import { compareBranches } from "./compare_branches.ts";
import { compareDiscriminators } from "./compare_discriminators.ts";
import { compareWording } from "./compare_wording.ts";
import { ALL_TYPES, KINDS } from "./keywords.ts";
import type { Schema } from "./schemas.ts";

/**
 * Compares one level of two schemas: first the types that they allow, then, for each kind of value that both allow,
 * the constraints on it. So `type: [a, b]`, a union of the two and 3.0's `nullable` are all one thing.
 */
export function compareSchemas(before: Schema, after: Schema, scope: SchemaScope): void {
  compareTypes(before, after, scope);
  for (const kind of KINDS) {
    const [old, now] = [before, after].map((schema) => schema.shapes.filter((shape) => shape.allows(kind)));
    if (old.length > 0 && now.length > 0) compareBranches(old, now, kind, scope);
  }
  compareDiscriminators(before, after, scope);
  compareOpaque(before, after, scope);
  compareWording(before, after, scope);
  compareLifecycles((key) => before.common.first(key), (key) => after.common.first(key), scope.now).forEach(
    scope.report,
  );

  const [old, now] = [before, after].map((schema) => schema.common.first("default"));
  if (!scope.usage.under && canonicalJson(old?.value ?? null) !== canonicalJson(now?.value ?? null)) {
    scope.report({
      rule: "default-changed",
      reason: "default changed",
      at: now,
      before: old?.value,
      after: now?.value,
    });
  }
}

export function typesOf(schema: Schema): ReadonlySet<string> {
  return schema.shapes.length === 1
    ? schema.shapes[0].types
    : new Set(schema.shapes.flatMap((shape) => [...shape.types]));
}

export function describeTypes(types: ReadonlySet<string>): string {
  if (types.size === ALL_TYPES.size) return "any";
  const names = [...ALL_TYPES].filter((type) => types.has(type) && !(type === "integer" && types.has("number")));
  return names.sort((a, b) => Number(a === "null") - Number(b === "null")).join(" or ") || "nothing";
}

function compareTypes(before: Schema, after: Schema, scope: SchemaScope): void {
  const [old, now] = [before, after].map(typesOf);
  const isNarrowed = !old.isSubsetOf(now);
  const isWidened = !now.isSubsetOf(old);
  if (!isNarrowed && !isWidened) return;
  const [from, to] = [old, now].map(describeTypes);
  const flag = old.has("null") === now.has("null") ? undefined : after.common.first("nullable");
  const at = flag ?? after.common.first("type");
  const report = (rule: RuleId, verb: string) =>
    scope.report({ rule, reason: `type ${verb} from ${from} to ${to}`, at, before: from, after: to });

  const isRequest = scope.usage.direction === "request";
  const [reader, written] = isRequest ? [after, old] : [before, now];
  if (scope.usage.isText && (isRequest ? isNarrowed : isWidened) && readsAsString(reader, written)) {
    // Where a string was already allowed, the other types were there for the sake of generated code.
    report(written.has("string") ? "type-respelled" : isRequest ? "type-widened" : "type-narrowed", "changed");
    const values = isRequest && before.common.values;
    if (values) {
      scope.report({ rule: "enum-dropped", reason: `no longer limited to ${listValues([...values.values()])}`, at });
    }
  } else {
    const verb = isNarrowed ? isWidened ? "changed" : "narrowed" : "widened";
    report(`type-${verb}`, verb);
  }
}

/** Written as text, a number or a flag is also a string, so a plain string takes them all. */
function readsAsString(reader: Schema, written: ReadonlySet<string>): boolean {
  const lacking = written.difference(typesOf(reader));
  return lacking.isSubsetOf(new Set(["integer", "number", "boolean"])) &&
    reader.shapes.some((shape) =>
      shape.allows("string") && !shape.values && shape.constraintsOn("string").length === 0
    );
}

function compareOpaque(before: Schema, after: Schema, scope: SchemaScope): void {
  const references = { before: scope.schemas.before.references, after: scope.schemas.after.references };
  const keys = new Set([...before.shapes, ...after.shapes].flatMap((shape) => [...shape.opaque.keys()]));
  for (const key of keys) {
    const [old, now] = [before, after].map((schema) => [
      ...new Map(schema.shapes.flatMap((shape) => shape.opaque.get(key) ?? []).map((item) => [item.value, item]))
        .values(),
    ]);
    const isSame = old.length === now.length &&
      old.every((item, index) =>
        sameContent(item, now[index], references) || now.some((other) => sameContent(item, other, references))
      );
    if (isSame) continue;
    scope.report({
      rule: "cannot-judge",
      reason: `"${key}" changed, and is not understood as it is written`,
      at: now[0],
    });
  }
}
