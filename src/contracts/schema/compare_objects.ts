import { pointerStep, type SchemaScope } from "../difference.ts";
import type { Item } from "../documents/item.ts";
import { judgeRetirement } from "../lifecycle.ts";
import { pairByKey, type Side } from "../pair_up.ts";
import type { RuleId } from "../rules.ts";
import { compareFurther } from "./compare_subschemas.ts";
import { describeTypes, typesOf } from "./compare_schemas.ts";
import type { Shape } from "./shape.ts";

interface Property {
  readonly name: string;
  /** Empty for a name that only `required` lists. */
  readonly items: readonly Item[];
  readonly requiredAt: Item | undefined;
  /** The `additionalProperties: false` of an `allOf` member that does not list it, and so refuses it. */
  readonly refusedAt?: Item;
}

export function compareObjects(before: Shape, after: Shape, scope: SchemaScope): void {
  compareProperties(before, after, scope);
  compareOtherProperties(before, after, scope);
  comparePatterns(before, after, scope);
  const [old, now] = [before, after].map(dependentSchemas);
  for (const name of new Set([...old.keys(), ...now.keys()])) {
    compareFurther(
      `the schema that depends on ${JSON.stringify(name)}`,
      "",
      old.get(name) ?? [],
      now.get(name) ?? [],
      scope,
    );
  }
  const { removed, added } = pairByKey(dependentNames(before), dependentNames(after));
  for (const { label, item } of added) {
    scope.report({ rule: "constraint-added", reason: `${label}, which is new`, at: item });
  }
  for (const { label } of removed) {
    scope.report({
      rule: "constraint-removed",
      reason: label.replace(" requires ", " no longer requires "),
      at: after.at,
    });
  }
}

function compareProperties(before: Shape, after: Shape, scope: SchemaScope): void {
  const [old, now] = [propertiesOf(before, "before", scope), propertiesOf(after, "after", scope)];
  const hiddenBy = hidingKeyword(scope);
  for (const name of new Set([...old.visible.keys(), ...now.visible.keys()])) {
    const [was, is] = [old.visible.get(name), now.visible.get(name)];
    const step = pointerStep(name);
    const report = (rule: RuleId, reason: string, at: Item | undefined) =>
      scope.report({
        rule,
        reason,
        at,
        step,
        before: summarise(was, "before", scope),
        after: summarise(is, "after", scope),
      });

    if (was && is) {
      // A name that only `required` lists is one of the other properties.
      const itemsOf = (property: Property, shape: Shape) =>
        property.items.length > 0 ? property.items : valuesOfMap(shape);
      scope.descend(step, itemsOf(was, before), itemsOf(is, after));
      if (is.refusedAt && !was.refusedAt && was.items.length > 0) {
        report("constraint-added", "refused by an allOf member that allows no other properties", is.refusedAt);
      }
      if (was.refusedAt && !is.refusedAt) report("object-opened", "no longer refused by an allOf member", is.items[0]);
      if (!was.requiredAt && is.requiredAt) report("made-required", "property made required", is.requiredAt);
      if (was.items.length > 0 && is.items.length === 0 && isClosed(after)) {
        report("required-property-forbidden", "required property removed from a closed object", is.requiredAt);
      }
      if (was.requiredAt && !is.requiredAt) report("made-optional", "property made optional", is.items[0]);
    } else if (!was) {
      const need = is!.requiredAt ? "required" : "optional";
      const reason = old.hidden.has(name) ? `${need} property is no longer ${hiddenBy}` : `${need} property added`;
      report(`${need}-property-added`, reason, is!.items[0] ?? is!.requiredAt);
      // In a map, the name was already in use.
      if (valuesOfMap(before).length > 0 && is!.items.length > 0) scope.descend(step, valuesOfMap(before), is!.items);
    } else if (was.items.length === 0) report("made-optional", "property made optional", after.at);
    else {
      const need = was.requiredAt ? "required" : "optional";
      const hiddenAt = now.hidden.get(name);
      const at = hiddenAt ?? after.first("properties") ?? after.at;
      const { common } = scope.schemas.before.of(was.items);
      const retirement = judgeRetirement("property", (keyword) => common.first(keyword), scope.now);
      if (!hiddenAt && isClosed(after)) {
        report(`${need}-property-forbidden`, `${need} property removed from a closed object`, at);
      } // Deprecation warns those who send a property, but those who read it were still promised it.
      else if (retirement && !was.requiredAt) report(retirement.rule, retirement.reason, at);
      else report(`${need}-property-removed`, `${need} property ${hiddenAt ? `made ${hiddenBy}` : "removed"}`, at);
    }
  }
}

function hidingKeyword(scope: SchemaScope): string {
  return scope.usage.direction === "request" ? "readOnly" : "writeOnly";
}

/** A `readOnly` property is no part of a request, nor a `writeOnly` one of a response, even if it is required. */
function propertiesOf(shape: Shape, side: Side, scope: SchemaScope) {
  const visible = new Map<string, Property>();
  const hidden = new Map<string, Item>();
  const required = shape.required();
  for (const [name, items] of shape.named("properties")) {
    const flag = scope.schemas[side].of(items).common.all(hidingKeyword(scope)).find((item) => item.value === true);
    const others = shape.all("additionalProperties").filter(({ parent }) =>
      !parent!.get("properties")?.get(name) &&
      !Object.keys(parent!.get("patternProperties")?.value ?? {}).some((pattern) => mayMatch(pattern, name))
    );
    // Generators write such refusals without meaning them, so the property's own schema is still compared.
    const refusedAt = others.find(({ value }) => value === false);
    const all = [...items, ...others.filter(({ value }) => value !== false)];
    if (flag) hidden.set(name, flag);
    else visible.set(name, { name, items: all, requiredAt: required.get(name), refusedAt });
  }
  for (const [name, requiredAt] of required) {
    if (!visible.has(name) && !hidden.has(name)) visible.set(name, { name, items: [], requiredAt });
  }
  return { visible, hidden };
}

function summarise(property: Property | undefined, side: Side, scope: SchemaScope) {
  return property &&
    {
      type: describeTypes(typesOf(scope.schemas[side].of(property.items))),
      required: property.requiredAt !== undefined,
    };
}

function otherProperties(shape: Shape): readonly Item[] {
  return shape.first("additionalProperties") ? shape.all("additionalProperties") : shape.all("unevaluatedProperties");
}

function isClosed(shape: Shape): boolean {
  return otherProperties(shape).some((item) => item.value === false);
}

function valuesOfMap(shape: Shape): Item[] {
  return isClosed(shape) ? [] : otherProperties(shape).filter((item) => item.value !== true);
}

function compareOtherProperties(before: Shape, after: Shape, scope: SchemaScope): void {
  const at = otherProperties(after)[0] ?? after.at;
  if (!isClosed(before) && !isClosed(after)) scope.descend("/*", valuesOfMap(before), valuesOfMap(after));
  else if (!isClosed(before)) scope.report({ rule: "object-closed", reason: "other properties no longer allowed", at });
  else if (!isClosed(after)) scope.report({ rule: "object-opened", reason: "other properties now allowed", at });
}

function comparePatterns(before: Shape, after: Shape, scope: SchemaScope): void {
  const [old, now] = [before, after].map((shape) => shape.named("patternProperties"));
  for (const pattern of new Set([...old.keys(), ...now.keys()])) {
    const [was = [], is = []] = [old.get(pattern), now.get(pattern)];
    const without = was.length < is.length ? before : is.length < was.length ? after : undefined;
    const others = without ? otherProperties(without).filter(({ value }) => value !== true) : [];
    // Without the pattern, the names that fit it are other properties.
    if (others.length > 0) {
      scope.descend("/*", without === before ? [...was, ...others] : was, without === after ? [...is, ...others] : is);
    }
    if (
      others.length === 0 || was.length * is.length > 0 ||
      [...without!.named("properties").keys()].some((name) => mayMatch(pattern, name))
    ) {
      compareFurther(`patternProperties ${JSON.stringify(pattern)}`, "/*", was, is, scope);
    }
  }
}

/** Goes by the pattern's literal start. Running it could take for ever. */
function mayMatch(pattern: string, name: string): boolean {
  return pattern.includes("|") || name.startsWith(/^\^((?:[\w-](?![*?{]))*)/.exec(pattern)?.[1] ?? "");
}

function dependentSchemas(shape: Shape): Map<string, Item[]> {
  const named = [...shape.named("dependentSchemas"), ...shape.named("dependencies")];
  return new Map(named.map(([name, items]) => [name, items.filter(({ value }) => !Array.isArray(value))]));
}

/** Each name that the presence of another requires. */
function dependentNames(shape: Shape): Map<string, { label: string; item: Item }> {
  const lists = [...shape.all("dependentRequired"), ...shape.all("dependencies")].flatMap((item) => item.members());
  return new Map(
    lists.filter((list) => Array.isArray(list.value)).flatMap((list) => list.elements()).map((item) => {
      const label = `${JSON.stringify(item.parent!.key)} requires ${JSON.stringify(item.value)}`;
      return [label, { label, item }];
    }),
  );
}
