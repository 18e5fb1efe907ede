import { append, remember, sortedUnique } from "../../model/collections.ts";
import { folderOf, foldersAbove, joinPaths, nameOf } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import { labelled } from "../labels.ts";
import type { Project, ProjectEdge, ProjectFiles, Target } from "../language.ts";
import { qualify } from "../managed/declaration.ts";
import { ModuleGraph } from "../managed/module_graph.ts";
import { Namespaces } from "../managed/namespaces.ts";
import { testTypes } from "../managed/test_types.ts";
import type { DotnetSettings } from "./commands_for.ts";
import { SCANS_TYPES } from "./conventions.ts";
import { type DotnetModule, dotnetModules, IMPORTED_FILE, PROJECT_FILE } from "./dotnet_modules.ts";
import { judgeFile } from "./judge_file.ts";

/** Bases of the classes that take part in compiling the projects that need them. */
const BUILD_TOOL = /^(?:ISourceGenerator|IIncrementalGenerator|DiagnosticAnalyzer)$/;
const TEST_FRAMEWORK = /xunit|nunit|mstest|Microsoft\.NET\.Test\.Sdk|IsTestProject/i;

export async function openProject(files: ProjectFiles): Promise<Project> {
  const [texts, globalJsons] = await Promise.all([
    files.read(files.paths.filter((path) => PROJECT_FILE.test(path) || IMPORTED_FILE.test(path))),
    files.read(files.named("global.json")),
  ]);
  const modules = new ModuleGraph("csharp", dotnetModules(texts));
  const guessType = (path: string) => ({ namespace: "", name: nameOf(path).split(".")[0] });
  const namespaces = new Namespaces(files, { sources: files.sources, isTestCode: () => false, guessType }, modules);
  const compilers = compilersOf(files.sources, modules);

  const testsOf = new Map<DotnetModule, string[]>();
  const unplannedRunners = new Set<string>();
  for (const { path } of testTypes(namespaces.types, ({ name }) => /Tests?$/.test(name))) {
    const owners = compilers.get(path)!.filter(({ projects }) => projects.some((path) => path.endsWith(".csproj")));
    if (owners.length === 0) unplannedRunners.add("C# tests (outside any project)");
    for (const module of owners) {
      if (/"TUnit"/.test(module.configuration)) unplannedRunners.add(`TUnit (${module.folder || "."})`);
      else append(testsOf, module, path);
    }
  }
  const declaresTests = new Set(namespaces.types.filter(({ hasTests }) => hasTests).map(({ path }) => path));
  const tested = [...testsOf].filter(([{ configuration }, tests]) =>
    TEST_FRAMEWORK.test(configuration) || tests.some((path) => declaresTests.has(path))
  );
  const runners = tested.flatMap(([module, tests]) => runnersOf(module, tests, globalJsons));
  for (const { projects, configuration } of modules.modules) {
    if (!/\.(?:fs|vb)proj$/.test(projects[0]) || !TEST_FRAMEWORK.test(configuration)) continue;
    unplannedRunners.add(`dotnet test (${projects[0]})`);
  }

  const usings = new Map(modules.modules.map((module) => [module, new Set(module.usings)]));
  for (const [path, owners] of compilers) {
    const names = labelled(files.declares(path), "using");
    for (const module of owners) for (const name of names) usings.get(module)!.add(name);
  }

  const scopes = new Map<string, readonly Target[]>();
  /** Every file opens the root namespace, so that specifier also stands for the project's global usings. */
  function resolveNamespace(specifier: string, from: string): readonly Target[] {
    if (specifier === "") {
      const opened = (compilers.get(from) ?? []).flatMap((module) => [...usings.get(module)!]);
      return remember(scopes, folderOf(from), () => ["", ...opened].flatMap((name) => namespaces.groupsOf(name, from)));
    }
    // A name may start in any namespace that encloses it.
    const enclosing = labelled(files.declares(from), "namespace").flatMap((namespace) =>
      namespace.split(".").map((_, index, segments) => segments.slice(0, index + 1).join("."))
    );
    return [...new Set(["", ...enclosing])].flatMap((outer) => namespaces.groupsOf(qualify(outer, specifier), from));
  }

  return {
    runners,
    unplannedRunners: [...unplannedRunners].sort(),
    edges: [
      ...modules.edges([], [SCANS_TYPES]),
      ...runners.map(({ id, cwd }) => ({ from: { runner: id }, to: modules.onClassPath(cwd) })),
      ...rootEdges(files, namespaces, compilers, usings),
    ],
    groups: namespaces.groups,
    resolve: (specifier, from) => namespaces.resolveText(specifier, from) ?? resolveNamespace(specifier, from),
    judge: (edit) => judgeFile(edit, modules),
  };
}

/** The projects that compile each source: the one above it, and those that link to it. */
function compilersOf(sources: readonly string[], modules: ModuleGraph<DotnetModule>): Map<string, DotnetModule[]> {
  const linkers = new Map<string, DotnetModule[]>();
  for (const module of modules.modules) for (const path of module.linked) append(linkers, path, module);
  return new Map(sources.map((path) => {
    const linking = [path, ...foldersAbove(path)].flatMap((place) => linkers.get(place) ?? []);
    return [path, [...new Set([modules.holding(path) ?? [], linking].flat())]];
  }));
}

function runnersOf(module: DotnetModule, tests: readonly string[], globalJsons: ReadonlyMap<string, string>): Runner[] {
  const globalJson = foldersAbove(module.projects[0]).map((folder) =>
    globalJsons.get(joinPaths(folder, "global.json"))
  );
  const usesPlatform = globalJson.find((text) => text !== undefined)?.includes("Microsoft.Testing.Platform");
  return module.projects.filter((path) => path.endsWith(".csproj")).map((path) => {
    const settings: DotnetSettings = {
      project: nameOf(path),
      host: !usesPlatform ? "vstest" : /xunit\.v3/.test(module.configuration) ? "xunit platform" : "platform",
      hasFixtureArguments: /nunit/i.test(module.configuration) || !/xunit|mstest/i.test(module.configuration),
    };
    const runner = { id: `dotnet:${path}`, name: "dotnet test", language: "csharp", cwd: module.folder };
    return { ...runner, tests: sortedUnique(tests), checksTypes: true, settings };
  });
}

/** What runs, or is in scope, without any test naming it. */
function rootEdges(
  files: ProjectFiles,
  namespaces: Namespaces,
  compilers: ReadonlyMap<string, readonly DotnetModule[]>,
  usings: ReadonlyMap<DotnetModule, ReadonlySet<string>>,
): ProjectEdge[] {
  const { modules, types } = namespaces;
  const edges: ProjectEdge[] = [];
  for (const [path, owners] of compilers) {
    const labels = files.declares(path);
    for (const { folder } of owners) {
      const from = modules.onClassPath(folder);
      if (labelled(labels, "global").length > 0) edges.push({ from, to: { load: path } });
      for (const name of labelled(labels, "root")) edges.push({ from, to: { path, name } });
    }
  }
  for (const { path, name, bases, annotated } of types) {
    for (const { folder } of compilers.get(path)!) {
      if (annotated) edges.push({ from: modules.onClassPath(folder), to: { path, name } });
      if (bases.some((base) => BUILD_TOOL.test(base))) edges.push({ from: modules.needed(folder), to: { path, name } });
    }
  }
  for (const [{ folder, linked }, names] of usings) {
    for (const under of [folder, ...linked]) {
      edges.push({ from: modules.scannedBy(SCANS_TYPES, folder), to: { under } });
    }
    // A type that every file sees by an alias or by its static members is alive throughout.
    for (const { path, name } of [...names].flatMap((name) => namespaces.typesNamed(name))) {
      edges.push({ from: modules.onClassPath(folder), to: { path, name } });
    }
  }
  return edges;
}
