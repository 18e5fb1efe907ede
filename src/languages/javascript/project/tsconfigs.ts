import { append, remember } from "../../../model/collections.ts";
import { folderOf, foldersAbove, joinPaths, nameOf } from "../../../model/paths.ts";
import type { ProjectFiles } from "../../language.ts";
import { at, itemsOf, stringsOf } from "../config/config_value.ts";
import { parseJson } from "../config/parse_data.ts";
import { mappedTargets, type Packages, splitSpecifier } from "./packages.ts";

export const TSCONFIG_NAME = /^[jt]sconfig(?:[.-].*)?\.json$/;

/** A `tsconfig.json` with all that it extends. */
export class Tsconfig {
  /** `chain` starts with the file itself; each later one is overridden by those before it. */
  constructor(readonly chain: readonly { readonly path: string; readonly value: unknown }[]) {}

  get folder(): string {
    return folderOf(this.chain[0].path);
  }

  #declaring(name: string): { folder: string; value: unknown } | undefined {
    for (const { path, value } of this.chain) {
      const option = at(value, "compilerOptions", name);
      if (option !== undefined) return { folder: folderOf(path), value: option };
    }
  }

  option(name: string): unknown {
    return this.#declaring(name)?.value;
  }

  /** An option that is a path, which counts from the file that declares it. */
  pathOption(name: string): string | undefined {
    const found = this.#declaring(name);
    return typeof found?.value === "string" ? this.#join(found.folder, found.value) : undefined;
  }

  #join(folder: string, path: string): string {
    return path.startsWith("${configDir}") ? joinPaths(this.folder, path.slice(12)) : joinPaths(folder, path);
  }

  /** Where `paths` and `baseUrl` say that a bare specifier may be. */
  places(specifier: string): string[] {
    const base = this.pathOption("baseUrl");
    const paths = this.#declaring("paths");
    const mapped = mappedTargets(paths?.value, specifier).map((path) => this.#join(base ?? paths!.folder, path));
    return base === undefined ? mapped : [...mapped, joinPaths(base, specifier)];
  }
}

/** The repository's TypeScript and JavaScript projects. */
export class Tsconfigs {
  readonly #byFolder = new Map<string, Tsconfig[]>();
  readonly #levels = new Map<string, Tsconfig[][]>();

  static async read(files: ProjectFiles, packages: Packages): Promise<Tsconfigs> {
    const values = new Map<string, unknown>();
    const locate = (name: string, from: string): string[] => {
      const [packageName, subpath] = splitSpecifier(name);
      const stems = name.startsWith(".")
        ? [joinPaths(folderOf(from), name)]
        : packages.named(packageName).map(({ folder }) => joinPaths(folder, subpath));
      return stems.flatMap((stem) => [stem, `${stem}.json`, joinPaths(stem, "tsconfig.json")]).filter((p) =>
        files.has(p)
      ).slice(0, 1);
    };
    const basesOf = (path: string) => stringsOf(at(values.get(path), "extends")).flatMap((name) => locate(name, path));
    const projects = new Set(files.paths.filter((path) => path.endsWith(".json") && TSCONFIG_NAME.test(nameOf(path))));
    for (let unread = [...projects]; unread.length > 0;) {
      const texts = await files.read(unread);
      for (const path of unread) values.set(path, parseJson(texts.get(path)));
      const referenced = unread.flatMap((path) =>
        itemsOf(at(values.get(path), "references")).flatMap((entry) => locate(`./${at(entry, "path")}`, path))
      );
      for (const path of referenced) projects.add(path);
      unread = [...new Set([...unread.flatMap(basesOf), ...referenced])].filter((path) => !values.has(path));
    }
    return new Tsconfigs([...projects].map((path) => {
      const chain = new Set<string>();
      const add = (link: string) => chain.has(link) || (chain.add(link), basesOf(link).reverse().forEach(add));
      add(path);
      return new Tsconfig([...chain].map((link) => ({ path: link, value: values.get(link) })));
    }));
  }

  constructor(readonly all: readonly Tsconfig[]) {
    for (const config of all) append(this.#byFolder, config.folder, config);
  }

  in(folder: string): readonly Tsconfig[] {
    return this.#byFolder.get(folder) ?? [];
  }

  /** The projects that may hold a file, folder by folder from the nearest. Which of a folder's does is not worked out. */
  levelsAbove(path: string): readonly (readonly Tsconfig[])[] {
    return remember(
      this.#levels,
      folderOf(path),
      () => foldersAbove(path).map((folder) => [...this.in(folder)]).filter((level) => level.length > 0),
    );
  }
}
