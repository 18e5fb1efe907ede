import { append, remember } from "../../model/collections.ts";
import { folderOf, foldersAbove, nameOf } from "../../model/paths.ts";
import { afterPrefix } from "../labels.ts";
import type { ProjectFiles } from "../language.ts";
import { DECLARES } from "./labels.ts";
import { readManifest, type SwiftTarget } from "./read_manifest.ts";

export const MANIFEST = /^Package(@swift-[\d.]+)?\.swift$/;

/** A target with its files. */
export interface SwiftModule extends Pick<SwiftTarget, "root" | "kind"> {
  /** As code imports it. */
  readonly name: string;
  readonly label: string;
  readonly sources: string[];
  /** C, resources and the like. */
  readonly others: string[];
  /** Words that may name the modules and products that it depends on. */
  readonly needs: Set<string>;
  hasResources: boolean;
}

/** The modules of all the packages in a repository. */
export class Modules {
  readonly all: SwiftModule[] = [];
  /** Swift files that no package builds, such as those of an Xcode project. */
  readonly loose: string[] = [];
  readonly #named = new Map<string, SwiftModule[]>();
  readonly #holding = new Map<string, SwiftModule[]>();
  readonly #closures = new Map<SwiftModule, SwiftModule[]>();

  /** `manifests` has the text of each `Package.swift`. */
  constructor(files: ProjectFiles, manifests: ReadonlyMap<string, string>) {
    const byLabel = new Map<string, SwiftModule>();
    const byFolder = new Map<string, SwiftModule[]>();
    for (const [path, text] of manifests) {
      const root = folderOf(path);
      const { targets, products } = readManifest(root, text, files.sources);
      for (const { name: written, kind, folders, words, hasResources } of targets) {
        const name = moduleName(written);
        const label = `${root}:${name}`;
        const module = remember(
          byLabel,
          label,
          () => ({ name, label, root, kind, sources: [], others: [], needs: new Set<string>(), hasResources }),
        );
        module.hasResources ||= hasResources;
        for (const word of words) module.needs.add(moduleName(word));
        for (const folder of folders) if (!byFolder.get(folder)?.includes(module)) append(byFolder, folder, module);
      }
      for (const [product, names] of products) {
        for (const module of names.flatMap((name) => byLabel.get(`${root}:${moduleName(name)}`) ?? [])) {
          append(this.#named, moduleName(product), module);
        }
      }
    }
    this.all = [...byLabel.values()];
    for (const module of this.all) append(this.#named, module.name, module);

    const roots = new Set([...manifests.keys()].map(folderOf));
    for (const path of files.paths) {
      if (manifests.has(path)) continue;
      // A package inside a target's folder is a fixture or an example, and has modules of its own.
      const folder = foldersAbove(path).find((folder) => byFolder.has(folder) || roots.has(folder));
      const holders = folder === undefined ? [] : byFolder.get(folder) ?? [];
      const isSource = path.endsWith(".swift");
      if (isSource && holders.length === 0) this.loose.push(path);
      if (isSource) this.#holding.set(path, holders);
      for (const module of holders) {
        (isSource ? module.sources : module.others).push(path);
        for (const name of declared(files, path, DECLARES.imports)) module.needs.add(name);
      }
    }
  }

  static async read(files: ProjectFiles): Promise<Modules> {
    return new Modules(files, await files.read(files.sources.filter((path) => MANIFEST.test(nameOf(path)))));
  }

  holding(path: string): readonly SwiftModule[] {
    return this.#holding.get(path) ?? [];
  }

  /** A module and all that it depends on, however indirectly. */
  closureOf(module: SwiftModule): readonly SwiftModule[] {
    return remember(this.#closures, module, () => {
      const found = new Set([module]);
      for (const { needs, root } of found) {
        for (const name of needs) {
          const named = this.#named.get(name) ?? [];
          const own = named.filter((each) => each.root === root);
          for (const each of own.length > 0 ? own : named) found.add(each);
        }
      }
      return [...found];
    });
  }
}

/** What follows `prefix` in each of a file's labels. */
export function declared(files: ProjectFiles, path: string, prefix: string): string[] {
  return afterPrefix(files.declares(path), prefix);
}

function moduleName(target: string): string {
  return target.replace(/[^\p{L}\p{N}_]|^\d/gu, "_");
}
