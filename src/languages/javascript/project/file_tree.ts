import { remember } from "../../../model/collections.ts";
import { extensionOf, joinPaths } from "../../../model/paths.ts";
import { startingWith } from "../../../model/sorted.ts";
import { fitsPattern } from "../../fits_pattern.ts";
import type { ProjectFiles } from "../../language.ts";
import { SCRIPT_EXTENSION } from "../specifiers.ts";

const EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte", ".json"];
/** React Native and some bundlers choose among these by platform. */
const PLATFORMS = [".ios", ".android", ".native", ".web"];
/** TypeScript spells an import with the extension of its output. */
const SOURCE_EXTENSIONS: Readonly<Record<string, readonly string[]>> = {
  ".js": [".ts", ".tsx", ".jsx"],
  ".jsx": [".tsx"],
  ".mjs": [".mts"],
  ".cjs": [".cts"],
};

/** Sample projects and inputs, whose own configuration is not the repository's. */
export const FIXTURE_FOLDER = /(?:^|\/)(?:_*fixtures?_*|__testfixtures__|testdata|node_modules)\//i;

/** Finds files as a module resolver does. */
export class FileTree {
  readonly #hasPlatformFiles: boolean;
  #byLowerCase?: Map<string, string[]>;

  readonly #modules = new Map<string, string[]>();

  constructor(readonly files: ProjectFiles) {
    this.#hasPlatformFiles = files.sources.some((path) => /\.(?:ios|android|native|web)\.\w+$/.test(path));
  }

  /** Every file that `path` may mean with an extension added or swapped, or else as a folder with an index. */
  modulesAt(path: string): string[] {
    return remember(this.#modules, path, () => this.#findModules(path));
  }

  #findModules(path: string): string[] {
    const exact = this.#modulesAt(path, (file) => this.files.has(file) ? [file] : []);
    if (exact.length > 0) return exact;
    // On macOS and Windows `./Cart` finds `cart.ts`.
    const folded = this.#byLowerCase ??= Map.groupBy(this.files.paths, (file) => file.toLowerCase());
    return this.#modulesAt(path, (file) => folded.get(file.toLowerCase()) ?? []);
  }

  #modulesAt(path: string, find: (file: string) => string[]): string[] {
    const extension = extensionOf(path);
    const swapped = (SOURCE_EXTENSIONS[extension] ?? []).map((source) => path.slice(0, -extension.length) + source);
    let found = [path, ...swapped].flatMap(find);
    if (found.length === 0) found = this.#withExtensions(path).flatMap(find);
    if (found.length === 0) found = this.#withExtensions(joinPaths(path, "index")).flatMap(find);
    if (found.length > 0) return found;
    return [`${path.replace(/\.[cm]?js$/, "")}.d.ts`, joinPaths(path, "index.d.ts")].flatMap(find);
  }

  #withExtensions(stem: string): string[] {
    const stems = this.#hasPlatformFiles ? [stem, ...PLATFORMS.map((platform) => stem + platform)] : [stem];
    return stems.flatMap((name) => EXTENSIONS.map((extension) => name + extension));
  }

  /** The paths inside a folder, at any depth. */
  under(folder: string): readonly string[] {
    return this.startingWith(folder === "" ? "" : `${folder}/`);
  }

  scriptsUnder(folder: string): string[] {
    return this.under(folder).filter((path) => SCRIPT_EXTENSION.test(path));
  }

  startingWith(prefix: string): readonly string[] {
    return startingWith(this.files.paths, prefix);
  }

  /** The files that fit a path with `*` for each computed part, perhaps with an extension or an index added. */
  fitting(pattern: string): string[] {
    // It may also be a glob, whose `**/` can be empty.
    const loose = pattern.replace(/\.[cm]?[jt]sx?$/, "").replace(/\*\*\/|\{[^}]*\}/g, "*");
    const isScript = SCRIPT_EXTENSION.test(pattern);
    const fits = (stem: string) => fitsPattern(loose, stem);
    return this.startingWith(loose.split("*")[0]).filter((path) => {
      if (isScript && !SCRIPT_EXTENSION.test(path)) return false;
      const stem = path.replace(/\.\w+$/, "");
      return fits(path) || fits(stem) || fits(stem.replace(/\/index$/, ""));
    });
  }
}
