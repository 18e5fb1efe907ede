import { append } from "../../model/collections.ts";
import { folderOf, foldersAbove, joinPaths } from "../../model/paths.ts";
import type { ProjectFiles } from "../language.ts";

export interface GoModule {
  readonly folder: string;
  /** Its import path, or "" when `go.mod` states none. */
  readonly path: string;
  readonly requires: readonly string[];
}

/** A repository's modules, and the folders that import paths lead to. */
export class Modules {
  readonly #byFolder = new Map<string, GoModule>();
  /** Every folder that a module path may stand for, by its own `go.mod` or by anyone's `replace`. */
  readonly #folders = new Map<string, string[]>();

  static async read(files: ProjectFiles): Promise<Modules> {
    return new Modules(await files.read([...files.named("go.mod"), ...files.named("go.work")]));
  }

  constructor(texts: ReadonlyMap<string, string>) {
    for (const [file, text] of texts) {
      const folder = folderOf(file);
      const directives = directivesOf(text);
      for (const words of directives.get("replace") ?? []) {
        const target = words[words.indexOf("=>") + 1]?.replaceAll("\\", "/") ?? "";
        if (/^\.\.?(\/|$)/.test(target)) append(this.#folders, words[0], joinPaths(folder, target));
      }
      if (file.endsWith("go.work")) continue;
      const path = directives.get("module")?.[0][0] ?? "";
      this.#byFolder.set(folder, { folder, path, requires: (directives.get("require") ?? []).map(([name]) => name) });
      append(this.#folders, path, folder);
    }
  }

  get all(): GoModule[] {
    return [...this.#byFolder.values()];
  }

  /** The module that holds a file. */
  around(file: string): GoModule | undefined {
    for (const folder of foldersAbove(file)) if (this.#byFolder.has(folder)) return this.#byFolder.get(folder);
  }

  isLocal(modulePath: string): boolean {
    return this.#folders.has(modulePath);
  }

  /**
   * The folders that an import path may mean to the module `from`. A sibling module counts even with no `replace` or
   * `use`, because `go.work` is often kept out of git.
   */
  foldersOf(importPath: string, from: GoModule | undefined): string[] {
    return [importPath, ...foldersAbove(importPath).slice(0, -1)].flatMap((prefix) => {
      const roots = prefix === from?.path ? [from.folder] : this.#folders.get(prefix) ?? [];
      return roots.map((root) => joinPaths(root, importPath.slice(prefix.length)));
    });
  }
}

/** The words of each directive of a `go.mod` or `go.work`, by its verb, with blocks unfolded. */
function directivesOf(text: string): Map<string, string[][]> {
  const directives = new Map<string, string[][]>();
  let block: string | undefined;
  for (const line of text.split("\n")) {
    const words = (line.replace(/\/\/.*/, "").match(/"[^"]*"|`[^`]*`|[()]|[^\s()]+/g) ?? [])
      .map((word) => word.replace(/^["`]|["`]$/g, ""));
    if (words.at(-1) === ")") block = undefined;
    else if (words[1] === "(") block = words[0];
    else if (words.length > (block ? 0 : 1)) append(directives, block ?? words[0], block ? words : words.slice(1));
  }
  return directives;
}
