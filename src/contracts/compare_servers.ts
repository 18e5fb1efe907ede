import type { Comparison, Site } from "./comparison.ts";
import type { Item } from "./documents/item.ts";

/** Warns of each address that is gone. Servers often differ by environment, so that is no proof of a break. */
export function compareServers(
  comparison: Comparison,
  site: Site,
  before: readonly Item[],
  after: readonly Item[],
): void {
  const kept = new Set(after.map(addressOf));
  for (const address of new Set(before.map(addressOf)).difference(kept)) {
    comparison.report(site, { rule: "server-removed", reason: `server ${address} removed`, before: address });
  }
}

export function addressOf(server: Item): string {
  const url = server.text("url") ?? `${server.text("host")}${server.text("pathname") ?? ""}`;
  const protocol = server.text("protocol");
  const filled = url.replace(
    /\{([^{}]*)\}/g,
    (all, name) => server.get("variables")?.get(name)?.text("default") ?? all,
  );
  return (protocol && !url.includes("://") ? `${protocol}://${filled}` : filled).replace(/(?<=.)\/$/, "");
}
