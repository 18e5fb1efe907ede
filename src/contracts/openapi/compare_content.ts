import { canonicalJson } from "../../model/canonical_json.ts";
import { type Comparison, type Site, within } from "../comparison.ts";
import type { Item } from "../documents/item.ts";
import { pairByKey } from "../pair_up.ts";

/** Compares two `content` maps: their media types, and the schema of each. */
export function compareContent(
  comparison: Comparison,
  site: Site,
  before: Item | undefined,
  after: Item | undefined,
): void {
  const [old, now] = [before, after].map((content) =>
    new Map(content?.members().map((media) => [normaliseMediaType(media.name), media]))
  );
  const { pairs, removed, added } = pairByKey(old, now);
  for (const media of added) {
    const reason = `media type ${media.name} added`;
    comparison.report(site, { rule: "media-type-added", reason, at: media, after: media.name });
  }
  for (const media of removed) {
    // A receiver may accept more than it did, and a sender may be more exact.
    const name = normaliseMediaType(media.name);
    const heir = [...now].find(([other]) => site.direction === "request" ? covers(other, name) : covers(name, other));
    if (heir) pairs.push([media, heir[1]]);
    else {
      const reason = `media type ${media.name} removed`;
      comparison.report(site, { rule: "media-type-removed", reason, at: after, before: media.name });
    }
  }
  for (const pair of pairs) {
    const [was, is] = [comparison.references.before.follow(pair[0]), comparison.references.after.follow(pair[1])];
    const here = within(site, old.size > 1 ? pair[0].name : "", is);
    const isText = /xml|^text\/|form/i.test(pair[1].name) && !/json/i.test(pair[1].name);
    const [oldSchema, newSchema] = [was.get("schema"), is.get("schema")];
    // Whatever a text holds, it is a string, so a receiver that asks for no more takes all that it did.
    const loose = site.direction === "request" ? newSchema : oldSchema;
    const isAnyText = isText && !/form/i.test(pair[1].name) && canonicalJson(loose?.value) === '{"type":"string"}';
    if (oldSchema && !newSchema) comparison.report(here, { rule: "schema-removed", reason: "schema removed" });
    else if (!isAnyText || oldSchema?.text("type") !== "object" && newSchema?.text("type") !== "object") {
      comparison.compareSchemas(here, oldSchema, newSchema, isText);
    }
    comparison.compareUnjudged(here, "encoding", was.get("encoding"), is.get("encoding"));
  }
}

/** Case, spacing, the order of parameters, a weight and the usual character set make no difference. */
export function normaliseMediaType(name: string): string {
  const [type, ...parameters] = name.toLowerCase().replace(/[\s"]/g, "").split(";");
  return [type, ...parameters.filter((parameter) => !/^(charset=utf-8$|q=)/.test(parameter)).sort()].join(";");
}

/** Whether all that is of the media type `narrow` is also of `wide`. */
function covers(wide: string, narrow: string): boolean {
  const [wideType, ...wideParameters] = wide.split(";");
  const [narrowType, ...narrowParameters] = narrow.split(";");
  const [major, minor = ""] = narrowType.split("/");
  const wider = [
    narrowType,
    "*/*",
    `${major}/*`,
    `${major}/${minor.split("+").at(-1)}`,
    `${major}/*+${minor.split("+").at(-1)}`,
  ];
  return wider.includes(wideType) && wideParameters.every((parameter) => narrowParameters.includes(parameter));
}
