import { compareSecurity } from "../compare_security.ts";
import { compareServers } from "../compare_servers.ts";
import { type Comparison, opposite, type Site, within } from "../comparison.ts";
import { type Item, namedMembers } from "../documents/item.ts";
import type { Contract } from "../documents/load_contract.ts";
import { compareLifecycles, isUnstable, judgeRetirement } from "../lifecycle.ts";
import { pairByKey } from "../pair_up.ts";
import { compareContent } from "./compare_content.ts";
import { compareParameters, headersOf, parametersOf } from "./compare_parameters.ts";
import { callbacksOf, type Operation, operationsOf } from "./operations.ts";

export function compareOpenApi(comparison: Comparison): void {
  const { before, after } = comparison;
  const pending = [{
    ...pairByKey(operationsOf(before), operationsOf(after)),
    at: after.root.get("paths") ?? after.root,
  }];
  // A callback may refer to the path that holds it.
  const expanded = new Set<unknown>();
  for (const { pairs, removed, added, at } of pending) {
    for (const { label, item, direction, template } of removed) {
      const retirement = judgeRetirement("operation", (key) => item.get(key), comparison.now);
      const site = {
        operation: label,
        part: "",
        direction,
        at: at.get(template) ?? at,
        isUnstable: isUnstable((key) => item.get(key)),
      };
      const difference = retirement ?? { rule: "operation-removed", reason: "operation removed" };
      comparison.report(site, { ...difference, before: label });
    }
    for (const operation of added) {
      comparison.report(siteOf(operation), {
        rule: "operation-added",
        reason: "operation added",
        after: operation.label,
      });
    }
    for (const [old, now] of pairs) {
      compareOperations(comparison, old, now);
      if (expanded.has(now.item.value)) continue;
      expanded.add(now.item.value);
      pending.push({
        ...pairByKey(callbacksOf(old, before.references), callbacksOf(now, after.references)),
        at: now.item,
      });
    }
  }
}

function siteOf({ label, direction, item }: Operation): Site {
  return { operation: label, part: "", direction, at: item };
}

function compareOperations(comparison: Comparison, old: Operation, now: Operation): void {
  const { before, after } = comparison;
  const site = { ...siteOf(now), isUnstable: isUnstable((key) => old.item.get(key)) };
  for (const difference of compareLifecycles((key) => old.item.get(key), (key) => now.item.get(key), comparison.now)) {
    comparison.report(site, difference);
  }
  compareParameters(comparison, site, parametersOf(old, before.references), parametersOf(now, after.references));
  compareBodies(comparison, site, old.item.get("requestBody"), now.item.get("requestBody"));
  compareResponses(comparison, { ...site, direction: opposite(site.direction) }, old.item, now.item);

  // The document's own security and servers are those of the API, not of whoever receives its webhooks.
  const inherited = (operation: Operation, key: string, { root }: Contract) =>
    operation.item.get(key) ?? operation.shared(key) ?? (operation.direction === "request" ? root.get(key) : undefined);
  const [oldSecurity, newSecurity] = [inherited(old, "security", before), inherited(now, "security", after)];
  compareSecurity(comparison, within(site, "security"), oldSecurity, newSecurity);
  const [oldServers, newServers] = [inherited(old, "servers", before), inherited(now, "servers", after)];
  const serverSite = within(site, "servers", newServers ?? after.root);
  compareServers(comparison, serverSite, oldServers?.elements() ?? [], newServers?.elements() ?? []);
}

function compareBodies(
  comparison: Comparison,
  operation: Site,
  before: Item | undefined,
  after: Item | undefined,
): void {
  const old = comparison.references.before.follow(before);
  const now = comparison.references.after.follow(after);
  const site = within(operation, "request", now);
  const isRequired = now?.flag("required") ?? false;
  if (old && now) {
    if (isRequired !== (old.flag("required") ?? false)) {
      const need = isRequired ? "required" : "optional";
      comparison.report(site, { rule: `made-${need}`, reason: `body made ${need}`, at: now.get("required") });
    }
    compareContent(comparison, site, old.get("content"), now.get("content"));
  } else if (now) {
    const need = isRequired ? "required" : "optional";
    comparison.report(site, { rule: `${need}-input-added`, reason: `${need} body added` });
  } else if (old) comparison.report(site, { rule: "body-removed", reason: "body removed" });
}

function compareResponses(comparison: Comparison, operation: Site, before: Item, after: Item): void {
  const { references } = comparison;
  const statusesOf = (responses: Item | undefined) =>
    new Map([...namedMembers(responses)].map(([status, item]) => [status.toUpperCase(), item]));
  const now = statusesOf(references.after.follow(after.get("responses")));
  const { pairs, removed, added } = pairByKey(statusesOf(references.before.follow(before.get("responses"))), now);
  const siteFor = (status: Item, at?: Item) =>
    within(operation, `response ${status.name}`, at ?? after.get("responses"));

  for (const status of added) {
    comparison.report(siteFor(status, status), { rule: "status-added", reason: "status added" });
  }
  for (const status of removed) {
    const range = now.get(`${status.name[0]}XX`);
    if (range) pairs.push([status, range]);
    else {
      const rule = /^[23]/.test(status.name) ? "success-status-removed" : "other-status-removed";
      comparison.report(siteFor(status), { rule, reason: `status ${status.name} removed`, before: status.name });
    }
  }
  for (const pair of pairs) {
    const [old, now] = [references.before.follow(pair[0]), references.after.follow(pair[1])];
    const site = siteFor(pair[0], now);
    compareParameters(comparison, site, headersOf(old, references.before), headersOf(now, references.after));
    compareContent(comparison, site, old.get("content"), now.get("content"));
  }
}
