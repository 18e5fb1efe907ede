import { isMapping } from "../../model/mapping.ts";
import { ContractFault, type ContractFile, Item } from "./item.ts";
import { declarationsIn, REFERENCE_KEYS, References } from "./references.ts";
import { walkStructure } from "./walk_structure.ts";

/** The files of one snapshot. */
export interface ContractSource {
  /** Each of the files that exists, or the fault that keeps it from being parsed. */
  read(paths: readonly string[]): Promise<Map<string, ContractFile | ContractFault>>;
  /** The files that a reference may name by their `$id`. */
  schemaPaths(): Promise<readonly string[]>;
}

export type Format = "openapi" | "asyncapi" | "json-schema";

/** One version of a contract, with all that it refers to. */
export interface Contract {
  readonly format: Format;
  /** Of OpenAPI or AsyncAPI. */
  readonly version: string;
  readonly root: Item;
  readonly references: References;
}

export interface LoadedContract {
  readonly path: string;
  /** The files that it uses or tries to, its own included. */
  readonly paths: ReadonlySet<string>;
  /** Absent if there is any fault. */
  readonly contract?: Contract;
  readonly faults: readonly ContractFault[];
}

const SUPPORTED = "OpenAPI 3.0 and 3.1, AsyncAPI 2 and 3, and JSON Schema from draft 4 to 2020-12";

/** Reads a contract and checks every reference in it. `undefined` if there is no such file. */
export async function loadContract(path: string, source: ContractSource): Promise<LoadedContract | undefined> {
  const file = (await source.read([path])).get(path);
  if (!file) return undefined;
  const paths = new Set([path]);
  if (file instanceof ContractFault) return { path, paths, faults: [file] };
  paths.add(file.path); // It may be reached through a symlink.
  const root = Item.rootOf(file);
  const format = formatOf(root);
  if (format instanceof ContractFault) return { path, paths, faults: [format] };

  const references = new References();
  references.add(path, file);
  const faults = await loadReferences(root, references, source, paths);
  return { path, paths, faults, contract: faults.length > 0 ? undefined : { ...format, root, references } };
}

const SCHEMA_KEYS = "$schema $id $ref $defs definitions type properties items required enum const allOf anyOf oneOf";

function formatOf(root: Item): Pick<Contract, "format" | "version"> | ContractFault {
  const unsupported = (key: string) =>
    root.get(key)!.fault(`cannot read ${key} ${JSON.stringify(root.get(key)!.value)}: only ${SUPPORTED} are read`);
  for (const [format, readable] of [["openapi", /^3(\.[01](\.|$)|$)/], ["asyncapi", /^[23](\.|$)/]] as const) {
    const version = root.text(format) ?? "";
    // YAML reads an unquoted 3.0 as 3.
    if (root.get(format)) return readable.test(version) ? { format, version } : unsupported(format);
  }
  if (root.get("swagger")) return unsupported("swagger");
  const dialect = root.text("$schema");
  if (dialect !== undefined && !/json-schema\.org\/(draft-0[4-7]\/|draft\/(2019-09|2020-12)\/|schema)/.test(dialect)) {
    return unsupported("$schema");
  }
  const { value } = root;
  const isSchema = typeof value === "boolean" ||
    isMapping(value) && (Object.keys(value).length === 0 || SCHEMA_KEYS.split(" ").some((key) => key in value));
  return isSchema ? { format: "json-schema", version: "" } : root.fault("this is not OpenAPI, AsyncAPI or JSON Schema");
}

/** Reads, a batch for each step away from the root, the files that references lead to. */
async function loadReferences(root: Item, references: References, source: ContractSource, paths: Set<string>) {
  const faults: ContractFault[] = [];
  const seen = new Set<unknown>();
  let open: Item[] = [];
  const collect = (from: Item) =>
    walkStructure(from, seen, (item) => {
      for (const key of REFERENCE_KEYS) {
        const reference = item.get(key);
        if (reference && typeof reference.value !== "string") {
          faults.push(reference.fault(`${key} must be quoted text`));
        } else if (reference) open.push(reference);
      }
    });

  collect(root);
  let hasSearched = false;
  while (true) {
    const wanted = new Set<string>();
    const unresolved: Item[] = [];
    for (let reference; (reference = open.pop());) {
      const path = references.fileWantedBy(reference);
      const target = path === undefined ? references.find(reference) : undefined;
      if (path !== undefined) wanted.add(path);
      if (target instanceof Item) {
        paths.add(target.file.path);
        collect(target);
      } else unresolved.push(reference);
    }
    open = unresolved;
    if (wanted.size > 0) {
      const files = await source.read([...wanted]);
      for (const path of wanted) {
        const file = files.get(path);
        paths.add(path);
        if (file instanceof ContractFault) faults.push(file);
        references.add(path, file instanceof ContractFault ? undefined : file);
      }
    } else if (open.length > 0 && !hasSearched) {
      hasSearched = true;
      references.addIdentified(await identifiedIn(source));
    } else break;
  }
  // References into a file that does not parse would only repeat its fault.
  if (faults.length > 0) return faults;
  return open.map((reference) => references.find(reference)).filter((found) => found instanceof ContractFault);
}

const IDENTIFIED = new WeakMap<ContractSource, ReadonlyMap<string, Item>>();

/** Every schema of a snapshot that has an `$id`. It is searched once, however many contracts ask. */
async function identifiedIn(source: ContractSource): Promise<ReadonlyMap<string, Item>> {
  if (!IDENTIFIED.has(source)) {
    const files = [...(await source.read(await source.schemaPaths())).values()];
    IDENTIFIED.set(
      source,
      new Map(files.flatMap((file) => file instanceof ContractFault ? [] : [...declarationsIn(file)])),
    );
  }
  return IDENTIFIED.get(source)!;
}
