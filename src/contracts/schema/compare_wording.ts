import { canonicalJson } from "../../model/canonical_json.ts";
import type { SchemaScope } from "../difference.ts";
import type { Item } from "../documents/item.ts";
import type { Side } from "../pair_up.ts";
import { KEYWORDS } from "./keywords.ts";
import type { Schema } from "./schemas.ts";

/** Warns of edits that change no value's validity, but that were likely meant to, or that generated code shows. */
export function compareWording(before: Schema, after: Schema, scope: SchemaScope): void {
  if (scope.usage.under) return;
  compareIdleKeywords(before, after, scope);
  if (scope.usage.direction === "request") compareAllOf(before, after, scope);
}

function compareIdleKeywords(before: Schema, after: Schema, scope: SchemaScope): void {
  const [old, now] = [before, after].map(idleKeywords);
  for (const [text, item] of now) {
    // One that has only lost its effect is part of a change of type.
    if (old.has(text) || before.common.all(item.name).some(({ value }) => textOf(item.name, value) === text)) continue;
    if (isHarmless(item, before.common.first(item.name), scope)) continue;
    const reason = `${item.name} changed, but has no effect on a value of this type`;
    scope.report({ rule: "keyword-without-effect", reason, at: item, after: item.value });
  }

  // Code generators do let null through, so it is worth a word where that would break.
  const [wasNullable, isNullable] = [before, after].map((schema) => schema.common.is("nullable"));
  if (wasNullable === isNullable || isNullable !== (scope.usage.direction === "response")) return;
  if ([...before.shapes, ...after.shapes].some((shape) => shape.allows("null"))) return;
  const reason = `nullable ${isNullable ? "added" : "removed"}, though null is allowed neither before nor after`;
  scope.report({ rule: "keyword-without-effect", reason, at: after.common.first("nullable") });
}

/** Whether a bound moved the way that would break no one even if it had an effect. */
function isHarmless(now: Item, old: Item | undefined, scope: SchemaScope): boolean {
  if (!/min|max/i.test(now.name) || typeof now.value !== "number") return false;
  const isTighter = !old || now.value > Number(old.value) === /min/i.test(now.name);
  return isTighter === (scope.usage.direction === "response");
}

function textOf(keyword: string, value: unknown): string {
  return `${keyword} ${canonicalJson(value)}`;
}

/** Such as `maximum` on an array. */
function idleKeywords({ shapes }: Schema): Map<string, Item> {
  const idle = new Map<string, Item>();
  for (const [keyword, items] of shapes.length === 1 ? shapes[0].keywords : []) {
    const { kind, holds } = KEYWORDS.get(keyword) ?? {};
    if (!kind || holds !== "data" || shapes[0].allows(kind)) continue;
    for (const item of items) idle.set(textOf(keyword, item.value), item);
  }
  return idle;
}

/** Notes a member that comes or goes beside others that stay. Splitting a schema another way is no such change. */
function compareAllOf(before: Schema, after: Schema, scope: SchemaScope): void {
  const [old, now] = [before.members, after.members];
  if (
    before.shapes.length + after.shapes.length > 2 || old.length === now.length || old.length === 0 || now.length === 0
  ) return;
  const printsOf = (members: readonly Item[], side: Side) =>
    members.map((member) => scope.fingerprints[side].ofSchema(scope.schemas[side].of([member]), 0));
  const [fewer, more] = [printsOf(old, "before"), printsOf(now, "after")].sort((a, b) => a.length - b.length);
  if (!new Set(fewer).isSubsetOf(new Set(more))) return;
  const reason = `allOf ${now.length > old.length ? "gained" : "lost"} a member`;
  scope.report({ rule: "composition-changed", reason, at: now.at(-1) });
}
