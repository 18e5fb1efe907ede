import { folderOf, isUnder, joinPaths, relativePath } from "../../../model/paths.ts";
import type { ProjectFiles, Target } from "../../language.ts";
import { FileTree } from "./file_tree.ts";
import { entryPaths, type Package, Packages, splitSpecifier } from "./packages.ts";
import { Tsconfigs } from "./tsconfigs.ts";

const OUTPUT_FOLDER = /^(?:dist|build|out|output|lib|esm?|cjs|umd|mjs|commonjs|types|bin|\.output|\.next)(?:[-.]\w+)?$/;
const SOURCE_FOLDERS = ["src", "source", "lib", ""];

/** Where a repository keeps its packages and their source. */
export class Layout {
  static async read(files: ProjectFiles): Promise<Layout> {
    const packages = await Packages.read(files);
    return new Layout(files, new FileTree(files), packages, await Tsconfigs.read(files, packages));
  }

  constructor(
    readonly files: ProjectFiles,
    readonly tree: FileTree,
    readonly packages: Packages,
    readonly tsconfigs: Tsconfigs,
  ) {}

  /** The files that importing `path` loads: itself, a folder's entry point, or the source that it is built from. */
  sourcesAt(path: string): string[] {
    const main = this.packages.in(path).flatMap((found) =>
      entryPaths({ ...found, manifest: { ...found.manifest, exports: undefined } }, ".")
    );
    const found = [path, ...main.map((entry) => joinPaths(path, entry))]
      .flatMap((place) => this.tree.modulesAt(place).length > 0 ? this.tree.modulesAt(place) : this.#builtFrom(place));
    return [...new Set(found)];
  }

  /** The files that importing a subpath of one of the repository's packages loads. */
  entriesOf(found: Package, subpath: string): string[] {
    const entries = entryPaths(found, subpath).flatMap((path) => this.sourcesAt(joinPaths(found.folder, path)));
    return entries.length > 0 ? [...new Set(entries)] : this.tree.modulesAt(joinPaths(found.folder, "src", subpath));
  }

  /** The one file that a configuration file's specifier names, if it is in the repository. */
  locate(specifier: string, from: string): string | undefined {
    if (specifier.startsWith(".")) return this.sourcesAt(joinPaths(folderOf(from), specifier))[0];
    const [name, subpath] = splitSpecifier(specifier);
    return this.packages.named(name).flatMap((found) => this.entriesOf(found, subpath))[0];
  }

  /** The folder of the package whose build would write `path`, if that is where builds write. */
  builderOf(path: string): string | undefined {
    const root = this.packages.rootOf(folderOf(path));
    const isOutput = OUTPUT_FOLDER.test(relativePath(root, path).split("/")[0]) &&
      this.tree.scriptsUnder(joinPaths(root, relativePath(root, path).split("/")[0])).length === 0;
    return isOutput || this.#compiledFrom(path, root).length > 0 ? root : undefined;
  }

  /** Where `tsconfig.json` says that the source of an output path is. */
  #compiledFrom(path: string, root: string): string[] {
    return this.tsconfigs.in(root).flatMap((config) => {
      const output = config.pathOption("outDir");
      if (!output || output === root || !isUnder(path, output)) return [];
      const sources = config.pathOption("rootDir") ?? SOURCE_FOLDERS.map((folder) => joinPaths(root, folder));
      return [sources].flat().map((folder) => joinPaths(folder, relativePath(output, path)));
    });
  }

  #builtFrom(path: string): string[] {
    const root = this.builderOf(path);
    if (root === undefined) return [];
    const segments = relativePath(root, path).split("/");
    const places = this.#compiledFrom(path, root);
    for (let depth = 1; depth < segments.length && OUTPUT_FOLDER.test(segments[depth - 1]); depth++) {
      places.push(...SOURCE_FOLDERS.map((folder) => joinPaths(root, folder, ...segments.slice(depth))));
    }
    const found = places.flatMap((place) =>
      this.tree.modulesAt(place.replace(/(?:\.(?:d|min|esm?|cjs|umd|prod|dev))*\.[cm]?[jt]sx?$/, ""))
    );
    if (found.length > 0) return found;
    // A bundle is named after its package, and made from its index.
    const isMain = this.packages.in(root).some((own) =>
      [entryPaths(own, "."), own.manifest.main].flat().some((entry) => joinPaths(root, String(entry)) === path)
    );
    return isMain ? ["src/index", "src/main"].flatMap((entry) => this.tree.modulesAt(joinPaths(root, entry))) : [];
  }
}

export function modules(paths: readonly string[]): Target[] {
  return paths.map((path) => ({ kind: "module", path }));
}
