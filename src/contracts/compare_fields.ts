import type { ContractField, ContractKeys, ListedContract } from "../manifest/contract_keys.ts";
import { canonicalJson } from "../model/canonical_json.ts";
import { likelyChoice } from "../model/nearest.ts";
import {
  type ChangeDetails,
  type ContractChange,
  contractChange,
  listValues,
  type Location,
} from "./contract_change.ts";
import type { KeyPath } from "./documents/item.ts";
import { pairByKey } from "./pair_up.ts";
import type { RuleId } from "./rules.ts";

/** Compares the contracts that a manifest lists field by field with those that it proposes. */
export function compareListedContracts(keys: ContractKeys, locate: (keys: KeyPath) => Location): ContractChange[] {
  const current = new Map(keys.contracts.flatMap((one) => one.file === undefined ? [[one.name, one]] : []));
  const proposedNames = new Set(keys.proposed.map(({ name }) => name));
  const unpaired = [...current.values()].filter(({ name }) => !proposedNames.has(name));
  return keys.proposed.flatMap((proposed, index) => {
    const before = current.get(proposed.name);
    if (!before) {
      return contractChange(proposed.name, { ...newContract(proposed, unpaired), ...locate(["proposed", index]) });
    }
    const details = compareFields(before, proposed, (...rest) => locate(["proposed", index, ...rest]));
    return details.map((one) => contractChange(proposed.name, one));
  });
}

/** A slip in a name would leave a contract uncompared, and its breaks unseen. */
function newContract(
  { name, fields }: ListedContract,
  unpaired: readonly ListedContract[],
): Omit<ChangeDetails, keyof Location> {
  const paths = new Set(fields.map(({ path }) => path));
  const isAlike = (other: ListedContract) =>
    other.fields.filter(({ path }) => paths.has(path)).length > Math.max(1, paths.size / 2, other.fields.length / 2);
  const meant = likelyChoice(name, unpaired.map((other) => other.name)) ?? unpaired.find(isAlike)?.name;
  if (meant === undefined) return { path: "/", rule: "contract-added", reason: "contract added" };
  const reason = `contract added; if it is ${JSON.stringify(meant)}, give it that name to have the two compared`;
  return { path: "/", rule: "contract-added", reason, level: "warning" };
}

function compareFields(
  before: ListedContract,
  after: ListedContract,
  locate: (...keys: KeyPath) => Location,
): ChangeDetails[] {
  const changes: ChangeDetails[] = [];
  if (before.kind !== after.kind) {
    const reason = `kind changed from ${before.kind} to ${after.kind}`;
    changes.push({
      path: "/",
      rule: "contract-kind-changed",
      reason,
      before: before.kind,
      after: after.kind,
      ...locate("kind"),
    });
  }
  const [old, now] = [before, after].map(({ fields }) => new Map(fields.map((field) => [field.path, field])));
  const indexes = new Map(after.fields.map((field, index) => [field, index]));
  const { pairs, removed, added } = pairByKey(old, now);
  for (const field of removed) {
    changes.push({
      path: field.path,
      rule: "field-removed",
      reason: "field removed",
      before: field,
      ...locate("fields"),
    });
  }
  for (const field of added) {
    const need = field.required ? "required" : "optional";
    const location = locate("fields", indexes.get(field)!);
    changes.push({
      path: field.path,
      rule: `${need}-field-added`,
      reason: `${need} field added`,
      after: field,
      ...location,
    });
  }
  for (const [was, is] of pairs) {
    for (const [key, rule, reason] of differences(was, is)) {
      changes.push({ path: is.path, rule, reason, before: was, after: is, ...locate("fields", indexes.get(is)!, key) });
    }
  }
  return changes;
}

function* differences(before: ContractField, after: ContractField): Generator<[key: string, RuleId, reason: string]> {
  const ruleFor = (isTighter: boolean) => isTighter ? "field-tightened" : "field-loosened";
  if (before.type !== after.type) {
    yield ["type", "field-type-changed", `type changed from ${before.type} to ${after.type}`];
  }
  if (before.required !== after.required) {
    yield ["required", ruleFor(after.required), `field made ${after.required ? "required" : "optional"}`];
  }

  const [old, now] = [before, after].map((field) =>
    field.enum && new Map(field.enum.map((one) => [canonicalJson(one), one]))
  );
  if (old && now) {
    const { removed, added } = pairByKey(old, now);
    if (removed.length > 0) yield ["enum", "field-tightened", `enum values removed: ${listValues(removed)}`];
    if (added.length > 0) yield ["enum", "field-loosened", `enum values added: ${listValues(added)}`];
  } else if (now) yield ["enum", "field-tightened", `enum added: ${listValues(after.enum!)}`];
  else if (old) yield ["enum", "field-loosened", "enum removed"];

  for (const [key, none] of [["minimum", -Infinity], ["maximum", Infinity]] as const) {
    const [from, to] = [before[key] ?? none, after[key] ?? none];
    if (from === to) continue;
    const moved = `${to > from ? "raised" : "lowered"} from ${from} to ${to}`;
    const reason = from === none ? `of ${to} added` : to === none ? `of ${from} removed` : moved;
    yield [key, ruleFor(to > from === (key === "minimum")), `${key} ${reason}`];
  }
}
