import { compareListedContracts } from "../contracts/compare_fields.ts";
import { ConsumerGraph } from "../contracts/consumer_graph.ts";
import type { ContractChange } from "../contracts/contract_change.ts";
import { contractNode } from "../manifest/contract_keys.ts";
import { sortedUnique } from "../model/collections.ts";
import type { Change } from "../model/snapshot.ts";
import { ChangedContracts, type ContractResult, unseenChange } from "./contracts/changed_contracts.ts";
import type { LoadedManifest } from "./load_manifest.ts";
import type { Workspace } from "./workspace.ts";

/** A change to no such file is spared the reading of every contract. */
const MAY_BE_PART = /\.(json|ya?ml|avsc|proto|xsd|xml|graphql|schema)$|(^|\/)[^./]+$/i;

export interface ContractTargets {
  /** By target id. `paths` are the changed files of the contracts, sorted. */
  readonly targets: ReadonlyMap<string, { readonly reason: string; readonly paths: readonly string[] }>;
  /** The changed files of the contracts that could be read and that some target answers for, sorted. */
  readonly justified: readonly string[];
}

/**
 * The declared targets that list a broken contract, or one of its consumers. Doubt selects too: a warning, a change
 * that cannot be judged, a contract that cannot be read, a consumer beyond `max_hops`.
 */
export async function targetsBrokenByContracts(
  workspace: Workspace,
  loaded: LoadedManifest,
  change: Change,
  now: number,
): Promise<ContractTargets> {
  const { manifest } = loaded;
  const listed = compareListedContracts(manifest, (path) => ({ file: loaded.name, line: loaded.lineOf(path) }));
  const results: ContractResult[] = [
    ...[...Map.groupBy(listed, (one) => one.contract)].map(([name, changes]) => ({
      name,
      changes,
      faults: [],
      paths: [],
    })),
  ];
  const files = manifest.contracts.filter((contract) => contract.file !== undefined);
  const changed = new Set(change.files.map(({ path }) => path));
  const mayTouch = files.some(({ file }) => changed.has(file)) ||
    changed.values().some((path) => MAY_BE_PART.test(path));
  if (files.length > 0 && mayTouch) {
    const contracts = workspace.isRepository ? await ChangedContracts.open(change, workspace.objects, now) : undefined;
    for (const { name, file } of files) {
      const result = await contracts?.compareListed({ name, file });
      if (result?.paths.length) results.push(result);
      else if (changed.has(file)) {
        results.push({ name, changes: [unseenChange(name, file)], faults: [], paths: [file] });
      }
    }
  }

  const graph = new ConsumerGraph(manifest, now);
  const targets = new Map<string, { reason: string; paths: string[] }>();
  const justified = new Set<string>();
  for (const { name, changes, faults, paths } of results) {
    const worst = changes.find((one) => one.severity === "breaking") ??
      changes.find((one) => one.severity === "warning");
    const reached = graph.allReachedFrom(name);
    for (const { id, contracts, components } of manifest.tests ?? []) {
      const isListed = contracts.includes(name);
      const through = components.find((one) => reached.has(one)) ??
        contracts.find((other) => reached.has(contractNode(other)));
      if (!isListed && through === undefined) continue;
      if (faults.length === 0) {
        for (const path of paths) justified.add(path);
      }
      if (!worst) continue;
      const known = targets.get(id);
      const reason = known?.reason ?? reasonFor(worst, isListed ? undefined : through);
      targets.set(id, { reason, paths: sortedUnique([...known?.paths ?? [], ...paths]) });
    }
  }
  return { targets, justified: sortedUnique(justified) };
}

function reasonFor({ severity, contract, path, reason }: ContractChange, consumer: string | undefined): string {
  const what = severity === "breaking" ? "a breaking change" : "a possibly breaking change";
  const whose = consumer === undefined ? "" : `, which ${consumer} consumes`;
  return `${what} to the contract ${contract}${whose} (${path}: ${reason})`;
}
