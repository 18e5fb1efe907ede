import { extensionOf, folderOf, foldersAbove, isUnder, joinPaths, nameOf } from "../../../model/paths.ts";
import type { Target } from "../../language.ts";
import { SCRIPT_EXTENSION } from "../specifiers.ts";
import { type Layout, modules } from "./layout.ts";
import type { ResolverSettings } from "./resolver.ts";

/** A string that may be the path of a script, or of a folder of them, from the file's folder or one above it. */
export function guessPath(text: string, from: string, layout: Layout, settings: ResolverSettings): Target[] {
  const { tree, packages } = layout;
  const path = text.replace(/^(?:\*\/)+/, "");
  if (path.startsWith("*") || !/[^./]/.test(path)) return [];
  const folders = path.startsWith(".") ? [folderOf(from), packages.rootOf(folderOf(from)), ""] : foldersAbove(from);
  // With no folder's name in it, a pattern would fit half the repository from higher up.
  for (const folder of /^[./]*\*/.test(path) ? folders.slice(0, 1) : folders) {
    const place = joinPaths(folder, path);
    const isCode = (file: string) => SCRIPT_EXTENSION.test(file) || settings.executables.has(file);
    const exact = place.includes("*") ? [] : layout.sourcesAt(place).filter(isCode);
    // Tests are not run by whoever lists their folder.
    const inside = place.includes("*")
      ? tree.fitting(place)
      : extensionOf(place) === "" && !isUnder(from, place)
      ? tree.under(place)
      : [];
    const found = [...exact, ...inside.filter((file) => isCode(file) && !settings.tests.has(file))];
    if (found.length > 0) return modules(found);
    const builder = SCRIPT_EXTENSION.test(path) && path.startsWith(".") ? layout.builderOf(place) : undefined;
    if (builder !== undefined && folder === folderOf(from) && path.startsWith("./../")) {
      return [{ kind: "anything", under: builder }];
    }
  }
  // The rest of the path is computed, so the file may be anywhere.
  if (path === text || !SCRIPT_EXTENSION.test(path)) return [];
  return modules(
    layout.files.named(nameOf(path)).filter((file) =>
      file.endsWith(`/${path}`) && isUnder(file, packages.rootOf(folderOf(from)))
    ),
  );
}
