import { sortedUnique } from "../../model/collections.ts";
import { foldersAbove } from "../../model/paths.ts";
import { UserError } from "../../model/user_error.ts";
import { loadManifest } from "../load_manifest.ts";
import { normalisePath } from "../normalise_path.ts";
import type { Checkout } from "../tools/checkout.ts";

const SHARDS_FILE = "shards.toml";

/** The folders that have a database of their own. */
export class Shards {
  readonly #folders: ReadonlySet<string>;

  constructor(folders: Iterable<string>) {
    this.#folders = new Set(folders);
  }

  get names(): string[] {
    return [...this.#folders];
  }

  /** The longest that holds the path. */
  of(path: string): string | undefined {
    return this.#folders.size === 0 ? undefined : foldersAbove(path).find((folder) => this.#folders.has(folder));
  }
}

/** The shards among a snapshot's folders, by the first of `--shards`, the manifest and the store's file to name any. */
export async function findShards(checkout: Checkout, paths: () => Promise<Iterable<string>>): Promise<Shards> {
  const listed = checkout.shards ?? (await loadManifest(checkout.workspace))?.manifest.shards;
  const patterns = (listed?.length ? listed : await patternsInStore(checkout))
    .flatMap((pattern) => pattern.trim() === "" ? [] : [normalisePath(pattern.trim())]).filter(Boolean);
  if (patterns.length === 0) return new Shards([]);
  const { default: picomatch } = await import("picomatch");
  const matches = picomatch(patterns, { dot: true });
  return new Shards(
    sortedUnique([...await paths()].flatMap(foldersAbove)).filter((folder) => folder && matches(folder)),
  );
}

async function patternsInStore({ workspace }: Checkout): Promise<readonly string[]> {
  const text = workspace.store.readText(SHARDS_FILE);
  if (text === undefined) return [];
  const refusal = (cause: string) =>
    new UserError(`Cannot read .impactweave/${SHARDS_FILE}: ${cause}`, {
      hint: 'Write it like shards = ["api", "pkgs/*"]',
    });
  const { parse } = await import("smol-toml");
  let shards: unknown;
  try {
    ({ shards = [] } = parse(text.replace(/^\uFEFF/, "")));
  } catch (error) {
    throw refusal((error as Error).message.split("\n")[0]);
  }
  if (Array.isArray(shards) && shards.every((pattern) => typeof pattern === "string")) return shards;
  throw refusal("`shards` is not a list of strings");
}
