import { joinPaths } from "../model/paths.ts";

/** The folder of each Go module of the repository, by its import path. */
export type GoModules = ReadonlyMap<string, string>;

export function modulePathIn(goMod: string): string | undefined {
  return /^\s*module\s+"?([^\s"]+)/m.exec(goMod)?.[1];
}

/** Where a package, or a file named by its package, lies in the repository. The innermost module wins. */
export function pathOfGoImport(importPath: string, modules: GoModules): string | undefined {
  for (let end = importPath.length; end > 0; end = importPath.lastIndexOf("/", end - 1)) {
    const folder = modules.get(importPath.slice(0, end));
    if (folder !== undefined) return joinPaths(folder, importPath.slice(end));
  }
}
