import { load } from "js-yaml";
import { append } from "../../model/collections.ts";
import type { Table } from "../../model/mapping.ts";
import { folderOf, foldersAbove, isUnder, joinPaths, nameOf } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import { fitsPattern } from "../fits_pattern.ts";
import { labelled } from "../labels.ts";
import type { Project, ProjectEdge, ProjectFiles, Target } from "../language.ts";
import { GUESS } from "../opaque_facts.ts";
import type { FileRunnerSettings } from "../scripting/commands_for.ts";
import { ProjectFolders } from "../scripting/project_folders.ts";
import { parseSettings, stringsIn } from "../scripting/settings.ts";
import { modulesAt, SourcePaths, splitSpecifier } from "../scripting/source_paths.ts";
import { Signal } from "./dart_walker.ts";
import { isFlutter, judgeFile } from "./judge_file.ts";

export async function openProject(files: ProjectFiles): Promise<Project> {
  const texts = await files.read([...files.named("pubspec.yaml"), ...files.named("dart_test.yaml")]);
  const settingsAt = (folder: string, name: string): Table =>
    parseSettings(texts.get(joinPaths(folder, name)), load) ?? {};
  const homes = new ProjectFolders(files.named("pubspec.yaml"));
  const pubspecs = new Map([...homes.folders].map((folder) => [folder, settingsAt(folder, "pubspec.yaml")]));
  const folders = Map.groupBy(homes.folders, (folder) => pubspecs.get(folder)!.name);
  const byPackage = Map.groupBy(files.sources, (path) => homes.holding(path));
  const runners = [...byPackage]
    .map(([folder, sources]) =>
      runnerOf(folder, sources, pubspecs.get(folder) ?? {}, settingsAt(folder, "dart_test.yaml"))
    )
    .filter(({ tests }) => tests.length > 0);
  const paths = new SourcePaths(files.sources);
  const libraries = new Map<string, string[]>();
  for (const path of files.sources) {
    for (const uri of labelled(files.declares(path), "part")) append(libraries, joinPaths(folderOf(path), uri), path);
  }

  function resolveUri(uri: string, from: string): Target[] {
    if (uri.startsWith("dart:")) return [{ kind: "outside" }];
    const [, name, inner] = /^package:([^/]+)\/(.*)/.exec(uri) ?? [];
    const candidates = name === undefined ? [] : folders.get(name) ?? [];
    if (name !== undefined && candidates.length === 0) return [{ kind: "outside", package: `pub:${name}` }];
    // Many an `example` package has that name.
    const home = homes.holding(from);
    const places = name === undefined
      ? [joinPaths(folderOf(from), uri)]
      : (candidates.includes(home) ? [home] : candidates).map((folder) => joinPaths(folder, "lib", inner));
    return places.map((path) => ({ kind: files.has(path) ? "module" : "missing", path }));
  }

  function resolve(specifier: string, from: string): Target[] {
    if (specifier[0] === GUESS) {
      const targets = specifier.endsWith(".dart") ? resolveUri(specifier.slice(1), from) : [];
      return targets.filter(({ kind }) => kind === "module");
    }
    const [kind, text] = splitSpecifier(specifier);
    if (kind === "uri") return resolveUri(text, from);
    if (kind === "library") return text === "" ? modulesAt(libraries.get(from) ?? []) : resolveUri(text, from);
    const found = paths.matching(text, from);
    const own = found.filter((path) => homes.holding(path) === homes.holding(from));
    return modulesAt(own.length > 0 || !text.includes("/") ? own : found);
  }

  return {
    runners,
    unplannedRunners: [...byPackage].flatMap(([folder, sources]) =>
      sources.some((path) => isUnder(path, joinPaths(folder, "integration_test")))
        ? [`flutter integration tests (${folder || "."})`]
        : []
    ),
    edges: runners.flatMap((runner) => runnerEdges(runner, byPackage.get(runner.cwd)!, files)),
    resolve,
    judge(edit) {
      const folder = homes.holding(edit.path);
      return judgeFile(edit, { folder, pubspec: pubspecs.get(folder) ?? {} }, runners, files.sources);
    },
  };
}

function runnerOf(cwd: string, sources: readonly string[], pubspec: Table, configuration: Table): Runner {
  const tool = isFlutter(pubspec) ? "flutter" : "dart";
  // `flutter test` reads neither key.
  const { paths = "test", filename = "*_test.dart" } = tool === "dart" ? configuration : {} as Table;
  const places = stringsIn(paths).map((path) => joinPaths(cwd, path));
  const pattern = String(filename).replace(/\{[^}]*\}|\[[^\]]*\]|\?/g, "*");
  const tests = sources.filter((path) =>
    places.some((place) => path === place || (isUnder(path, place) && fitsPattern(pattern, nameOf(path))))
  );
  const settings: FileRunnerSettings = { argv: [tool, "test"], all: [tool, "test"] };
  return {
    id: `${tool}:${cwd || "."}`,
    name: `${tool} test`,
    language: "dart",
    cwd,
    tests,
    checksTypes: true,
    settings,
  };
}

function runnerEdges({ id, cwd, tests }: Runner, sources: readonly string[], files: ProjectFiles): ProjectEdge[] {
  const when = { runner: id };
  const programs = sources.filter((path) =>
    ["bin", "tool", "example"].some((folder) => isUnder(path, joinPaths(cwd, folder))) &&
    labelled(files.declares(path), "main").length > 0
  );
  return [
    ...programs.map((whole) => ({ from: { signal: Signal.spawns }, to: { whole }, when })),
    { from: { signal: Signal.mirrors }, to: { under: cwd }, when },
    { from: { signal: Signal.mirrors }, to: { member: "*" } },
    // Flutter wraps each test in the nearest of these files.
    ...tests.flatMap((test) => {
      const whole = foldersAbove(test).map((folder) => joinPaths(folder, "flutter_test_config.dart")).find(files.has);
      return whole === undefined ? [] : [{ from: { test }, to: { whole } }];
    }),
  ];
}
