import { ContractFault, type ContractFile } from "../../contracts/documents/item.ts";
import type { ContractSource } from "../../contracts/documents/load_contract.ts";
import { parseContractFile } from "../../contracts/documents/parse_contract_file.ts";
import { folderOf, joinPaths } from "../../model/paths.ts";
import { type FileVersion, isRegularFile, type Snapshot, SYMLINK } from "../../model/snapshot.ts";
import { filesOf } from "../files_of.ts";
import type { ObjectReader } from "../ports.ts";

/** By blob and path. Both sides of a change share one, so that a file that did not change is parsed once. */
export type ParsedFiles = Map<string, ContractFile | ContractFault>;

const MAX_LINKS = 8;

/** The contract files of one snapshot, read from git. */
export class SnapshotSource implements ContractSource {
  private constructor(
    readonly files: ReadonlyMap<string, FileVersion>,
    readonly objects: ObjectReader,
    readonly parsed: ParsedFiles,
  ) {}

  static async open(snapshot: Snapshot, objects: ObjectReader, parsed: ParsedFiles): Promise<SnapshotSource> {
    return new SnapshotSource(await filesOf(objects, snapshot), objects, parsed);
  }

  async read(paths: readonly string[]): Promise<Map<string, ContractFile | ContractFault>> {
    const targets = new Map<string, string>();
    for (const path of paths) {
      const target = await this.#throughLinks(path);
      if (target !== undefined) targets.set(path, target);
    }
    const keyOf = (path: string) => `${this.files.get(path)!.blob} ${path}`;
    const unparsed = [...new Set(targets.values())].filter((path) => !this.parsed.has(keyOf(path)));
    const blobs = await this.objects.readBlobs(unparsed.map((path) => this.files.get(path)!.blob));
    for (const path of unparsed) {
      const bytes = blobs.get(this.files.get(path)!.blob);
      const lacking = "this partial clone lacks it, and nothing is fetched; clone without --filter";
      this.parsed.set(
        keyOf(path),
        bytes ? parseContractFile(path, bytes) : new ContractFault({ file: path, line: 1 }, lacking),
      );
    }
    return new Map([...targets].map(([path, target]) => [path, this.parsed.get(keyOf(target))!]));
  }

  schemaPaths(): Promise<string[]> {
    return this.matching(/["']?\$id["']?\s*:/, [...this.files.keys()]);
  }

  /** Those of the YAML and JSON files among `paths` whose text fits, which is far cheaper to learn than to parse. */
  async matching(pattern: RegExp, paths: readonly string[]): Promise<string[]> {
    const candidates = paths.filter((path) =>
      mayBeContract(path) && this.files.has(path) && isRegularFile(this.files.get(path)!)
    );
    const matching: string[] = [];
    for (let at = 0; at < candidates.length; at += BATCH) {
      const batch = candidates.slice(at, at + BATCH);
      const blobs = await this.objects.readBlobs(batch.map((path) => this.files.get(path)!.blob));
      // Zero bytes are dropped so that a contract saved as UTF-16 is refused, not overlooked.
      const fits = (bytes?: Uint8Array) =>
        bytes && pattern.test(new TextDecoder().decode(bytes).replace(/[\0\uFFFD]/g, ""));
      matching.push(...batch.filter((path) => fits(blobs.get(this.files.get(path)!.blob))));
    }
    return matching;
  }

  /** The regular file that a path is or links to. */
  async #throughLinks(path: string): Promise<string | undefined> {
    for (let links = 0; links < MAX_LINKS; links++) {
      const version = this.files.get(path);
      if (version?.mode !== SYMLINK) return version && isRegularFile(version) ? path : undefined;
      const bytes = (await this.objects.readBlobs([version.blob])).get(version.blob);
      path = joinPaths(folderOf(path), new TextDecoder().decode(bytes));
    }
  }
}

/** Bounds how much is in memory at once. */
const BATCH = 256;

export function mayBeContract(path: string): boolean {
  return /\.(json|ya?ml)$/i.test(path) && !/(^|\/)node_modules\//.test(path);
}
