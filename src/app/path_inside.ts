import { joinPaths } from "../model/paths.ts";

/** A drive or a share. Such a path ignores case: editors send `c:\` where git says `C:/`. */
const WINDOWS_ROOT = /^([a-z]:[\\/]|[\\/]{2})/i;

/** On any system, whichever this one is. */
export function isAbsolutePath(path: string): boolean {
  return /^([a-z]:)?[\\/]/i.test(path);
}

/** The repository path of an absolute path, "" for the root itself, or `undefined` if it lies outside `root`. */
export function pathInside(root: string, path: string): string | undefined {
  const isWindows = WINDOWS_ROOT.test(root);
  const [above, whole] = [root, path].map((each) =>
    joinPaths(isWindows ? each.replace(/^[\\/]{2}\?[\\/]/, "").replaceAll("\\", "/") : each).split("/").filter(Boolean)
  );
  const fold = (name = "") => isWindows ? name.toLowerCase() : name;
  return above.every((name, at) => fold(name) === fold(whole[at])) ? whole.slice(above.length).join("/") : undefined;
}
