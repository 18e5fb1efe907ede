import { folderOf, foldersAbove, joinPaths, nameOf, relativePath } from "../../../model/paths.ts";
import { globMatcher } from "../../glob_matcher.ts";
import type { Configuration } from "../config/config_reader.ts";
import {
  at,
  entriesOf,
  isObject,
  isOpen,
  itemsOf,
  merged,
  optionsOf,
  repositoryPath,
  ROOT,
  stringsOf,
  UNKNOWN,
} from "../config/config_value.ts";
import { settled, VITEST_EXCLUDE, VITEST_INCLUDE } from "../config/known_modules.ts";
import { Arguments } from "../project/shell_words.ts";
import { IN_SOURCE_TESTS } from "../specifiers.ts";
import {
  certainStrings,
  CODE_EXTENSIONS,
  collect,
  configFiles,
  configIn,
  foldersUsing,
  hasUnknown,
  impliedCalls,
  launcher,
  moduleNames,
  possibleTests,
  rootedGlob,
} from "./discovery.ts";
import type { Alias } from "../project/alias.ts";
import type { Discovery, ScriptCall, TestProject, TestSuite } from "./test_suite.ts";

const CONFIG_STEMS = ["vitest.config", "vite.config"];
const WORKSPACE_STEMS = ["vitest.workspace", "vitest.projects"];
const TAKES_VALUE =
  /^(?:-c|--config|-r|--root|--dir|--project|--mode|--environment|--pool|--reporter|--outputFile|--exclude|-t|--testNamePattern|--shard|--workspace|--coverage\.(?:provider|reporter|include|exclude))$/;
/** Options that choose tests, keep the process alive, write to the repository or need the whole suite. */
const NOT_KEPT =
  /^(?:--(?:run|watch|ui|open|update|project|coverage|changed|shard|testNamePattern|inspect|api|typecheck\.only)|-[wut]$)/;
const TYPE_TESTS = ["**/*.{test,spec}-d.?(c|m)[jt]s?(x)"];

interface VitestProject extends TestProject {
  /** The files that it hands to the type checker. */
  readonly typeTests: readonly string[];
}

export async function findVitest(discovery: Discovery): Promise<TestSuite[]> {
  const { layout } = discovery;
  const configured = [
    ...configFiles(layout, "vitest.config"),
    ...WORKSPACE_STEMS.flatMap((stem) => configFiles(layout, stem, [...CODE_EXTENSIONS, "json"])),
  ].map(folderOf).sort((a, b) => a.length - b.length);
  const scripted = discovery.calls.filter(({ program, args }) =>
    program === "vitest" && !/^(?:bench|init|list)$/.test(args[0])
  );
  const leftovers = impliedCalls("vitest", foldersUsing(discovery, "vitest", "vitest"));
  const suites = new Map<string, TestSuite[]>();
  const members = new Set<string>();
  const calls = [...scripted, ...impliedCalls("vitest", configured)].sort((a, b) => a.folder.length - b.folder.length);
  for (const call of [...calls, ...leftovers]) {
    const args = new Arguments(call.args, TAKES_VALUE);
    const root = joinPaths(call.folder, args.values(/^(?:-r|--root)$/)[0] ?? "");
    const named = args.values(/^(?:-c|--config)$/)[0];
    const path = named === undefined ? configIn(layout, root, CONFIG_STEMS) : joinPaths(root, named);
    const key = `${root}\0${path}\0${args.values(/^--(?:dir|workspace)$/)}`;
    // A project of a workspace is run from the workspace's root.
    if (suites.has(key) || members.has(path ?? root)) continue;
    let projects = await projectsOf(discovery, root, path, args);
    // Configuration that finds no test was probably misread.
    const isMisread = call.script !== "" &&
      projects.every(({ tests, typeTests }) => tests.length + typeTests.length === 0);
    if (isMisread) {
      projects = [
        projectFrom(discovery, UNKNOWN, root, [...projects[0]?.configurations ?? []], false, undefined, root),
      ];
    }
    for (const { folder, configurations } of projects) {
      if (folder !== root) members.add(configurations[0]?.files[0] ?? folder);
    }
    const variant = [named, ...args.values(/^(?:-r|--root|--dir|--workspace)$/)].filter(Boolean).join(",") || undefined;
    const suite = {
      ...suiteOf(discovery, call, args, projects, root),
      variant,
      takesLeftovers: isMisread || leftovers.includes(call),
    };
    suites.set(key, [suite, ...typeSuite(suite, projects)]);
  }
  return [...suites.values()].flat();
}

function suiteOf(
  { layout }: Discovery,
  call: ScriptCall,
  args: Arguments,
  projects: TestProject[],
  root: string,
): TestSuite {
  const argv = [...launcher(layout, call), "run", ...args.without(NOT_KEPT)];
  const canExclude = projects.length === 1 && projects[0].folder === call.folder && root === call.folder &&
    !args.has(/^--dir$/);
  return { cwd: call.folder, projects, settings: { tool: "vitest", argv, canExclude } };
}

/** Type tests are a suite of their own, since only they are broken by a change of types. */
function typeSuite(suite: TestSuite, projects: readonly VitestProject[]): TestSuite[] {
  if (projects.every(({ typeTests }) => typeTests.length === 0)) return [];
  return [{
    ...suite,
    variant: [suite.variant ?? [], "types"].flat().join(","),
    projects: projects.map((project) => ({ ...project, tests: project.typeTests })),
    settings: { tool: "vitest", argv: [...suite.settings.argv, "--typecheck.enabled=true", "--typecheck.only=true"] },
    checksTypes: true,
  }];
}

async function projectsOf(
  discovery: Discovery,
  root: string,
  path: string | undefined,
  args: Arguments,
): Promise<VitestProject[]> {
  const { layout, reader } = discovery;
  const main = path === undefined ? await inherited(discovery, root) : [await reader.read(path)];
  const value = main[0]?.value ?? {};
  const workspaceName = args.values(/^--workspace$/)[0] ??
    stringsOf(at(value, "test", "workspace")).find((name) => /workspace\.\w+$/.test(name));
  const workspacePath = workspaceName === undefined
    ? configIn(layout, root, WORKSPACE_STEMS, [...CODE_EXTENSIONS, "json"])
    : repositoryPath(root, workspaceName);
  const workspace = workspacePath === undefined ? [] : [await reader.read(workspacePath)];
  const listed = value === UNKNOWN
    ? undefined
    : workspace[0]?.value ?? at(value, "test", "projects") ?? at(value, "test", "workspace");
  const checksTypes = discovery.calls.some(({ folder, program, args }) =>
    folder === root && program === "vitest" && args.some((word) => /^(?:--)?typecheck/.test(word))
  );
  const fromCommand = { test: { dir: args.values(/^--dir$/)[0], environment: args.values(/^--environment$/)[0] } };
  const project = (config: unknown, folder: string, own: Configuration[]) =>
    projectFrom(
      discovery,
      config,
      folder,
      [...own, ...main, ...workspace],
      checksTypes,
      at(value, "test", "globalSetup"),
      root,
    );
  if (listed === undefined) return [project(value === UNKNOWN ? value : merged(value, fromCommand), root, [])];

  const projects: VitestProject[] = [];
  const entries = itemsOf(listed).map(settled).flatMap(optionsOf);
  for (const entry of entries) {
    if (entry === UNKNOWN) projects.push(project(UNKNOWN, root, []));
    if (!isObject(entry)) continue;
    const base = typeof entry.extends === "string" ? [await reader.read(repositoryPath(root, entry.extends))] : [];
    projects.push(project(merged(entry.extends === true ? value : base[0]?.value, entry), root, base));
  }
  for (const place of placesOf(discovery, root, entries.filter((entry) => typeof entry === "string"))) {
    const isFile = layout.files.has(place);
    const file = isFile ? place : configIn(layout, place, CONFIG_STEMS);
    const own = file === undefined ? [] : [await reader.read(file)];
    projects.push(project(own[0]?.value ?? {}, isFile ? folderOf(place) : place, own));
  }
  return projects;
}

/** A folder with no configuration of its own gets the nearest one above, unless that lists projects. */
async function inherited({ layout, reader }: Discovery, root: string): Promise<Configuration[]> {
  const path = root === ""
    ? undefined
    : foldersAbove(root).map((folder) => configIn(layout, folder, CONFIG_STEMS)).find(Boolean);
  const found = path === undefined ? [] : [await reader.read(path)];
  return found.filter(({ value }) => (at(value, "test", "projects") ?? at(value, "test", "workspace")) === undefined);
}

/** The folders and configuration files that a list of projects names. */
export function placesOf({ layout }: Discovery, root: string, globs: readonly string[]): string[] {
  const matcher = (list: readonly string[]) => globMatcher(list.map((glob) => rootedGlob(root, glob)));
  const fits = matcher(globs.filter((glob) => !glob.startsWith("!")));
  const isLeftOut = matcher(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  const places = new Set<string>();
  for (const path of globs.length === 0 ? [] : layout.files.paths) {
    if (/config|^package\.json$/.test(nameOf(path))) places.add(path);
    for (let folder = folderOf(path); folder !== "" && !places.has(folder); folder = folderOf(folder)) {
      places.add(folder);
    }
  }
  const literal = globs.map((glob) => repositoryPath(root, glob)).filter((path) =>
    path === root || layout.files.has(path)
  );
  return [...new Set([...literal, ...[...places].filter((place) => fits(place) && !isLeftOut(place))])];
}

function projectFrom(
  { layout }: Discovery,
  config: unknown,
  base: string,
  configurations: Configuration[],
  checksTypes: boolean,
  globalSetup: unknown,
  workspaceRoot: string,
): VitestProject {
  const test = at(config, "test");
  const folder = repositoryPath(base, stringsOf(at(test, "root") ?? at(config, "root"))[0] ?? "");
  const dir = repositoryPath(folder, stringsOf(at(test, "dir"))[0] ?? "");
  const version = layout.packages.around(folder).map(({ dependencies }) => dependencies.get("vitest")).find(Boolean);
  const oldDefaults = /^[\^~]?[0-3]\./.test(version ?? "") && !isOpen(config) ? ["**/dist", "**/cypress"] : [];
  const exclude = [...VITEST_EXCLUDE, ...certainStrings(at(test, "exclude") ?? oldDefaults)];
  const orDefault = (value: unknown, defaults: string[]) =>
    optionsOf(value).flatMap((option) => option === undefined ? defaults : stringsOf(option));
  const include = at(test, "include");
  const isUnread = hasUnknown(include) || hasUnknown(at(test, "dir")) ||
    (include === undefined && (isOpen(config) || isOpen(test)));
  const source = at(test, "includeSource");
  const inSource =
    (hasUnknown(source) ? layout.tree.scriptsUnder(dir) : collect(layout, dir, stringsOf(source), exclude))
      .filter((path) => layout.files.declares(path).includes(IN_SOURCE_TESTS));
  const isCollected = new Set(isUnread ? collect(layout, dir, ["**"], exclude) : []);
  const possible = isUnread ? possibleTests(layout, dir).filter((path) => isCollected.has(path)) : [];
  const typecheck = at(test, "typecheck");
  const typesEnabled = checksTypes || (typecheck !== UNKNOWN && optionsOf(at(typecheck, "enabled")).some(Boolean));
  const aliases = [at(config, "resolve", "alias"), at(test, "alias")];
  const names = ["environment", "runner", "snapshotEnvironment", "snapshotSerializers", "reporters", "diff", "pool"];
  const absolute = (from: string) => (item: unknown) =>
    typeof item === "string" && /^\.|\.[cm]?[jt]sx?$/.test(item) ? `${ROOT}/${repositoryPath(from, item)}` : item;
  return {
    folder,
    tests: [...collect(layout, dir, orDefault(include, VITEST_INCLUDE), exclude), ...inSource, ...possible],
    typeTests: typesEnabled ? collect(layout, dir, orDefault(at(typecheck, "include"), TYPE_TESTS), exclude) : [],
    configurations,
    setup: [
      ...itemsOf([at(test, "setupFiles"), at(test, "globalSetup")]),
      ...itemsOf(globalSetup).map(absolute(workspaceRoot)),
      ...names.flatMap((name) => moduleNames(at(test, name))),
      ...isOpen(config) || isOpen(test) ? likelySetup(layout.tree.scriptsUnder(folder), folder) : [],
    ],
    aliases: aliases.flatMap((alias) => viteAliases(alias, folder)),
    hasUnknownAliases: isOpen(config) || itemsOf(at(config, "plugins")).length > 0 ||
      itemsOf(aliases).some((alias) => isOpen(alias) || entriesOf(alias).some(([, target]) => hasUnknown(target))),
    jsxSources: stringsOf([at(config, "esbuild", "jsxImportSource"), at(config, "oxc", "jsx", "importSource")]),
  };
}

/** The files that are named like set-up files, for configuration that is only known in part. */
export function likelySetup(paths: readonly string[], folder: string): string[] {
  return paths.filter((path) =>
    /^(?:(?:src|tests?|config|scripts|\.?\w*test\w*)\/)?[^/]*setup[^/]*$/i.test(relativePath(folder, path))
  )
    .filter((path) => !/\.(?:test|spec)\./.test(path)).map((path) => `${ROOT}/${path}`);
}

function viteAliases(value: unknown, folder: string): Alias[] {
  const pairs = itemsOf(value).flatMap((item): [unknown, unknown][] =>
    isObject(item) && "find" in item ? [[item.find, item.replacement]] : entriesOf(item)
  );
  return pairs.flatMap(([find, target]) =>
    typeof find !== "string" && !(find instanceof RegExp) ? [] : stringsOf(target).map((replacement) => ({
      find,
      // Vite falls back on its root for `/src` and `./src`.
      replacement: /^\.{0,2}\//.test(replacement) && !replacement.startsWith(ROOT)
        ? `${ROOT}/${folder}/${replacement}`
        : replacement,
    }))
  );
}
