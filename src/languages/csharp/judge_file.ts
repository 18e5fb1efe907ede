import { folderOf, isUnder, nameOf } from "../../model/paths.ts";
import type { FileEdit, FileRuling } from "../language.ts";
import type { ModuleGraph } from "../managed/module_graph.ts";
import { elementsNamed, isSameXml, parseXml } from "../managed/xml.ts";
import { type DotnetModule, IMPORTED_FILE, PROJECT_FILE } from "./dotnet_modules.ts";

/** The SDK looks for these in every folder above a project. */
const INHERITED = /^(?:Directory\.(?:Build|Packages)\.\w+|global\.json|nuget\.config|\.globalconfig|.*\.runsettings)$/i;
/** Markup that is compiled with its project, and files that a host or a runner reads of its own accord. */
const IMPLICIT =
  /\.(?:resx|razor|cshtml|xaml|axaml|proto|feature|snk|ruleset|config)$|^(?:appsettings.*|xunit\.runner|testconfig|launchSettings|reqnroll|specflow)\.json$|^PublicAPI\.\w+\.txt$/;

/** What a change to a build file, or to data in a project, affects. */
export function judgeFile(edit: FileEdit, modules: ModuleGraph<DotnetModule>): FileRuling | undefined {
  const { path } = edit;
  const name = nameOf(path);
  const ruling = (reason: string, affected: readonly DotnetModule[]) => ({
    reason,
    affects: affected.map(({ folder }) => modules.onClassPath(folder)),
  });
  const below = modules.modules.filter(({ folder }) => isUnder(`${folder}/`, folderOf(path)));
  if (/\.sln[xf]?$/.test(name)) return ruling("lists projects, which are tested one by one", []);
  if (PROJECT_FILE.test(name) || IMPORTED_FILE.test(name) || INHERITED.test(name)) {
    if (!edit.whole && isSameXml(edit.before, edit.after)) return ruling("changes only comments or layout", []);
    const naming = modules.modules.filter(({ configuration }) =>
      configuration.toLowerCase().includes(name.toLowerCase())
    );
    const users = name === "Directory.Packages.props" && !edit.whole
      ? usersOfChangedVersions(edit, modules.modules)
      : undefined;
    if (users) return ruling("sets the version of a package that it references", users);
    if (INHERITED.test(name)) return ruling("configures the .NET projects below it", [...below, ...naming]);
    const own = PROJECT_FILE.test(name) ? below.filter(({ folder }) => folder === folderOf(path)) : [];
    const affected = [...own, ...naming];
    if (affected.length > 0 || PROJECT_FILE.test(name)) return ruling("configures a .NET project", affected);
    return ruling("may be imported by any .NET project", modules.modules);
  }

  const home = modules.holding(path);
  const users = modules.modules.filter((module) =>
    module === home || module.outside.some((outside) => outside === path || isUnder(path, outside))
  );
  if (users.length === 0) return undefined;
  if (IMPLICIT.test(name)) return ruling("is built into a .NET project", users);
  // Other data is the project's only if an item takes it. The rest is left to the rules for every language.
  const extension = name.slice(name.lastIndexOf(".")).toLowerCase();
  const taking = users.filter(({ configuration }) =>
    [...configuration.matchAll(ITEM)].some(([item, include]) =>
      !/\bPack(?:agePath)?=/.test(item) && (include.toLowerCase().includes(extension) || include.endsWith("*"))
    )
  );
  if (taking.length === 0) return undefined;
  const { reason, affects } = ruling("is embedded in or copied by a .NET project", taking);
  return { reason, affects: [], otherwise: affects };
}

/** The projects that reference the packages whose central versions changed, if nothing else did and each has one. */
function usersOfChangedVersions(edit: FileEdit, modules: readonly DotnetModule[]): DotnetModule[] | undefined {
  // Pinning applies a version to the packages that other packages bring, too.
  if (!edit.before || !edit.after || /TransitivePinningEnabled>\s*true/i.test(edit.after)) return undefined;
  if (!isSameXml(edit.before.replace(PACKAGE_VERSION, ""), edit.after.replace(PACKAGE_VERSION, ""))) return undefined;
  const itemsOf = (text: string) =>
    new Set(elementsNamed(parseXml(text), "PackageVersion").map(({ attributes }) => JSON.stringify(attributes)));
  const changed = [...itemsOf(edit.before).symmetricDifference(itemsOf(edit.after))];
  const users = changed.map((item) => {
    const { Include, Update } = JSON.parse(item);
    const quoted = `"${Include ?? Update}"`.toLowerCase();
    return modules.filter(({ configuration }) => configuration.toLowerCase().includes(quoted));
  });
  return users.length > 0 && users.every((list) => list.length > 0) ? users.flat() : undefined;
}

const PACKAGE_VERSION = /<PackageVersion\s[^<>]*\/>/g;
const ITEM = /<(?:EmbeddedResource|Content|None|AdditionalFiles|Resource)\s[^>]*?(?:Include|Update)="([^"]*)"[^>]*>/g;
