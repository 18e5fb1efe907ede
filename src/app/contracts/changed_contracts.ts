import { compareContracts } from "../../contracts/compare_contracts.ts";
import { type ContractChange, contractChange } from "../../contracts/contract_change.ts";
import { ContractFault, Item } from "../../contracts/documents/item.ts";
import { loadContract, type LoadedContract } from "../../contracts/documents/load_contract.ts";
import {
  declaresContract,
  hasOperations,
  isNamedAsSchema,
  LOOKS_LIKE_CONTRACT,
} from "../../contracts/documents/recognise.ts";
import type { FileContract } from "../../manifest/contract_keys.ts";
import { sortedUnique } from "../../model/collections.ts";
import { nameOf } from "../../model/paths.ts";
import type { Change, FileChange } from "../../model/snapshot.ts";
import type { ObjectReader } from "../ports.ts";
import { mayBeContract, type ParsedFiles, SnapshotSource } from "./snapshot_source.ts";

/** What a change does to one contract. */
export interface ContractResult {
  readonly name: string;
  readonly changes: readonly ContractChange[];
  /** Those of the head. */
  readonly faults: readonly ContractFault[];
  /** The changed files that it is made of, sorted. */
  readonly paths: readonly string[];
}

interface Versions {
  readonly before?: LoadedContract;
  readonly after?: LoadedContract;
}

/** The contract files on both sides of a change. */
export class ChangedContracts {
  readonly #changed: ReadonlyMap<string, FileChange>;

  private constructor(
    change: Change,
    readonly base: SnapshotSource,
    readonly head: SnapshotSource,
    readonly now: number,
  ) {
    this.#changed = new Map(change.files.map((file) => [file.path, file]));
  }

  static async open(change: Change, objects: ObjectReader, now: number): Promise<ChangedContracts> {
    const parsed: ParsedFiles = new Map();
    const [base, head] = await Promise.all(
      [change.base, change.head].map((one) => SnapshotSource.open(one, objects, parsed)),
    );
    return new ChangedContracts(change, base, head, now);
  }

  /** Compares a contract that a manifest lists. `undefined` if neither side has its file. */
  async compareListed({ name, file }: FileContract): Promise<ContractResult | undefined> {
    const { before, after } = await this.#load(file);
    if (!before && !after) return undefined;
    const moved = before ? undefined : likeliest(after!, await this.#removed());
    return this.#compare(name, { before: before ?? moved, after });
  }

  /** Finds the contracts that the change touches, and compares them. Each is named by its path. */
  async compareFound(): Promise<ContractResult[]> {
    const roots = sortedUnique([
      ...await rootsAmong([...this.head.files.keys()], this.head),
      // A file that was a contract is judged as one, whatever has become of it.
      ...await rootsAmong([...this.#changed.keys()], this.base),
    ]);
    const all = new Map<string, Versions>();
    for (const path of roots) all.set(path, await this.#load(path));

    const own = [...all].filter(([path, versions]) =>
      this.#pathsOf(versions).length > 0 && !isPartOfAnother(path, all)
    );
    const removed = new Set(own.flatMap(([, { before, after }]) => after ? [] : before!));
    const results: ContractResult[] = [];
    for (const [path, { before, after }] of own) {
      if (!after) continue;
      const moved = before ? undefined : likeliest(after, [...removed]);
      removed.delete(moved!);
      results.push(this.#compare(path, { before: before ?? moved, after }));
    }
    return [...withoutRepeats(results), ...[...removed].map((before) => this.#compare(before.path, { before }))];
  }

  async #load(path: string): Promise<Versions> {
    const after = await loadContract(path, this.head);
    const isUntouched = after?.contract && this.#pathsOf({ after }).length === 0;
    return { before: isUntouched ? after : await loadContract(path, this.base), after };
  }

  async #removed(): Promise<LoadedContract[]> {
    const paths = await rootsAmong([...this.#changed.keys()].filter((path) => !this.head.files.has(path)), this.base);
    return (await Promise.all(paths.map((path) => loadContract(path, this.base)))).flatMap((one) => one ?? []);
  }

  #pathsOf({ before, after }: Versions): string[] {
    return sortedUnique([...before?.paths ?? [], ...after?.paths ?? []].filter((path) => this.#changed.has(path)));
  }

  #compare(name: string, versions: Versions): ContractResult {
    const { before, after } = versions;
    const paths = this.#pathsOf(versions);
    const { changes, faults } = before === after
      ? { changes: [], faults: [] }
      : compareContracts(name, before, after, this.now);
    // `--changed` says that a file differs without saying how.
    const unseen = paths.filter((path) =>
      this.#changed.get(path)!.whole && this.base.files.get(path)?.blob === this.head.files.get(path)?.blob
    ).map((file) => unseenChange(name, file));
    return { name, changes: [...changes, ...unseen], faults, paths };
  }
}

export function unseenChange(contract: string, file: string): ContractChange {
  const reason = `${file} is said to have changed, but no other version of it is known`;
  return contractChange(contract, { path: "/", rule: "cannot-judge", reason, file, line: 1 });
}

/** The files that are contracts in their own right, or that look so and cannot be parsed. */
async function rootsAmong(paths: readonly string[], source: SnapshotSource): Promise<string[]> {
  const named = paths.filter((path) => mayBeContract(path) && isNamedAsSchema(path));
  const files = await source.read(sortedUnique([...named, ...await source.matching(LOOKS_LIKE_CONTRACT, paths)]));
  return [...files].filter(([, file]) => file instanceof ContractFault || declaresContract(Item.rootOf(file)))
    .map(([path]) => path);
}

/** One edit to a schema that others refer to is told once, for the file in which it was made. */
function withoutRepeats(results: readonly ContractResult[]): ContractResult[] {
  const ofSchemas = results.flatMap(({ changes }) => changes).filter(({ operations }) => operations.length === 0);
  const repeats = new Set<ContractChange>();
  const keyOf = ({ file, line, reason }: ContractChange) => JSON.stringify([file, line, reason]);
  for (const alike of Map.groupBy(ofSchemas, keyOf).values()) {
    const nearest = alike.find(({ contract, file }) => contract === file)?.contract;
    for (const change of nearest ? alike : []) if (change.contract !== nearest) repeats.add(change);
  }
  return results.map((result) => ({ ...result, changes: result.changes.filter((change) => !repeats.has(change)) }));
}

/** A file that an API refers to is judged there, where its direction is known; so is a part that comes or goes. */
function isPartOfAnother(path: string, all: ReadonlyMap<string, Versions>): boolean {
  const own = all.get(path)!;
  const { contract } = (own.after ?? own.before)!;
  // An API is one in its own right, though another may borrow its schemas.
  if (contract && hasOperations(contract.root)) return false;
  const sides = (["before", "after"] as const).filter((side) => own[side]);
  return [...all].some(([other, versions]) =>
    other !== path && versions.before && versions.after && sides.every((side) => versions[side]!.paths.has(path)) &&
    (sides.length === 1 || versions.after.contract?.format !== "json-schema" && !own.after!.paths.has(other))
  );
}

/** The removed contract that a new file most likely is, under another name. */
function likeliest(added: LoadedContract, removed: readonly LoadedContract[]): LoadedContract | undefined {
  const candidates = removed.filter(({ contract }) => contract && contract.format === added.contract?.format);
  const titleOf = ({ contract }: LoadedContract) => {
    const { root } = contract!;
    return root.get("info")?.text("title") ?? root.text("$id") ?? root.text("title");
  };
  const alike = candidates.filter((one) => titleOf(one) === titleOf(added));
  const stemOf = ({ path }: LoadedContract) => nameOf(path).replace(/\.\w+$/, "");
  return [alike, candidates].flatMap((list) =>
    list.find((one) => stemOf(one) === stemOf(added)) ?? (list.length === 1 ? list : [])
  )[0];
}
