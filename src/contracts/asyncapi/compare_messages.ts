import { hashText } from "../../model/hash.ts";
import { type Comparison, type Site, within } from "../comparison.ts";
import type { Item } from "../documents/item.ts";
import type { Contract } from "../documents/load_contract.ts";
import { normaliseMediaType } from "../openapi/compare_content.ts";
import { pairByLikeness, type Side } from "../pair_up.ts";
import { tagsOf } from "../schema/compare_branches.ts";
import type { Schema } from "../schema/schemas.ts";
import type { Traited } from "./operations.ts";

/** A payload or a set of headers. */
interface Body {
  readonly items: readonly Item[];
  /** The schema language, such as Avro, if it is not a dialect of JSON Schema. */
  readonly foreign?: string;
}

interface Message extends Traited {
  readonly payload: Body;
  readonly headers: Body;
  readonly contentType: string | undefined;
  /** Of the payload. */
  readonly schema: Schema;
}

export function compareMessages(comparison: Comparison, site: Site, before: Traited[], after: Traited[]): void {
  const { schemas, fingerprints } = comparison.pairs;
  const read = (side: Side) => (message: Traited): Message => {
    const contract = comparison[side];
    const payload = bodyOf(message.fields("payload").slice(0, 1), contract, message.fields("schemaFormat")[0]);
    const type = message.fields("contentType")[0] ?? contract.root.get("defaultContentType");
    return {
      ...message,
      payload,
      headers: bodyOf(message.fields("headers"), contract),
      contentType: type && normaliseMediaType(String(type.value)),
      schema: schemas[side].of(payload.foreign ? [] : payload.items),
    };
  };
  const { pairs, removed, added } = pairByLikeness(before.map(read("before")), after.map(read("after")), {
    fingerprint: ({ schema, headers, payload, item }, side, depth) =>
      payload.foreign || headers.foreign ? hashText(item.name) : hashText(
        [schema, schemas[side].of(headers.items)].map((one) => fingerprints[side].ofSchema(one, depth)).join(),
      ),
    name: (message) => message.name,
    tags: (message, side) => tagsOf(message.schema.common, schemas[side]),
    features: (message) => new Set(message.schema.common.named("properties").keys()),
  });

  const label = ({ name }: Message) => name === undefined ? "message" : `message ${name}`;
  for (const message of removed) {
    comparison.report(within(site, label(message)), {
      rule: "message-removed",
      reason: "message removed",
      before: message.name,
    });
  }
  for (const message of added) {
    const here = within(site, label(message), message.item);
    comparison.report(here, { rule: "message-added", reason: "message added", after: message.name });
  }
  for (const [old, now] of pairs) {
    const here = within(site, after.length > 1 ? label(now) : "", now.item);
    for (const part of ["payload", "headers"] as const) {
      compareBodies(comparison, within(here, part), old[part], now[part]);
    }
    if (old.contentType && old.contentType !== now.contentType) {
      const reason = `content type changed from ${old.contentType} to ${now.contentType ?? "none"}`;
      const values = { at: now.fields("contentType")[0], before: old.contentType, after: now.contentType };
      comparison.report(here, {
        rule: now.contentType ? "serialization-changed" : "constraint-removed",
        reason,
        ...values,
      });
    }
    for (const key of ["correlationId", "bindings"]) {
      comparison.compareUnjudged(here, key, old.fields(key)[0], now.fields(key)[0]);
    }
  }
}

function bodyOf(items: readonly Item[], { references }: Contract, format?: Item): Body {
  const schemas = items.flatMap((item) => {
    // Version 3 wraps a schema to name its language.
    const wrapper = references.follow(item);
    if (!wrapper.get("schema") || wrapper.get("type") && !wrapper.get("schemaFormat")) return item;
    format = wrapper.get("schemaFormat");
    return wrapper.get("schema")!;
  });
  const language = String(format?.value ?? "");
  return { items: schemas, foreign: /^$|asyncapi|schema\+(json|yaml)|openapi/.test(language) ? undefined : language };
}

function compareBodies(comparison: Comparison, site: Site, before: Body, after: Body): void {
  const language = after.foreign ?? before.foreign;
  if (!language) comparison.compareSchemas(site, before.items, after.items);
  else if (before.foreign === after.foreign) {
    comparison.compareUnjudged(site, `the ${language} schema`, before.items[0], after.items[0]);
  } else comparison.report(site, { rule: "cannot-judge", reason: "the schema's language changed", at: after.items[0] });
}
