import { folderOf, isUnder, joinPaths } from "../../../model/paths.ts";
import { escapeGlob, globMatcher } from "../../glob_matcher.ts";
import type { Configuration } from "../config/config_reader.ts";
import {
  at,
  type ConfigObject,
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
import { Arguments } from "../project/shell_words.ts";
import {
  certainStrings,
  CODE_EXTENSIONS,
  configFiles,
  configIn,
  foldersUsing,
  hasUnknown,
  impliedCalls,
  launcher,
  moduleNames,
  possibleTests,
} from "./discovery.ts";
import type { Discovery, ScriptCall, TestProject, TestSuite } from "./test_suite.ts";
import { likelySetup, placesOf } from "./vitest.ts";

const EXTENSIONS = [...CODE_EXTENSIONS, "json"];
const TEST_MATCH = ["**/__tests__/**/*.?([mc])[jt]s?(x)", "**/?(*.)+(spec|test).?([mc])[jt]s?(x)"];
const TAKES_VALUE =
  /^(?:-c|--config|--rootDir|--roots|--env|--testEnvironment|--testMatch|--testRegex|--preset|--projects|--selectProjects|--reporters|-t|--testNamePattern|--testPathPatterns?|--testPathIgnorePatterns|--setupFiles\w*|--shard|--outputFile|--coverage(?:Directory|Reporters|Provider)|--collectCoverageFrom|--changedSince)$/;
const NOT_KEPT =
  /^(?:--(?:watch|coverage|collectCoverage|updateSnapshot|onlyChanged|changedSince|lastCommit|shard|testNamePattern|testPathPattern|selectProjects|findRelatedTests|clearCache)|-[uot]$)/;
/** Tools whose `test` command is Jest with settings of their own. */
const WRAPPERS = /^(?:react-scripts|craco|react-app-rewired)$/;
const SETUP_KEYS = ["setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown"];
const MODULE_KEYS = [
  "transform",
  "testEnvironment",
  "resolver",
  "runner",
  "testRunner",
  "snapshotSerializers",
  "snapshotResolver",
  "testSequencer",
  "reporters",
  "preset",
];

interface JestProject extends TestProject {
  readonly checksTypes: boolean;
}

export async function findJest(discovery: Discovery): Promise<TestSuite[]> {
  const { layout } = discovery;
  const configured = [
    ...configFiles(layout, "jest.config", EXTENSIONS).map(folderOf),
    ...layout.packages.own.filter(({ manifest }) => manifest.jest !== undefined).map(({ folder }) => folder),
  ];
  const calls = [...discovery.calls.flatMap(asJestCall), ...impliedCalls("jest", configured)]
    .sort((a, b) => a.folder.length - b.folder.length);
  const leftovers = impliedCalls("jest", foldersUsing(discovery, "jest", "jest"));
  const suites = new Map<string, TestSuite>();
  const members = new Set<string>();
  for (const call of [...calls, ...leftovers]) {
    const args = new Arguments(call.args, TAKES_VALUE);
    const named = args.values(/^(?:-c|--config)$/)[0];
    const variant = [named, ...args.values(/^--(?:rootDir|roots|testMatch|testRegex)$/)].filter(Boolean).join(",") ||
      undefined;
    const key = `${call.folder}\0${variant}`;
    if (suites.has(key) || members.has(joinPaths(call.folder, named ?? ""))) continue;
    let projects = await projectsAt(
      discovery,
      joinPaths(call.folder, named ?? ""),
      call.folder,
      fromCommand(call, args),
    );
    // Configuration that finds no test was probably misread.
    const isMisread = projects.every(({ tests }) => tests.length === 0) && call.script !== "";
    if (isMisread) projects = [await projectFrom(discovery, UNKNOWN, call.folder, projects[0]?.configurations ?? [])];
    // A project of a larger configuration is run through that one.
    for (const { folder, configurations } of projects.filter(({ folder }) => folder !== call.folder)) {
      for (const place of [folder, configurations[0]?.files[0]]) members.add(place);
    }
    const own = WRAPPERS.test(call.program) ? ["test", "--watchAll=false"] : [];
    suites.set(key, {
      cwd: call.folder,
      variant,
      projects,
      settings: {
        tool: "jest",
        argv: [...launcher(layout, call), ...own, ...args.without(NOT_KEPT)],
        filtered: ["--runTestsByPath"],
      },
      checksTypes: projects.some(({ checksTypes }) => checksTypes),
      takesLeftovers: isMisread || leftovers.includes(call) ||
        (call.script !== "test" && args.has(/^--test(?:Match|Regex)$/)),
    });
  }
  return [...suites.values()];
}

function asJestCall(call: ScriptCall): ScriptCall[] {
  if (call.program === "jest") return [call];
  return WRAPPERS.test(call.program) && call.args[0] === "test" ? [{ ...call, args: call.args.slice(1) }] : [];
}

/** The settings that the command adds to its configuration. */
function fromCommand(call: ScriptCall, args: Arguments): ConfigObject {
  const settings: ConfigObject = {};
  for (
    const key of ["rootDir", "roots", "testMatch", "testRegex", "preset", "projects", "testEnvironment", ...SETUP_KEYS]
  ) {
    const values = args.values(new RegExp(`^--${key}$`));
    if (values.length > 0) settings[key] = key === "rootDir" ? `${ROOT}/${joinPaths(call.folder, values[0])}` : values;
  }
  if (!WRAPPERS.test(call.program)) return settings;
  return { roots: ["<rootDir>/src"], setupFilesAfterEnv: ["<rootDir>/src/setupTests"], ...settings };
}

/** The projects of the configuration file, or of the folder, at `place`. */
async function projectsAt(
  discovery: Discovery,
  place: string,
  cwd: string,
  overrides: ConfigObject = {},
  outer?: Configuration[],
): Promise<JestProject[]> {
  const { layout, reader } = discovery;
  const isFile = layout.files.has(place);
  const folder = isFile ? folderOf(place) : place;
  const path = isFile && !place.endsWith("package.json")
    ? place
    : configIn(layout, folder, ["jest.config"], EXTENSIONS);
  const own = path === undefined ? [] : [await reader.read(path)];
  const configurations = [...own, ...outer ?? []];
  const value = own[0]?.value ?? layout.packages.in(folder).find(({ isDeno }) => !isDeno)?.manifest.jest ?? {};
  const config = Object.keys(overrides).length > 0 ? merged(value, overrides) : value;
  const listed = outer || config === UNKNOWN ? undefined : at(config, "projects");
  if (listed === undefined) return [await projectFrom(discovery, config, folder, configurations)];

  const root = rootDirOf(config, folder);
  const globs = stringsOf(listed).map((glob) => withRoot(glob, root));
  // A list that is computed is taken to hold every project under the root.
  const unlisted = hasUnknown(listed)
    ? configFiles(layout, "jest.config", EXTENSIONS).filter((file) => file !== path && isUnder(file, root))
    : [];
  const projects = [];
  for (const member of [...placesOf(discovery, root, globs), ...unlisted]) {
    projects.push(...await projectsAt(discovery, member, cwd, {}, configurations));
  }
  for (const entry of itemsOf(listed)) {
    if (isObject(entry) || (entry === UNKNOWN && unlisted.length === 0)) {
      // Unlike a file's, an inline project's relative `rootDir` counts from where Jest is started.
      const base = /^[^</]/.test(stringsOf(at(entry, "rootDir"))[0] ?? "") ? cwd : folder;
      projects.push(await projectFrom(discovery, entry, base, configurations));
    }
  }
  const shared = itemsOf(SETUP_KEYS.slice(2).map((key) => at(config, key))).map((item) =>
    typeof item === "string" ? withRoot(item, root) : item
  );
  return projects.map((project) => ({ ...project, setup: [...project.setup, ...shared] }));
}

function rootDirOf(config: unknown, folder: string): string {
  return repositoryPath(folder, withRoot(stringsOf(at(config, "rootDir"))[0] ?? "", folder));
}

function withRoot(text: string, root: string): string {
  return text.includes("<rootDir>") ? text.replace(/<rootDir>/g, () => `${ROOT}/${root}`).replaceAll("//", "/") : text;
}

async function projectFrom(
  discovery: Discovery,
  own: unknown,
  base: string,
  configurations: readonly Configuration[],
): Promise<JestProject> {
  const { layout, reader } = discovery;
  const folder = rootDirOf(own, base);
  const presetName = withRoot(stringsOf(at(own, "preset"))[0] ?? "", folder).replace(ROOT, () => "/");
  const presetPath = presetName === "" ? undefined : [`${presetName}/jest-preset`, presetName]
    .map((name) => name[0] === "/" ? layout.locate(`.${name}`, "_") : layout.locate(name, joinPaths(folder, "_"))).find(
      Boolean,
    );
  const preset = presetPath === undefined ? [] : [await reader.read(presetPath)];
  const config = merged(preset[0]?.value, own);
  const paths = (key: string) =>
    stringsOf(at(config, key)).map((path) => repositoryPath(folder, withRoot(path, folder)));
  const roots = paths("roots").length > 0 && !hasUnknown(at(config, "roots")) ? paths("roots") : [folder];
  const mapper = at(config, "moduleNameMapper");
  const all = [...configurations, ...preset];
  const transforms = [
    ...stringsOf(at(config, "preset")),
    ...moduleNames(at(config, "transform")),
    ...all.flatMap(({ packages }) => packages),
  ];
  return {
    folder,
    tests: testsOf(discovery, config, folder, roots),
    configurations: all,
    setup: [
      ...itemsOf(SETUP_KEYS.map((key) => at(config, key))),
      ...MODULE_KEYS.flatMap((key) => moduleNames(at(config, key))),
      ...at(config, "automock") === true ? [`${ROOT}/${joinPaths(folder, "*__mocks__/*")}`] : [],
      ...isOpen(config) ? likelySetup(layout.tree.scriptsUnder(folder), folder) : [],
    ].map((item) => typeof item === "string" ? withRoot(item, folder) : item),
    aliases: entriesOf(mapper).flatMap(([pattern, targets]) =>
      patternsOf([pattern]).flatMap((find) =>
        stringsOf(targets).map((target) => ({ find, replacement: withRoot(target, folder), isWhole: true }))
      )
    ),
    hasUnknownAliases: isOpen(config) || isOpen(mapper) || at(config, "resolver") !== undefined ||
      entriesOf(mapper).some(([, target]) => hasUnknown(target)),
    moduleFolders: [...paths("modulePaths"), ...paths("moduleDirectories")],
    mockFolders: [
      ...new Set(
        roots.flatMap((root) => layout.tree.under(root)).flatMap((path) =>
          /^(?:.*?\/)?__mocks__(?=\/)/.exec(path) ?? []
        ),
      ),
    ],
    checksTypes: transforms.some((name) => /ts-jest|jest-preset-angular/.test(name)),
  };
}

function testsOf({ layout }: Discovery, config: unknown, folder: string, roots: readonly string[]): string[] {
  const [match, regex] = [at(config, "testMatch"), at(config, "testRegex")];
  const globs = optionsOf(match).flatMap((option) =>
    option === undefined && regex === undefined ? TEST_MATCH : stringsOf(option)
  )
    .map((glob) => glob.replace(/<rootDir>(.*)/, (_, rest) => `${ROOT}/${joinPaths(escapeGlob(folder), rest)}`));
  const fits = globMatcher(globs.filter((glob) => !glob.startsWith("!")));
  const isNegated = globMatcher(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  const expressions = patternsOf(itemsOf(regex));
  const ignored = patternsOf(
    [
      "/node_modules/",
      ...certainStrings([at(config, "testPathIgnorePatterns"), at(config, "modulePathIgnorePatterns")]),
    ]
      .map((pattern) => withRoot(pattern, folder)),
  );
  const extensions = at(config, "moduleFileExtensions");
  const isModule = (path: string) =>
    extensions === undefined || hasUnknown(extensions) || stringsOf(extensions).some((end) => path.endsWith(`.${end}`));
  const isUnread = hasUnknown([match, regex]) || (match === undefined && regex === undefined && isOpen(config));
  return roots.flatMap((root) => {
    const possible = new Set(isUnread ? possibleTests(layout, root) : []);
    return layout.tree.scriptsUnder(root).filter((path) => {
      const absolute = `${ROOT}/${path}`;
      const isTest = (fits(absolute) && !isNegated(absolute)) || expressions.some((pattern) => pattern.test(absolute));
      return (isTest || possible.has(path)) && isModule(path) && !ignored.some((pattern) => pattern.test(absolute));
    });
  });
}

/** The regular expressions among `sources`, or that they spell. */
function patternsOf(sources: readonly unknown[]): RegExp[] {
  return sources.flatMap((source) => {
    try {
      return source instanceof RegExp || typeof source === "string" ? [new RegExp(source, "")] : [];
    } catch {
      return [];
    }
  });
}
