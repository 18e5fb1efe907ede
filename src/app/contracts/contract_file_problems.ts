import { compareContracts } from "../../contracts/compare_contracts.ts";
import { loadContract } from "../../contracts/documents/load_contract.ts";
import { locate, type ManifestFault } from "../../manifest/faults.ts";
import type { LoadedManifest } from "../load_manifest.ts";
import type { Workspace } from "../workspace.ts";
import { SnapshotSource } from "./snapshot_source.ts";

/** What keeps the manifest's contract files in the working tree from being read. Outside a repository, nothing. */
export async function contractFileProblems(workspace: Workspace, loaded: LoadedManifest): Promise<ManifestFault[]> {
  if (!workspace.isRepository) return [];
  const source = await SnapshotSource.open(await workspace.workingTree(), workspace.objects, new Map());
  const problems: ManifestFault[] = [];
  for (const [index, { name, file }] of loaded.manifest.contracts.entries()) {
    if (file === undefined) continue;
    const contract = await loadContract(file, source);
    // Comparing it with itself visits every part that a real comparison would.
    const messages = contract
      ? compareContracts(name, contract, contract, workspace.now()).faults.map((fault) => fault.message)
      : [`there is no file ${JSON.stringify(file)}; write its path from the repository's root`];
    const path = ["contracts", index, "file"];
    problems.push(...locate(messages.map((message) => ({ path, message })), loaded.name, loaded.lineOf));
  }
  return problems;
}
