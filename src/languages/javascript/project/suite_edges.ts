import { folderOf, joinPaths, nameOf } from "../../../model/paths.ts";
import type { Anchor, ProjectEdge, Target } from "../../language.ts";
import type { Configuration } from "../config/config_reader.ts";
import { repositoryPath, ROOT } from "../config/config_value.ts";
import type { FoundSuite } from "../runners/find_suites.ts";
import type { TestProject } from "../runners/test_suite.ts";
import { COMMAND, SCRIPT_EXTENSION } from "../specifiers.ts";
import type { Layout } from "./layout.ts";
import type { Resolver } from "./resolver.ts";

/** Ties each test to its runner's configuration, set-up files and servers. */
export function suiteEdges({ runner, projects }: FoundSuite, layout: Layout, resolver: Resolver): ProjectEdge[] {
  return projects.flatMap((project, index): ProjectEdge[] => {
    const roots = [
      ...project.configurations.flatMap((configuration) => configurationAnchors(configuration, resolver)),
      ...project.setup.flatMap((item) => setupAnchors(item, project, layout, resolver)),
      ...(project.servers ?? []).flatMap(({ line, folder }) => serverAnchors(line, folder, layout, resolver)),
    ];
    if (projects.length === 1) return roots.map((to) => ({ from: { runner: runner.id }, to }));
    const hub = { signal: `js:project:${runner.id}:${index}` };
    return [...project.tests.map((test) => ({ from: { test }, to: hub })), ...roots.map((to) => ({ from: hub, to }))];
  });
}

/** Configuration counts by its bytes: as code, its globs and aliases would seem to name all the source. */
export function configurationAnchors({ files, code, packages, named }: Configuration, resolver: Resolver): Anchor[] {
  return [
    ...files.filter((path) => nameOf(path) !== "package.json").map((file) => ({ file })),
    ...named.filter((path) => !SCRIPT_EXTENSION.test(path) && nameOf(path) !== "package.json").map((file) => ({
      file,
    })),
    ...code.map((whole) => ({ whole })),
    ...packages.flatMap((specifier) => resolver.resolve(specifier, files[0])).filter(({ kind }) => kind === "outside")
      .flatMap(anchorsOf),
  ];
}

function setupAnchors(item: unknown, { folder }: TestProject, layout: Layout, resolver: Resolver): Anchor[] {
  if (typeof item !== "string") return item === false ? [] : [{ under: folder }];
  const path = repositoryPath(folder, item);
  const isPath = item.startsWith(ROOT) || /[./]/.test(item);
  const files = item.includes("*") ? layout.tree.fitting(path) : isPath ? layout.sourcesAt(path) : [];
  if (files.length > 0 || item.startsWith(ROOT)) return files.map((whole) => ({ whole }));
  return resolver.resolve(item, joinPaths(folder, "_")).filter(({ kind }) => kind !== "anything").flatMap(anchorsOf);
}

function serverAnchors(line: unknown, folder: string, layout: Layout, resolver: Resolver): Anchor[] {
  const targets = typeof line === "string" ? resolver.resolve(COMMAND + line, joinPaths(folder, "_")) : [];
  const scripts = targets.flatMap((target) =>
    target.kind === "module" && SCRIPT_EXTENSION.test(target.path) ? [target.path] : []
  );
  if (scripts.length === 0 && !targets.some(({ kind }) => kind === "anything")) return [{ under: "" }];
  // A server may hand the browser what its package has built.
  const built = scripts.flatMap((path) => layout.packages.around(folderOf(path)).slice(0, 1))
    .filter(({ scripts }) => scripts.has("build")).map((found) => ({ under: found.folder }));
  return [...targets.flatMap(anchorsOf), ...built];
}

function anchorsOf(target: Target): Anchor[] {
  switch (target.kind) {
    case "module":
      return [SCRIPT_EXTENSION.test(target.path) ? { whole: target.path } : { file: target.path }];
    case "outside":
      return target.package === undefined ? [] : [{ package: target.package }];
    case "anything":
      return [{ under: target.under }];
    default:
      return [];
  }
}
