import { extensionOf, folderOf, isUnder, nameOf } from "../../model/paths.ts";
import type { Anchor, FileEdit, FileRuling } from "../language.ts";
import type { ModuleGraph } from "../managed/module_graph.ts";
import { elementsNamed, isSameXml, parseXml } from "../managed/xml.ts";
import { type DotnetModule, IMPORTED_FILE, PROJECT_FILE } from "./dotnet_modules.ts";

/** The SDK looks for these in every folder above a project. */
const INHERITED = /^(?:Directory\.(?:Build|Packages)\.\w+|global\.json|nuget\.config|\.globalconfig|.*\.runsettings)$/i;
/** Markup that is compiled with its project, and files that a host or a runner reads of its own accord. */
const IMPLICIT =
  /\.(?:resx|razor|cshtml|xaml|axaml|proto|feature|snk|ruleset|config)$|^(?:appsettings.*|xunit\.runner|testconfig|launchSettings|reqnroll|specflow)\.json$|^PublicAPI\.\w+\.txt$/;

const PACKAGE_VERSION = /<PackageVersion\s[^<>]*\/>/g;
const ITEM = /<(?:EmbeddedResource|Content|None|AdditionalFiles|Resource)\s[^<>]*?(?:Include|Update)="([^"]*)"[^<>]*>/g;

/** What a change to a build file, or to data in a project, affects. */
export function judgeFile(edit: FileEdit, graph: ModuleGraph<DotnetModule>): FileRuling | undefined {
  const name = nameOf(edit.path);
  if (/\.sln[xf]?$/.test(name)) return { reason: "lists projects, which are tested one by one", affects: [] };
  const isBuildFile = PROJECT_FILE.test(name) || IMPORTED_FILE.test(name) || INHERITED.test(name);
  return isBuildFile ? judgeBuildFile(edit, graph) : judgeData(edit.path, graph);
}

function judgeBuildFile(edit: FileEdit, graph: ModuleGraph<DotnetModule>): FileRuling | undefined {
  if (!edit.whole && isSameXml(edit.before, edit.after)) {
    return { reason: "changes only comments or layout", affects: [] };
  }
  const [name, home] = [nameOf(edit.path), folderOf(edit.path)];
  const users = name === "Directory.Packages.props" && !edit.whole && usersOfChangedVersions(edit, graph.modules);
  if (users) return { reason: "sets the version of a package that it references", affects: testsOf(users, graph) };
  const affected = graph.modules.filter(({ folder, configuration }) =>
    (INHERITED.test(name) ? isUnder(`${folder}/`, home) : PROJECT_FILE.test(name) && folder === home) ||
    configuration.toLowerCase().includes(name.toLowerCase())
  );
  // A file that no project names may be imported by a computed path.
  if (affected.length === 0 && !PROJECT_FILE.test(name)) return undefined;
  return { reason: "configures a .NET project", affects: testsOf(affected, graph) };
}

function judgeData(path: string, graph: ModuleGraph<DotnetModule>): FileRuling | undefined {
  const home = graph.holding(path);
  const users = graph.modules.filter((module) =>
    module === home || module.outside.some((outside) => outside === path || isUnder(path, outside))
  );
  if (users.length === 0) return undefined;
  if (IMPLICIT.test(nameOf(path))) return { reason: "is built into a .NET project", affects: testsOf(users, graph) };
  // Other data is the project's only if an item takes it. The rest is left to the rules for every language.
  const ending = (extensionOf(path) || nameOf(path)).toLowerCase();
  const taking = users.filter(({ configuration }) =>
    [...configuration.matchAll(ITEM)].some(([item, include]) =>
      !/\bPack(?:agePath)?=/.test(item) && (include.toLowerCase().includes(ending) || include.endsWith("*"))
    )
  );
  if (taking.length === 0) return undefined;
  return { reason: "is embedded in or copied by a .NET project", affects: [], otherwise: testsOf(taking, graph) };
}

function testsOf(modules: readonly DotnetModule[], graph: ModuleGraph<DotnetModule>): Anchor[] {
  return modules.map(({ folder }) => graph.onClassPath(folder));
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
