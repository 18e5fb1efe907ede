import { compareAsyncApi } from "./asyncapi/compare_asyncapi.ts";
import { compareDefinitions } from "./compare_definitions.ts";
import { compareJsonSchema } from "./compare_json_schema.ts";
import { Comparison } from "./comparison.ts";
import { type ChangeDetails, type ContractChange, contractChange } from "./contract_change.ts";
import { ContractFault } from "./documents/item.ts";
import type { Format, LoadedContract } from "./documents/load_contract.ts";
import { hasOperations } from "./documents/recognise.ts";
import { compareOpenApi } from "./openapi/compare_openapi.ts";

const ADAPTERS: Record<Format, (comparison: Comparison) => void> = {
  "openapi": compareOpenApi,
  "asyncapi": compareAsyncApi,
  "json-schema": compareJsonSchema,
};

export interface ContractDiff {
  readonly changes: readonly ContractChange[];
  /** Those of the new version. Each is also a change that needs review, so that none can pass unseen. */
  readonly faults: readonly ContractFault[];
}

/** Compares two versions of a contract file, either of which may not exist. */
export function compareContracts(
  name: string,
  before: LoadedContract | undefined,
  after: LoadedContract | undefined,
  now: number,
): ContractDiff {
  const whole = (rule: ChangeDetails["rule"], reason: string, values = {}): ContractDiff => {
    const file = (after ?? before)!.path;
    return { changes: [contractChange(name, { path: "/", rule, reason, file, line: 1, ...values })], faults: [] };
  };
  const unreadable = (faults: readonly ContractFault[], isNew: boolean): ContractDiff => ({
    changes: faults.map(({ location, reason }) => {
      const details = { path: "/", reason: isNew ? reason : `the base cannot be read: ${reason}`, ...location };
      return contractChange(name, { rule: "contract-unreadable", ...details });
    }),
    // A fault that only the base has must not stop the change that mends it.
    faults: isNew ? faults : [],
  });

  if (!after) return before ? whole("contract-removed", "contract removed") : { changes: [], faults: [] };
  if (!after.contract) return unreadable(after.faults, true);
  if (!before) {
    const own = compareContracts(name, after, after, now);
    return own.faults.length > 0 ? own : whole("contract-added", "contract added");
  }
  if (!before.contract) return unreadable(before.faults, false);
  const [from, to] = [before.contract.format, after.contract.format];
  if (from !== to) {
    return whole("contract-kind-changed", `kind changed from ${from} to ${to}`, { before: from, after: to });
  }
  try {
    const comparison = new Comparison(before.contract, after.contract, now);
    ADAPTERS[to](comparison);
    if (to !== "json-schema" && !hasOperations(before.contract.root)) compareDefinitions(comparison);
    return { changes: comparison.changes(name), faults: [] };
  } catch (fault) {
    if (!(fault instanceof ContractFault)) throw fault;
    // The new version alone shows whose fault it is.
    if (before === after) return unreadable([fault], true);
    const own = compareContracts(name, after, after, now);
    return own.faults.length > 0 ? own : unreadable([fault], false);
  }
}
