import { canonicalJson } from "../../model/canonical_json.ts";
import { type Comparison, type Site, within } from "../comparison.ts";
import type { Item } from "../documents/item.ts";
import type { References } from "../documents/references.ts";
import { compareLifecycles, judgeRetirement } from "../lifecycle.ts";
import { pairByKey } from "../pair_up.ts";
import { isProse } from "../schema/keywords.ts";
import { variablesOf } from "../templates.ts";
import { compareContent } from "./compare_content.ts";
import type { Operation } from "./operations.ts";

/** A parameter, or a header of a response. */
interface Parameter {
  readonly name: string;
  readonly location: string;
  readonly item: Item;
  readonly isRequired: boolean;
  /** In place of its own, for one that is a property of an exploded object. */
  readonly schema?: Item;
}

/** OpenAPI ignores parameters with these names, since other fields describe them. */
const IGNORED_HEADERS = ["accept", "content-type", "authorization"];

/** An operation's parameters with those of its path. One in the path is known by its position, not its name. */
export function parametersOf(operation: Operation, references: References): Map<string, Parameter> {
  const parameters = new Map<string, Parameter>();
  const variables = variablesOf(operation.template);
  for (const list of [operation.shared("parameters"), operation.item.get("parameters")]) {
    for (const entry of references.follow(list)?.elements() ?? []) {
      const item = references.follow(entry);
      const [name, location] = [item.text("name"), item.text("in")];
      if (name === undefined || location === undefined) throw item.fault('a parameter needs "name" and "in"');
      if (location === "header" && IGNORED_HEADERS.includes(name.toLowerCase())) continue;
      const position = location === "path" ? variables.indexOf(name) : -1;
      const key = position >= 0 ? `#${position}` : `${location} ${location === "header" ? name.toLowerCase() : name}`;
      const parameter = { name, location, item, isRequired: location === "path" || item.flag("required") === true };
      const spread = spreadOut(parameter, references);
      if (!spread) parameters.set(key, parameter);
      for (const one of spread ?? []) parameters.set(`${location} ${one.name}`, one);
    }
  }
  return parameters;
}

/** The properties of an exploded object are each a parameter on the wire. */
function spreadOut(parameter: Parameter, references: References): Parameter[] | undefined {
  const schema = references.follow(parameter.item.get("schema"));
  const properties = schema?.get("properties");
  if (!properties || parameter.location !== "query" || serializationOf(parameter, true) !== "exploded form") {
    return undefined;
  }
  if (!schema!.members().every(({ name }) => isProse(name) || ["type", "properties", "required"].includes(name))) {
    return undefined;
  }
  const required = new Set(parameter.isRequired ? schema!.get("required")?.elements().map(({ value }) => value) : []);
  // An optional object that needs some properties is more than its parts.
  if (schema!.get("required") && !parameter.isRequired) return undefined;
  return properties.members().map((property) => (
    { ...parameter, name: property.name, schema: property, isRequired: required.has(property.name) }
  ));
}

export function headersOf(response: Item, references: References): Map<string, Parameter> {
  const headers = new Map<string, Parameter>();
  for (const header of references.follow(response.get("headers"))?.members() ?? []) {
    const item = references.follow(header);
    const isRequired = item.flag("required") === true;
    headers.set(header.name.toLowerCase(), { name: header.name, location: "header", item, isRequired });
  }
  headers.delete("content-type");
  return headers;
}

export function compareParameters(
  comparison: Comparison,
  holder: Site,
  before: ReadonlyMap<string, Parameter>,
  after: ReadonlyMap<string, Parameter>,
): void {
  const { pairs, ...unpaired } = pairByKey(before, after);
  // The path decides whether it has a variable, whether or not a parameter describes that.
  const [removed, added] = [unpaired.removed, unpaired.added].map((list) =>
    list.filter(({ location }) => location !== "path")
  );
  const siteOf = (parameter: Parameter, at?: Item) => within(holder, `${nounOf(parameter)} ${parameter.name}`, at);
  for (const parameter of added) {
    const reason = `${needOf(parameter)} ${nounOf(parameter)} added`;
    const rule = `${needOf(parameter)}-input-added` as const;
    comparison.report(siteOf(parameter, parameter.item), { rule, reason, after: parameter.name });
  }
  for (const parameter of removed) {
    const rule = `${needOf(parameter)}-input-removed` as const;
    const retirement = parameter.isRequired && holder.direction === "response"
      ? undefined
      : judgeRetirement(nounOf(parameter), (key) => parameter.item.get(key), comparison.now);
    const difference = retirement ?? { rule, reason: `${needOf(parameter)} ${nounOf(parameter)} removed` };
    comparison.report(siteOf(parameter, holder.at.get("parameters")), { ...difference, before: parameter.name });
  }
  for (const [old, now] of pairs) compareParameter(comparison, siteOf(now, now.item), old, now);
}

function nounOf({ location }: Parameter): string {
  return location === "header" || location === "cookie" ? location : `${location} parameter`;
}

function needOf({ isRequired }: Parameter): "required" | "optional" {
  return isRequired ? "required" : "optional";
}

function compareParameter(comparison: Comparison, site: Site, old: Parameter, now: Parameter): void {
  if (old.isRequired !== now.isRequired) {
    const reason = `${nounOf(now)} made ${needOf(now)}`;
    comparison.report(site, { rule: `made-${needOf(now)}`, reason, at: now.item.get("required") });
  }
  for (const difference of compareLifecycles((key) => old.item.get(key), (key) => now.item.get(key), comparison.now)) {
    comparison.report(site, difference);
  }
  for (const key of ["allowEmptyValue", "allowReserved"]) {
    const [was, is] = [old, now].map(({ item }) => item.flag(key) ?? false);
    if (was === is) continue;
    const reason = `${key} turned ${is ? "on" : "off"}`;
    comparison.report(site, { rule: is ? "constraint-removed" : "constraint-added", reason, at: now.item.get(key) });
  }

  const [oldContent, newContent] = [old, now].map(({ item }) => item.get("content"));
  if (oldContent && newContent) return compareContent(comparison, site, oldContent, newContent);
  const [oldSchema, newSchema] = [old, now].map(({ item, schema }) =>
    schema ?? item.get("schema") ?? item.get("content")?.members()[0]?.get("schema")
  );
  const { schemas } = comparison.pairs;
  const [was, is] = [schemas.before.of(oldSchema ? [oldSchema] : []), schemas.after.of(newSchema ? [newSchema] : [])];

  const isCompound = was.shapes.some((shape) => shape.allows("array") || shape.allows("object")) &&
    oldSchema !== undefined;
  const [from, to] = [old, now].map((parameter) => serializationOf(parameter, isCompound));
  if (from !== to) {
    const reason = `serialization changed from ${from} to ${to}`;
    const at = now.item.get("style") ?? now.item.get("explode");
    comparison.report(site, { rule: "serialization-changed", reason, at, before: from, after: to });
  }

  // One value is written as a list of one is, so a parameter may come to take a list.
  const listed = site.direction === "request" && !isCompound && !is.common.allows("string") &&
    is.common.allows("array") && is.common.first("items");
  const takesOne = is.common.all("minItems").every((item) => Number(item.value) <= 1);

  const single = listed && takesOne ? listed : undefined;
  comparison.compareSchemas(site, oldSchema, single ?? newSchema, true);

  // Callers that leave a parameter out get its default, so that is part of what they asked for.
  const [oldDefault, newDefault] = [was, is].map((schema) => schema.common.first("default"));
  const [before, after] = [oldDefault, newDefault].map((item) => item ? canonicalJson(item.value) : "none");
  if (before !== after && (old.isRequired === now.isRequired)) {
    const values = { at: newDefault, before: oldDefault?.value, after: newDefault?.value };
    comparison.report(site, {
      rule: now.isRequired ? "keyword-without-effect" : "parameter-default-changed",
      reason: `default changed from ${before} to ${after}`,
      ...values,
    });
  }
}

function serializationOf({ item, location }: Parameter, isCompound: boolean): string {
  if (item.get("content")) return "content";
  const usual = location === "query" || location === "cookie" ? "form" : "simple";
  const style = item.text("style") ?? usual;
  // A single value is written the same in every style but these two.
  if (!isCompound) return style === "matrix" || style === "label" ? style : usual;
  return style !== "deepObject" && (item.flag("explode") ?? style === "form") ? `exploded ${style}` : style;
}
