import { folderOf, joinPaths } from "../../../model/paths.ts";
import { globMatcher } from "../../glob_matcher.ts";
import {
  at,
  certainItemsOf,
  isOpen,
  itemsOf,
  optionsOf,
  repositoryPath,
  ROOT,
  stringsOf,
  UNKNOWN,
} from "../config/config_value.ts";
import { Arguments } from "../project/shell_words.ts";
import {
  configFiles,
  configIn,
  foldersUsing,
  hasUnknown,
  impliedCalls,
  launcher,
  moduleNames,
  possibleTests,
} from "./discovery.ts";
import type { Discovery, TestProject, TestSuite } from "./test_suite.ts";

const TEST_MATCH = "**/*.@(spec|test).?(c|m)[jt]s?(x)";
const CONFIG_OPTION = /^(?:-c|--config)$/;

export async function findPlaywright(discovery: Discovery): Promise<TestSuite[]> {
  const { layout, reader } = discovery;
  const scripted = discovery.calls.filter(({ program, args }) => program === "playwright" && args[0] === "test");
  const configured = impliedCalls("playwright", configFiles(layout, "playwright.config").map(folderOf));
  const leftovers = impliedCalls("playwright", foldersUsing(discovery, "@playwright/test", "playwright"));
  const suites = new Map<string, TestSuite>();
  for (const call of [...scripted, ...configured, ...leftovers]) {
    const named = new Arguments(call.args, CONFIG_OPTION).values(CONFIG_OPTION)[0];
    const place = joinPaths(call.folder, named ?? "");
    const path = layout.files.has(place) ? place : configIn(layout, place, ["playwright.config"]);
    if (suites.has(path ?? place)) continue;
    const configurations = path === undefined ? [] : [await reader.read(path)];
    const projects = projectsOf(discovery, configurations[0]?.value ?? {}, path === undefined ? place : folderOf(path));
    suites.set(path ?? place, {
      cwd: call.folder,
      variant: named,
      projects: projects.map((project) => ({
        ...project,
        configurations,
        // With no configuration it would collect every other runner's tests too.
        tests: project.tests.filter((test) => path !== undefined || layout.files.declares(test).includes("playwright")),
      })),
      settings: {
        tool: "playwright",
        argv: [...launcher(layout, call), "test", ...named ? [`--config=${named}`] : []],
      },
      takesLeftovers: leftovers.includes(call),
    });
  }
  return [...suites.values()];
}

function projectsOf(discovery: Discovery, config: unknown, folder: string): Omit<TestProject, "configurations">[] {
  const listed = itemsOf(at(config, "projects"));
  const projects = (listed.length > 0 ? listed : [{}]).map((project) => ({
    project,
    tests: testsOf(discovery, project, config, folder),
  }));
  const webServers = itemsOf(at(config, "webServer"));
  // With no server of its own, a test drives whatever someone else has started.
  const servers = (webServers.length > 0 ? webServers : [UNKNOWN]).flatMap((server) =>
    itemsOf(at(server, "command")).map((line) => ({
      line,
      folder: repositoryPath(folder, stringsOf(at(server, "cwd"))[0] ?? ""),
    }))
  );
  return projects.map(({ project, tests }) => {
    const needed = new Set([project]);
    for (const dependent of needed) {
      const names = stringsOf([at(dependent, "dependencies"), at(dependent, "teardown")]);
      for (const other of listed) {
        if (stringsOf(at(other, "name")).some((name) => names.includes(name))) needed.add(other);
      }
    }
    const before = projects.filter((other) => other.project !== project && needed.has(other.project)).flatMap((other) =>
      other.tests
    );
    const setup = [
      ...itemsOf([at(config, "globalSetup"), at(config, "globalTeardown")]),
      ...moduleNames(at(config, "reporter")),
      ...before.map((path) => `${ROOT}/${path}`),
    ];
    return { folder, tests, setup, servers, aliases: [] };
  });
}

function testsOf({ layout }: Discovery, project: unknown, config: unknown, folder: string): string[] {
  const setting = (key: string) => (project === UNKNOWN ? undefined : at(project, key)) ?? at(config, key);
  const matcher = (patterns: readonly unknown[]) => {
    const fits = globMatcher(
      stringsOf(patterns).map((glob) =>
        (glob.startsWith("**/") || glob.startsWith(ROOT) ? glob : `**/${glob}`).toLowerCase()
      ),
    );
    return (path: string) =>
      fits(path.toLowerCase()) || patterns.some((pattern) => pattern instanceof RegExp && path.search(pattern) >= 0);
  };
  const match = setting("testMatch");
  const fits = matcher(optionsOf(match).flatMap((option) => itemsOf(option ?? TEST_MATCH)));
  const isIgnored = matcher([...certainItemsOf(setting("testIgnore")), "**/node_modules/**"]);
  return optionsOf(setting("testDir")).flatMap((name) => {
    const dir = repositoryPath(folder, typeof name === "string" ? name : "");
    const isUnread = hasUnknown(match) || project === UNKNOWN || (match === undefined && isOpen(config));
    const possible = new Set(isUnread ? possibleTests(layout, dir) : []);
    return layout.tree.scriptsUnder(dir).filter((path) =>
      (fits(`${ROOT}/${path}`) || possible.has(path)) && !isIgnored(`${ROOT}/${path}`)
    );
  });
}
