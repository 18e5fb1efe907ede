import { remember } from "../../model/collections.ts";
import { isMapping } from "../../model/mapping.ts";
import { folderOf, joinPaths, relativePath } from "../../model/paths.ts";
import { ContractFault, type ContractFile, Item } from "./item.ts";
import { walkStructure } from "./walk_structure.ts";

/** The dynamic ones are taken at their static target, which they reach unless another schema extends theirs. */
export const REFERENCE_KEYS: readonly string[] = ["$ref", "$dynamicRef", "$recursiveRef"];

const HAS_SCHEME = /^([a-z][a-z0-9+.-]*:|\/\/)/i;

/** Resolves references among the files that were read. It reads none itself, and knows no network. */
export class References {
  /** By path. A file that was asked for and does not exist is `undefined`. */
  readonly #files = new Map<string, ContractFile | undefined>();
  #identified: ReadonlyMap<string, Item> | undefined;
  readonly #targets = new Map<unknown, Map<string, Item>>();

  /** Lets references name these schemas by `$id`, wherever their files lie. */
  addIdentified(schemas: ReadonlyMap<string, Item>): void {
    this.#identified = schemas;
  }

  add(path: string, file: ContractFile | undefined): void {
    this.#files.set(path, file);
  }

  /** The file that a reference would lead to, if it has not been asked for yet. */
  fileWantedBy(reference: Item): string | undefined {
    const [address] = split(reference);
    const path = address === "" ? undefined : pathOf(address, reference);
    return path === undefined || this.#files.has(path) ? undefined : path;
  }

  /** What the value of a `$ref` points at, or why it points at nothing. */
  find(reference: Item, text: string = String(reference.value)): Item | ContractFault {
    const resource = resourceOf(reference);
    const targets = remember(this.#targets, resource.value, () => new Map());
    const target = targets.get(text) ?? this.#locate(reference, resource, text);
    if (typeof target === "string") return reference.fault(`cannot follow $ref ${JSON.stringify(text)}: ${target}`);
    targets.set(text, target);
    return target;
  }

  target(reference: Item): Item {
    const target = this.find(reference);
    if (target instanceof ContractFault) throw target;
    return target;
  }

  /** The object that `item` is or refers to. */
  follow(item: Item): Item;
  follow(item: Item | undefined): Item | undefined;
  follow(item: Item | undefined): Item | undefined {
    const seen = new Set<unknown>();
    for (let reference; typeof (reference = item?.get("$ref"))?.value === "string";) {
      if (seen.has(item!.value)) {
        throw reference!.fault(`$ref ${JSON.stringify(reference!.value)} leads back to itself`);
      }
      seen.add(item!.value);
      item = this.target(reference!);
    }
    return item;
  }

  #locate(reference: Item, resource: Item, text: string): Item | string {
    const [address, fragment] = split(reference, text);
    if (address === "") {
      // Bundlers leave `$id` on what they inline and still write pointers from the file's root.
      const found = this.#inside(resource, fragment) ?? this.#inside(Item.rootOf(reference.file), fragment);
      return found ?? "nothing is there";
    }
    const path = pathOf(address, reference);
    const file = path === undefined ? undefined : this.#files.get(path);
    const root = file ? Item.rootOf(file) : this.#withId(absolute(address, idOf(resource)));
    if (root) return this.#inside(root, fragment) ?? `nothing is there in ${root.file.path}`;
    if (HAS_SCHEME.test(address)) return "it is remote, and nothing is fetched; copy the file into the repository";
    return path === undefined ? "it leads out of the repository" : `there is no file ${path}`;
  }

  #inside(root: Item, fragment: string): Item | undefined {
    if (fragment !== "" && !fragment.startsWith("/")) {
      return declarationsIn(root.file).get(`${idOf(root)}#${fragment}`);
    }
    let item: Item | undefined = root;
    for (const segment of fragment.split("/").slice(1)) {
      const key = segment.replaceAll("~1", "/").replaceAll("~0", "~");
      if (item?.get(key) === undefined && item?.text("$ref")?.startsWith("#/") === false) {
        // A pointer may pass through an object that lives in a file of its own.
        const target: Item | ContractFault = this.find(item.get("$ref")!);
        item = target instanceof Item ? target : undefined;
      }
      item = item?.get(Array.isArray(item.value) ? Number(key) : key);
    }
    return item;
  }

  #withId(id: string): Item | undefined {
    for (const file of this.#files.values()) {
      const item = file && declarationsIn(file).get(id);
      if (item) return item;
    }
    return this.#identified?.get(id);
  }
}

/** Many contracts may look through one file. */
const DECLARED = new WeakMap<ContractFile, Map<string, Item>>();

/** The schemas of a file that name themselves: by `$id`, and by `$id#anchor`. */
export function declarationsIn(file: ContractFile): Map<string, Item> {
  const known = DECLARED.get(file);
  if (known) return known;
  const declared = new Map<string, Item>();
  walkStructure(Item.rootOf(file), new Set(), (item) => {
    if (ownId(item)) declared.set(idOf(item), item);
    const anchor = item.text("$anchor") ?? item.text("$dynamicAnchor") ??
      (item.text("$id") ?? item.text("id"))?.match(/^#(.+)/)?.[1];
    if (anchor) declared.set(`${idOf(resourceOf(item))}#${anchor}`, item);
  });
  DECLARED.set(file, declared);
  return declared;
}

function split(reference: Item, text = String(reference.value)): [address: string, fragment: string] {
  const hash = text.indexOf("#");
  return hash < 0 ? [text, ""] : [text.slice(0, hash), unescape(text.slice(hash + 1))];
}

/** People leave a `%` in a name unescaped, and it then stands for itself. */
function unescape(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

function ownId(item: Item): string | undefined {
  if (!isMapping(item.value)) return undefined;
  const id = item.value.$id ?? (item.value.$schema === undefined ? undefined : item.value.id);
  return typeof id === "string" && !id.startsWith("#") ? id.replace(/#$/, "") : undefined;
}

/** The nearest schema with an `$id`, else the file. */
function resourceOf(item: Item): Item {
  while (item.parent && !ownId(item)) item = item.parent;
  return item;
}

function idOf(resource: Item): string {
  return absolute(ownId(resource) ?? "", resource.parent ? idOf(resourceOf(resource.parent)) : "");
}

function absolute(address: string, base: string): string {
  return URL.parse(address, base || undefined)?.href ?? address;
}

/** Where in the repository an address leads. Files are taken to lie as their `$id`s do. */
function pathOf(address: string, reference: Item): string | undefined {
  let relative = address;
  if (HAS_SCHEME.test(address) || address.startsWith("/")) {
    const own = URL.parse(idOf(Item.rootOf(reference.file)));
    const target = own && URL.parse(address, own);
    if (!own?.host || target?.host !== own.host) return undefined;
    relative = relativePath(folderOf(own.pathname.slice(1)), target.pathname.slice(1));
  }
  const folder = folderOf(reference.file.path);
  const path = joinPaths(folder, unescape(relative).replaceAll("\\", "/"));
  return path.split("/")[0] === ".." && !folder.startsWith("..") ? undefined : path;
}
