import { folderOf, joinPaths } from "../../model/paths.ts";
import type { Project, ProjectEdge, ProjectFiles } from "../language.ts";
import { testsUnder } from "../lockfiles/tests_under.ts";
import { ConfigReader } from "./config/config_reader.ts";
import { parseJson } from "./config/parse_data.ts";
import { FIXTURE_FOLDER } from "./project/file_tree.ts";
import { readExecutables } from "./project/executables.ts";
import { conventionsOf } from "./project/frameworks.ts";
import { Layout } from "./project/layout.ts";
import { leavesOf } from "./project/packages.ts";
import { Resolver, type ResolverSettings } from "./project/resolver.ts";
import { configurationAnchors, suiteEdges } from "./project/suite_edges.ts";
import { configFiles } from "./runners/discovery.ts";
import { findSuites, type FoundSuite, unplannedRunners } from "./runners/find_suites.ts";
import { scriptCalls } from "./runners/script_calls.ts";
import type { Discovery } from "./runners/test_suite.ts";
import { AMBIENT_TYPES, HAS_TESTS } from "./specifiers.ts";

/** Configuration that a runner's compiler or a framework's plug-in finds by itself. */
const COMPILER_CONFIGS = [
  "babel.config",
  ".babelrc",
  "postcss.config",
  "svelte.config",
  "next.config",
  "nuxt.config",
  "craco.config",
];
/** Configuration of the build whose output a package's entry points name. */
const BUILD_CONFIGS = [
  "tsup.config",
  "tsdown.config",
  "rollup.config",
  "webpack.config",
  "build.config",
  "vite.config",
];

export async function openProject(files: ProjectFiles): Promise<Project> {
  const layout = await Layout.read(files);
  const reader = new ConfigReader(files, (specifier, from) => layout.locate(specifier, from));
  const discovery = { layout, reader, calls: scriptCalls(layout.packages.own) };
  const suites = await findSuites(discovery);
  const tests = new Set(suites.flatMap(({ runner }) => runner.tests));
  const conventions = await conventionsOf(discovery, tests);
  const resolver = new Resolver(layout, {
    surroundings: [...suites.flatMap(({ projects }) => projects), ...conventions.surroundings],
    tests,
    importMaps: await readImportMaps(layout),
    executables: await readExecutables(files),
    autoImports: conventions.autoImports,
  });
  return {
    runners: suites.map(({ runner }) => runner),
    unplannedRunners: unplannedRunners(discovery),
    groups: conventions.groups,
    edges: [
      ...suites.flatMap((suite) => suiteEdges(suite, layout, resolver)),
      ...await toolEdges(discovery, suites, resolver),
      ...sourceEdges(layout, tests),
      ...conventions.edges,
      ...ambientEdges(files, suites),
    ],
    resolve: (specifier, from) => resolver.resolve(specifier, from),
    judge: async (edit, context) => new (await import("./project/judge.ts")).Judge(layout, context).rule(edit),
  };
}

async function toolEdges(
  { layout, reader }: Discovery,
  suites: readonly FoundSuite[],
  resolver: Resolver,
): Promise<ProjectEdge[]> {
  const runners = suites.map(({ runner }) => runner);
  const edges: ProjectEdge[] = [];
  for (const path of COMPILER_CONFIGS.flatMap((stem) => configFiles(layout, stem))) {
    const hub = { signal: `js:compiler:${path}` };
    const configuration = await reader.read(path);
    // A compiler's plug-ins are often named by a string.
    const plugins = path.includes("babel") ? configuration.named.map((whole) => ({ whole })) : [];
    edges.push(...testsUnder(folderOf(path), runners).map((from) => ({ from, to: hub })));
    edges.push(...[...configurationAnchors(configuration, resolver), ...plugins].map((to) => ({ from: hub, to })));
  }
  for (const file of BUILD_CONFIGS.flatMap((stem) => configFiles(layout, stem))) {
    for (const found of layout.packages.in(folderOf(file))) {
      const built = leavesOf([found.manifest.exports, found.manifest.main, found.manifest.bin])
        .map((entry) => joinPaths(found.folder, entry)).filter((path) => layout.builderOf(path) !== undefined);
      edges.push(
        ...[...new Set(built.flatMap((path) => layout.sourcesAt(path)))].map((load) => ({
          from: { load },
          to: { file },
        })),
      );
    }
  }
  return edges;
}

function sourceEdges({ files }: Layout, tests: ReadonlySet<string>): ProjectEdge[] {
  return files.sources.filter((path) => !tests.has(path)).flatMap((path): ProjectEdge[] => [
    // Tests in a shared file run for whoever loads it.
    ...files.declares(path).includes(HAS_TESTS) ? [{ from: { load: path }, to: { whole: path } }] : [],
    // A sample may be read as text, comments and layout included.
    ...FIXTURE_FOLDER.test(path) ? [{ from: { load: path }, to: { file: path } }] : [],
  ]);
}

/** Global declarations are compiled with every file, although none imports them. */
function ambientEdges(files: ProjectFiles, suites: readonly FoundSuite[]): ProjectEdge[] {
  const ambient = files.sources.filter((path) =>
    files.declares(path).includes(AMBIENT_TYPES) && /\.d\.[cm]?ts$/.test(path)
  );
  return suites.filter(({ checksTypes }) => checksTypes)
    .flatMap(({ runner }) => ambient.map((file) => ({ from: { runner: runner.id }, to: { file } })));
}

async function readImportMaps({ files, packages }: Layout): Promise<ResolverSettings["importMaps"]> {
  const named = packages.own.flatMap(({ path, folder, manifest: { importMap } }) =>
    typeof importMap === "string" ? [[path, joinPaths(folder, importMap)]] : []
  );
  const texts = await files.read(named.map(([, map]) => map));
  return new Map(named.map(([path, map]) => [path, { folder: folderOf(map), value: parseJson(texts.get(map)) }]));
}
