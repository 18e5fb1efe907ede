import { compareSecurity } from "../compare_security.ts";
import { addressOf, compareServers } from "../compare_servers.ts";
import { type Comparison, type Site, within } from "../comparison.ts";
import type { Contract } from "../documents/load_contract.ts";
import { pairByKey } from "../pair_up.ts";
import { variablesOf } from "../templates.ts";
import { compareMessages } from "./compare_messages.ts";
import { type Operation, operationsOf } from "./operations.ts";

export function compareAsyncApi(comparison: Comparison): void {
  const { before, after } = comparison;
  const { pairs, removed, added } = pairByKey(operationsOf(before), operationsOf(after));
  const at = after.root.get("operations") ?? after.root.get("channels") ?? after.root;
  for (const old of removed) {
    // A channel that gains its first operation is still there.
    const heir = old.direction ? undefined : added.find((operation) => operation.address === old.address);
    if (heir) pairs.push([old, heir]);
    else {
      const reason = `${old.direction ? "operation" : "channel"} removed`;
      comparison.report({ ...siteOf(old), at }, { rule: "operation-removed", reason, before: old.label });
    }
  }
  for (const now of added) {
    const reason = `${now.direction ? "operation" : "channel"} added`;
    comparison.report(siteOf(now), { rule: "operation-added", reason, after: now.label });
  }
  for (const [old, now] of pairs) compareOperations(comparison, old, now);
  compareBrokers(comparison);
}

function siteOf({ label, direction, at }: Operation): Site {
  return { operation: label, part: "", direction, at };
}

function compareOperations(comparison: Comparison, old: Operation, now: Operation): void {
  const site = siteOf(now);
  compareMessages(comparison, site, old.messages, now.messages);
  compareAddressParameters(comparison, site, old, now);
  comparison.compareUnjudged(site, "the channel's bindings", old.channel.get("bindings"), now.channel.get("bindings"));
  const fieldOf = (operation: Operation, key: string) => operation.definitions.flatMap(({ fields }) => fields(key))[0];
  for (const key of ["bindings", "address"]) {
    comparison.compareUnjudged(site, key, fieldOf(old, key), fieldOf(now, key));
  }
  // Whichever way messages go, it is the others who must show credentials.
  const guarded = { ...within(site, "security"), direction: "request" } as const;
  compareSecurity(comparison, guarded, fieldOf(old, "security"), fieldOf(now, "security"));

  const serversOf = ({ channel }: Operation, contract: Contract) => {
    const all = serversIn(contract);
    const listed = (channel.get("servers")?.elements() ?? []).flatMap((entry) =>
      typeof entry.value === "string" ? all.get(entry.value) ?? [] : contract.references.follow(entry)
    );
    return listed.length > 0 ? listed : [...all.values()];
  };
  const servers = within(site, "servers", now.channel.get("servers") ?? comparison.after.root.get("servers"));
  compareServers(comparison, servers, serversOf(old, comparison.before), serversOf(now, comparison.after));
}

function compareAddressParameters(comparison: Comparison, site: Site, old: Operation, now: Operation): void {
  const oldNames = variablesOf(old.address);
  variablesOf(now.address).forEach((name, position) => {
    const parameterOf = ({ channel }: Operation, { references }: Contract, name: string) =>
      references.follow(references.follow(channel.get("parameters"))?.get(name));
    const was = parameterOf(old, comparison.before, oldNames[position]);
    const is = parameterOf(now, comparison.after, name);
    const here = within(site, `parameter ${name}`, is);
    comparison.compareUnjudged(here, "location", was?.get("location"), is?.get("location"));
    const [oldSchema, newSchema] = [was, is].map((item) => item?.get("schema") ?? item?.only("enum", "default"));
    // Version 3 has no types for parameters, so a move to it is not a loosening.
    const isMigrated = comparison.before.version[0] !== comparison.after.version[0];
    if (!isMigrated || newSchema?.get("enum")) comparison.compareSchemas(here, oldSchema, newSchema, true);
  });
}

function serversIn({ root, references }: Contract) {
  return new Map(references.follow(root.get("servers"))?.members().map((item) => [item.name, references.follow(item)]));
}

function compareBrokers(comparison: Comparison): void {
  const [before, after] = [comparison.before, comparison.after].map((contract) =>
    new Map([...serversIn(contract).values()].map((server) => [addressOf(server), server]))
  );
  for (const [old, now] of pairByKey(before, after).pairs) {
    const site: Site = { operation: "", part: `server ${now.name}`, direction: "request", at: now };
    compareSecurity(comparison, site, old.get("security"), now.get("security"));
    for (const key of ["bindings", "protocol"]) comparison.compareUnjudged(site, key, old.get(key), now.get(key));
  }
}
