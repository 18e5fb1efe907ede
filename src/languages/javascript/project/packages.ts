import { append, remember } from "../../../model/collections.ts";
import { folderOf, foldersAbove } from "../../../model/paths.ts";
import type { ProjectFiles } from "../../language.ts";
import { at, type ConfigObject, entriesOf, isObject } from "../config/config_value.ts";
import { parseJson } from "../config/parse_data.ts";
import { FIXTURE_FOLDER } from "./file_tree.ts";

export const DEPENDENCY_KEYS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

/** A `package.json` or a `deno.json`. */
export interface Package {
  readonly path: string;
  readonly folder: string;
  readonly manifest: ConfigObject;
  /** Each dependency's version, or other source. */
  readonly dependencies: ReadonlyMap<string, string>;
  /** Its scripts, or its tasks. */
  readonly scripts: ReadonlyMap<string, string>;
  readonly isDeno: boolean;
}

export function packageFrom(path: string, text: string | undefined): Package {
  const parsed = parseJson(text);
  const manifest = isObject(parsed) ? parsed : {};
  const isDeno = !path.endsWith("package.json");
  const strings = (entries: [string, unknown][]) =>
    new Map(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"));
  const scripts = entriesOf(manifest[isDeno ? "tasks" : "scripts"]);
  return {
    path,
    folder: folderOf(path),
    manifest,
    dependencies: strings(DEPENDENCY_KEYS.flatMap((key) => entriesOf(manifest[key]))),
    scripts: strings(scripts.map(([name, script]) => [name, at(script, "command") ?? script])),
    isDeno,
  };
}

/** The repository's packages. Every named one can be imported by its name, whichever tool makes it a workspace. */
export class Packages {
  /** Those that are the repository's own, and not a test's samples. */
  readonly own: readonly Package[];
  readonly #byFolder = new Map<string, Package[]>();
  readonly #byName = new Map<string, Package[]>();
  readonly #above = new Map<string, Package[]>();

  static async read(files: ProjectFiles): Promise<Packages> {
    const paths = ["package.json", "deno.json", "deno.jsonc"].flatMap((name) => files.named(name))
      .filter((path) => !path.includes("node_modules/"));
    const texts = await files.read(paths);
    return new Packages(paths.map((path) => packageFrom(path, texts.get(path))));
  }

  constructor(readonly all: readonly Package[]) {
    this.own = all.filter(({ path }) => !FIXTURE_FOLDER.test(path));
    for (const found of all) append(this.#byFolder, found.folder, found);
    for (const found of all) {
      if (typeof found.manifest.name === "string") append(this.#byName, found.manifest.name, found);
    }
  }

  named(name: string): readonly Package[] {
    return this.#byName.get(name) ?? [];
  }

  in(folder: string): readonly Package[] {
    return this.#byFolder.get(folder) ?? [];
  }

  /** The packages in `folder` and above it, the nearest first. */
  around(folder: string): readonly Package[] {
    return remember(
      this.#above,
      folder,
      () => foldersAbove(`${folder}/_`.replace(/^\//, "")).flatMap((at) => this.in(at)),
    );
  }

  /** The folder of the package that holds `folder`. */
  rootOf(folder: string): string {
    return this.around(folder)[0]?.folder ?? "";
  }

  /** Whether a package around `folder` declares the dependency. */
  declares(folder: string, name: string): boolean {
    return this.around(folder).some(({ dependencies }) => dependencies.has(name));
  }
}

/** `@scope/name/sub` as the package's name and the subpath, `./sub` or `.`. */
export function splitSpecifier(specifier: string): [name: string, subpath: string] {
  const name = /^(?:@[^/]+\/)?[^/]*/.exec(specifier)![0];
  return [name, `.${specifier.slice(name.length)}`];
}

const mapEntries = new WeakMap<object, [string, unknown][]>();

/**
 * Every target that an `exports`, `imports` or `paths` map gives for `request`, under any condition. The longest key
 * that fits wins.
 */
export function mappedTargets(map: unknown, request: string): string[] {
  let best: { length: number; targets: string[] } | undefined;
  // A monorepo's `paths` has hundreds of entries, and is asked for every import.
  const entries = typeof map === "object" && map ? remember(mapEntries, map, () => entriesOf(map)) : [];
  for (const [key, value] of entries) {
    if (key[0] !== request[0] && key[0] !== "*") continue;
    const [prefix, suffix] = key.endsWith("/") && !key.includes("*") ? [key, ""] : key.split("*");
    if (suffix === undefined) {
      if (key === request) return leavesOf(value);
    } else if (request.startsWith(prefix) && request.endsWith(suffix) && prefix.length > (best?.length ?? -1)) {
      const rest = request.slice(prefix.length, request.length - suffix.length);
      const targets = leavesOf(value).map((leaf) => key.includes("*") ? leaf.replaceAll("*", () => rest) : leaf + rest);
      best = { length: prefix.length, targets };
    }
  }
  return best?.targets ?? [];
}

/** The strings under conditions and fallbacks, but for declarations of types. */
export function leavesOf(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(leavesOf);
  return entriesOf(value).flatMap(([condition, inner]) => condition.startsWith("types") ? [] : leavesOf(inner));
}

/** The paths, from the package's folder, that importing a subpath of it may load. */
export function entryPaths({ manifest }: Package, subpath: string): string[] {
  const { exports, main, module, source, browser } = manifest;
  const bySubpath = entriesOf(exports).some(([key]) => key.startsWith(".")) ? exports : { ".": exports };
  const exported = mappedTargets(bySubpath, subpath);
  if (exported.length > 0) return exported;
  const fields = subpath === "." ? [main, module, source, browser].filter((field) => typeof field === "string") : [];
  return fields.length > 0 ? fields : [subpath];
}
