import { folderOf, foldersAbove, joinPaths, nameOf } from "../../model/paths.ts";
import type { Module } from "../managed/module_graph.ts";
import { pathsOutside } from "../managed/paths_outside.ts";
import { elementsNamed, parseXml, type XmlElement } from "../managed/xml.ts";

export const PROJECT_FILE = /\.(?:cs|fs|vb|sh)proj$/;
export const IMPORTED_FILE = /\.(?:props|targets|projitems)$/;

export interface DotnetModule extends Module {
  /** Its project files. There is usually one. */
  readonly projects: readonly string[];
  /** The project files and all that they import, as text. */
  readonly configuration: string;
  /** The namespaces and types that its `<Using>` items open in every file. */
  readonly usings: readonly string[];
  /** Files and folders outside it that it compiles. */
  readonly linked: readonly string[];
  /** Those that it compiles, embeds or copies. */
  readonly outside: readonly string[];
}

/** The projects that these MSBuild files, by path, describe. Conditions are not evaluated: every item counts. */
export function dotnetModules(texts: ReadonlyMap<string, string>): DotnetModule[] {
  const parsed = new Map([...texts].map(([path, text]) => [path, parseXml(text)]));
  const projectsIn = Map.groupBy([...texts.keys()].filter((path) => PROJECT_FILE.test(path)), folderOf);
  const byName = Map.groupBy(texts.keys(), (path) => nameOf(path).toLowerCase());
  const allFolders = [...projectsIn.keys()];

  /** A path may start with a property, or differ in case, so failing the path itself its last name decides. */
  function filesAt(from: string, written: string): string[] {
    const path = joinPaths(
      folderOf(from),
      written.replace(/^\$\(MSBuildThisFileDirectory\)/, "").replaceAll("\\", "/"),
    );
    return texts.has(path) ? [path] : byName.get(/[^/)]*$/.exec(path)![0].toLowerCase()) ?? [];
  }

  return [...projectsIn].map(([folder, projects]) => {
    const inherited = foldersAbove(projects[0])
      .flatMap((above) => ["Build.props", "Build.targets"].map((name) => joinPaths(above, `Directory.${name}`)));
    const files = new Set([...projects, ...inherited.filter((path) => texts.has(path))]);
    const needs = new Set<string>();
    const usings: string[] = [];
    const linked: string[] = [];
    const outside: string[] = [];
    for (const path of files) {
      const root = parsed.get(path);
      for (const written of values(root, "Import", "Project")) {
        filesAt(path, written).forEach((file) => files.add(file));
      }
      for (const written of values(root, "ProjectReference", "Include")) {
        const found = filesAt(path, written).map(folderOf);
        for (const needed of found.length > 0 || !/[$*@]/.test(written) ? found : allFolders) needs.add(needed);
      }
      // What a sibling builds may come by its assembly or its package instead.
      for (const name of ["Reference", "PackageReference"].flatMap((item) => values(root, item, "Include"))) {
        for (const sibling of byName.get(`${name.split(",")[0].toLowerCase()}.csproj`) ?? []) {
          needs.add(folderOf(sibling));
        }
      }
      if (!root) allFolders.forEach((needed) => needs.add(needed));
      if (path.endsWith(".projitems")) linked.push(folderOf(path));
      usings.push(...values(root, "Using", "Include"));
      for (const item of elementsNamed(root, "ItemGroup").flatMap(({ children }) => children)) {
        if (item.name === "ProjectReference") continue;
        const include = (item.attributes.Include ?? "").replace(/\$\(MSBuild\w+Directory\)[\\/]?/g, "");
        // In an imported file, a path starts at the project unless a property says otherwise.
        (item.name === "Compile" ? linked : outside).push(
          ...pathsOutside(folder, include),
          ...pathsOutside(folderOf(path), include),
        );
      }
    }
    for (const path of linked) {
      const holder = foldersAbove(`${path}/`).find((above) => projectsIn.has(above));
      if (holder !== undefined) needs.add(holder);
    }
    const configuration = [...files].map((path) => texts.get(path)).join("\n");
    return {
      folder,
      projects,
      needs: [...needs],
      configuration,
      usings,
      linked: [...new Set(linked)],
      outside: [...linked, ...outside],
    };
  });
}

function values(root: XmlElement | undefined, element: string, attribute: string): string[] {
  return elementsNamed(root, element).flatMap(({ attributes }) => attributes[attribute]?.split(/\s*;\s*/) ?? []);
}
