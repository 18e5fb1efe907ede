import { canonicalJson } from "../model/canonical_json.ts";
import type { Comparison, Site } from "./comparison.ts";
import { type Item, namedMembers } from "./documents/item.ts";
import type { Contract } from "./documents/load_contract.ts";

/** One thing that a caller shows. */
interface Credential {
  readonly name: string;
  /** How it is shown. A scheme's name is not on the wire, so it is no part of this. */
  readonly mechanism: string;
  /** The ways to obtain it, of which any will do. */
  readonly flows: ReadonlySet<string>;
  readonly scopes: ReadonlySet<string>;
}

/** Credentials that together let a caller in. */
type Requirement = readonly Credential[];

/** Compares two lists of security requirements, of which a caller must meet any one. */
export function compareSecurity(
  comparison: Comparison,
  site: Site,
  before: Item | undefined,
  after: Item | undefined,
): void {
  const old = requirementsOf(before, comparison.before);
  const now = requirementsOf(after, comparison.after);
  const [from, to] = [old, now].map(describe);
  const isKept = (held: Requirement[], asked: Requirement[]) =>
    held.every((own) => asked.some((any) => meets(own, any)));
  // Which credentials callers hold is not in the contract, so only those who needed none are sure to break.
  const tightened = old.some((all) => all.length === 0) ? "security-added" : "security-tightened";
  const rule = !isKept(old, now) ? tightened : !isKept(now, old) ? "security-loosened" : undefined;
  if (!rule) return;
  const reason = from === to ? `the security scheme of ${to} changed` : `security changed from ${from} to ${to}`;
  comparison.report(site, { rule, reason, at: after, before: from, after: to });
}

function meets(held: Requirement, asked: Requirement): boolean {
  return asked.every((need) =>
    held.some((own) =>
      own.mechanism === need.mechanism && own.flows.isSubsetOf(need.flows) && need.scopes.isSubsetOf(own.scopes)
    )
  );
}

function requirementsOf(list: Item | undefined, { root, references }: Contract): Requirement[] {
  const schemes = references.follow(references.follow(root.get("components"))?.get("securitySchemes"));
  const requirements = (list?.elements() ?? []).map((entry) => {
    const item = references.follow(entry);
    // AsyncAPI 3 lists the schemes themselves.
    if (item.text("type")) {
      return [credentialOf(item === entry ? item.text("type")! : item.name, item, item.get("scopes"))];
    }
    return item.members().map((scopes) =>
      credentialOf(scopes.name, references.follow(schemes?.get(scopes.name)), scopes)
    );
  });
  return requirements.length > 0 ? requirements : [[]];
}

function credentialOf(name: string, scheme: Item | undefined, scopes: Item | undefined): Credential {
  const [type, location, key, http, url] = ["type", "in", "name", "scheme", "openIdConnectUrl"].map((field) =>
    scheme?.text(field)
  );
  const mechanism = [
    type ?? name,
    location,
    location === "header" ? key?.toLowerCase() : key,
    http?.toLowerCase(),
    url,
  ];
  const flows = [...namedMembers(scheme?.get("flows")).values()].map((flow) =>
    [flow.name, flow.text("authorizationUrl"), flow.text("tokenUrl")].join(" ")
  );
  return {
    name,
    mechanism: canonicalJson(mechanism.map((value) => value ?? null)),
    flows: new Set(flows),
    scopes: new Set(scopes?.elements().map((scope) => String(scope.value))),
  };
}

function describe(requirements: readonly Requirement[]): string {
  const one = ({ name, scopes }: Credential) => scopes.size > 0 ? `${name} (${[...scopes].sort().join(", ")})` : name;
  return requirements.map((all) => all.map(one).sort().join(" and ") || "none").sort().join(" or ");
}
