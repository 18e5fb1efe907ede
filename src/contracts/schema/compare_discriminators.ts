import { listValues } from "../contract_change.ts";
import type { SchemaScope } from "../difference.ts";
import { Item } from "../documents/item.ts";
import { pairByKey } from "../pair_up.ts";
import { tagsOf } from "./compare_branches.ts";
import type { Schema, Schemas } from "./schemas.ts";

/** A discriminator puts the names of schemas on the wire, unless its mapping or a constant gives other values. */
export function compareDiscriminators(before: Schema, after: Schema, scope: SchemaScope): void {
  const [old, now] = [before, after].map((schema) => schema.common.first("discriminator"));
  if (!old || !now) return;
  const [from, to] = [old, now].map(propertyOf);
  if (from !== to) {
    const reason = `discriminator changed from ${JSON.stringify(from)} to ${JSON.stringify(to)}`;
    return scope.report({ rule: "constraint-replaced", reason, at: now, before: from, after: to });
  }
  const { pairs, removed, added } = pairByKey(
    choicesOf(before, old, scope.schemas.before),
    choicesOf(after, now, scope.schemas.after),
  );
  const list = (choices: Choice[]) => listValues(choices.map((choice) => choice.value));
  if (removed.length > 0) {
    scope.report({ rule: "enum-value-removed", reason: `discriminator lost ${list(removed)}`, at: now });
  }
  if (added.length > 0) {
    scope.report({ rule: "enum-value-added", reason: `discriminator gained ${list(added)}`, at: now });
  }
  // Subtypes that only the mapping lists are reached in no other way.
  for (const [was, is] of pairs) if (was.target && is.target) scope.descend("", [was.target], [is.target]);
}

interface Choice {
  readonly value: string;
  readonly target?: Item;
}

function propertyOf(discriminator: Item): string {
  return discriminator.text("propertyName") ?? String(discriminator.value);
}

function choicesOf(schema: Schema, discriminator: Item, schemas: Schemas): Map<string, Choice> {
  const choices = new Map<string, Choice>();
  for (const entry of discriminator.get("mapping")?.members() ?? []) {
    const text = String(entry.value);
    const target = schemas.references.find(
      entry,
      /[#/]|\.(json|ya?ml)$/.test(text) ? text : `#/components/schemas/${text}`,
    );
    choices.set(entry.name, { value: entry.name, target: target instanceof Item ? target : undefined });
  }
  const mapped = new Set([...choices.values()].map((choice) => schemas.references.follow(choice.target)?.value));
  for (const shape of schema.shapes) {
    const { branch } = shape;
    if (!branch?.name || !branch.item.get("$ref") || mapped.has(schemas.references.follow(branch.item).value)) continue;
    const tag = tagsOf(shape, schemas).get(propertyOf(discriminator));
    const value = tag === undefined ? branch.name : String(JSON.parse(tag));
    if (!choices.has(value)) choices.set(value, { value });
  }
  return choices;
}
