import type { Comparison } from "./comparison.ts";
import { pointerStep } from "./difference.ts";
import type { Item } from "./documents/item.ts";
import type { Contract } from "./documents/load_contract.ts";
import { DEEPEST, pairByKey, type Side } from "./pair_up.ts";

/** Compares a file that only offers schemas for others to use, who may use them in either direction. */
export function compareDefinitions(comparison: Comparison): void {
  const { before, after, pairs: { schemas, fingerprints } } = comparison;
  const siteOf = (part: string, at: Item) => ({ operation: "", part, at });
  const { pairs, removed, added } = pairByKey(definitionsOf(before), definitionsOf(after));
  const pathOf = (item: Item) => item.keys.map((key) => pointerStep(String(key))).join("");
  const printOf = (item: Item, side: Side) => fingerprints[side].ofSchema(schemas[side].of([item]), DEEPEST);
  const renamed = Map.groupBy(removed.length > 0 ? added : [], (item) => printOf(item, "after"));
  const heirs = new Set<Item>();
  for (const old of removed) {
    const heir = renamed.get(printOf(old, "before"))?.shift();
    if (heir) {
      heirs.add(heir);
      pairs.push([old, heir]);
    } else {
      const site = siteOf(pathOf(old), after.root.get(old.keys[0]) ?? after.root);
      comparison.report(site, { rule: "definition-removed", reason: "definition removed" });
    }
  }
  for (const now of added) {
    if (!heirs.has(now)) {
      comparison.report(siteOf(pathOf(now), now), { rule: "definition-added", reason: "definition added" });
    }
  }
  for (const [old, now] of pairs) comparison.compareSchemas(siteOf(pathOf(now), now), old, now);
}

function definitionsOf({ root }: Contract): Map<string, Item> {
  const holders = [root.get("definitions"), root.get("$defs"), root.get("components")?.get("schemas")];
  return new Map(holders.flatMap((holder) => holder?.members() ?? []).map((item) => [item.name, item]));
}
