import { compareListedContracts } from "../contracts/compare_fields.ts";
import type { ContractFault } from "../contracts/documents/item.ts";
import { judgeChanges } from "../contracts/judge_changes.ts";
import type { NexusReport } from "../contracts/nexus_report.ts";
import { NO_CONTRACT_KEYS } from "../manifest/contract_keys.ts";
import { sortedUnique } from "../model/collections.ts";
import { UserError } from "../model/user_error.ts";
import { someOf } from "../model/wording.ts";
import { ChangedContracts, type ContractResult } from "./contracts/changed_contracts.ts";
import { loadCommittedManifest, type LoadedManifest, loadManifest } from "./load_manifest.ts";
import type { ChangeOptions, Workspace } from "./workspace.ts";

export interface NexusOptions extends Omit<ChangeOptions, "since"> {
  /** A file's name, or its text. By default, the manifest at the root if there is one. */
  readonly manifest?: string | { readonly text: string };
  /** Milliseconds since 1970, for the age of evidence and for sunset dates. */
  readonly now?: number;
}

/** Says what a change does to contracts, and whom it breaks. A contract that cannot be read is a `UserError`. */
export async function nexus(workspace: Workspace, options: NexusOptions = {}): Promise<NexusReport> {
  const now = options.now ?? workspace.now();
  const loaded = options.manifest === undefined && options.head !== undefined && workspace.isRepository
    ? await loadCommittedManifest(workspace, (await workspace.resolve(options.head)).snapshot)
    : await loadManifest(workspace, options.manifest);
  const keys = loaded?.manifest ?? NO_CONTRACT_KEYS;
  const changes = compareListedContracts(keys, (path) => ({ file: loaded!.name, line: loaded!.lineOf(path) }));
  const listed = new Set([...keys.contracts, ...keys.proposed].map(({ name }) => name)).size;
  const hasOnlyFields = listed > 0 && keys.contracts.every(({ file }) => file === undefined);
  // A manifest with no contracts has nothing to say outside a repository, where none can be found either.
  if (hasOnlyFields || loaded && listed === 0 && !workspace.isRepository) {
    return judgeChanges({
      keys,
      changes,
      contracts: listed,
      notes: listed > 0 ? [] : ["The manifest lists no contract."],
      now,
    });
  }

  const { results, notes } = await compareFiles(workspace, options, loaded, now);
  const faults = results.flatMap((result) => result.faults);
  if (faults.length > 0) throw unreadable(faults);
  const all = [...changes, ...results.flatMap((result) => result.changes)];
  return judgeChanges({ keys, changes: all, contracts: listed || results.length, notes, now });
}

async function compareFiles(
  workspace: Workspace,
  options: ChangeOptions,
  loaded: LoadedManifest | undefined,
  now: number,
) {
  if (!workspace.isRepository) {
    throw new UserError("Cannot compare contract files: this is not a git repository", {
      hint: "Run it in the repository or give --repo, or name a manifest that lists `fields`",
    });
  }
  const { base, head, workingTree, changed } = options;
  const named = await workspace.nameChange({ base, head, workingTree, changed });
  if (named.kind === "unknown") {
    throw new UserError("Cannot compare contracts: the base is unknown", { hint: named.reason });
  }
  const notes = [...named.notes];
  if (named.addsNoCommit) {
    notes.push("HEAD adds no commit to the default branch; for its last one, give --base HEAD~1.");
  }

  const contracts = await ChangedContracts.open(named.change, workspace.objects, now);
  const results: ContractResult[] = [];
  if (!loaded?.manifest.contracts.length) {
    results.push(...await contracts.compareFound());
    const names = results.map((result) => result.name);
    notes.push(names.length > 0 ? `Compared ${someOf(names, 5)}.` : "The change touches no contract file.");
  }
  for (const [index, contract] of loaded?.manifest.contracts.entries() ?? []) {
    if (contract.file === undefined) continue;
    const result = await contracts.compareListed(contract);
    if (result) results.push(result);
    else {
      const place = `${loaded!.name}:${loaded!.lineOf(["contracts", index, "file"])}`;
      throw new UserError(`${place}: neither the base nor the head has the file ${JSON.stringify(contract.file)}`, {
        hint: "Write its path from the repository's root, and see that git does not ignore it",
      });
    }
  }
  return { results, notes };
}

const FAULTS_SHOWN = 20;

function unreadable(faults: readonly ContractFault[]): UserError {
  const lines = sortedUnique(faults.map((fault) => fault.message));
  const more = lines.length > FAULTS_SHOWN ? [`and ${lines.length - FAULTS_SHOWN} more`] : [];
  return new UserError(`Cannot read ${[...lines.slice(0, FAULTS_SHOWN), ...more].join("\n")}`, {
    hint: "Correct the contract. To judge only some files, list them under `contracts` in impactweave.yaml",
  });
}
