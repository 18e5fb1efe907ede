import { sortedUnique } from "../../../model/collections.ts";
import { folderOf } from "../../../model/paths.ts";
import type { Runner } from "../../../model/runner.ts";
import { RUNNER_MODULES } from "../specifiers.ts";
import { findDenoTest } from "./deno.ts";
import { configFiles } from "./discovery.ts";
import { findJest } from "./jest.ts";
import { findMocha } from "./mocha.ts";
import { findNodeTest } from "./node.ts";
import { findPlaywright } from "./playwright.ts";
import type { Discovery, TestSuite, Tool } from "./test_suite.ts";
import { findVitest } from "./vitest.ts";

const NAMES: Partial<Record<Tool, string>> = { node: "node --test", deno: "deno test" };
const DECLARED_RUNNERS = new Set([...RUNNER_MODULES.values(), "deno"]);
const UNPLANNED =
  /^(?:cypress|karma|ava|jasmine|tape|tap|uvu|qunit|wdio|testcafe|nightwatch|protractor|cucumber-js|web-test-runner|wtr|lab|tsd|detox|borp|rstest)$/;
/** Tools that are runners by one of their commands. */
const UNPLANNED_COMMANDS = /^(?:bun|ng|ember|stencil|hardhat|vue-cli-service) test/;
const UNPLANNED_CONFIGS = {
  "cypress.config": "cypress",
  "karma.conf": "karma",
  "ava.config": "ava",
  "wdio.conf": "wdio",
};

export interface FoundSuite extends TestSuite {
  readonly runner: Runner;
}

/** Every suite that has tests, each with its runner. */
export async function findSuites(discovery: Discovery): Promise<FoundSuite[]> {
  const { files } = discovery.layout;
  const suites = [
    ...await findVitest(discovery),
    ...await findJest(discovery),
    ...await findPlaywright(discovery),
    ...await findMocha(discovery),
    ...findNodeTest(discovery),
    ...findDenoTest(discovery),
  ];
  const collected = new Set(
    suites.flatMap(({ settings, projects }) =>
      projects.flatMap(({ tests }) => tests.map((test) => `${settings.tool}:${test}`))
    ),
  );
  /** Default patterns overlap, and a file that is written for one runner cannot run in another. */
  const isForeign = (test: string, { settings: { tool }, takesLeftovers }: TestSuite) => {
    const declared = files.declares(test).filter((label) => DECLARED_RUNNERS.has(label));
    return !declared.includes(tool) && declared.some((other) => takesLeftovers || collected.has(`${other}:${test}`));
  };
  /** The script, if not the default one, whose suite has each test. One script may run a test in several ways. */
  const taken = new Map<string, string | undefined>();
  const ids = new Set<string>();
  return [...suites.filter((suite) => !suite.takesLeftovers), ...suites.filter((suite) => suite.takesLeftovers)]
    .flatMap((suite) => {
      const { cwd, variant, settings, checksTypes } = suite;
      const script = variant && `${cwd}\0${variant}`;
      const projects = suite.projects.map((project) => ({
        ...project,
        tests: project.tests.filter((test) =>
          !isForeign(test, suite) &&
          !(suite.takesLeftovers && taken.has(test) && (script === undefined || taken.get(test) !== script))
        ),
      }));
      const tests = sortedUnique(projects.flatMap((project) => project.tests));
      if (tests.length === 0) return [];
      for (const test of tests) taken.set(test, script);
      let id = [settings.tool, cwd || ".", variant ?? []].flat().join(":");
      while (ids.has(id)) id += "+";
      ids.add(id);
      const name = NAMES[settings.tool] ?? settings.tool;
      return [{
        ...suite,
        projects,
        runner: { id, name, language: "javascript", cwd, tests, ...(checksTypes && { checksTypes }), settings },
      }];
    });
}

/** The runners that are configured here and that we cannot plan for. */
export function unplannedRunners({ layout, calls }: Discovery): string[] {
  const found = [
    ...calls.flatMap(({ program, args, folder }) =>
      UNPLANNED.test(program)
        ? [[program, folder]]
        : UNPLANNED_COMMANDS.test(`${program} ${args[0]}`)
        ? [[`${program} test`, folder]]
        : []
    ),
    ...Object.entries(UNPLANNED_CONFIGS).flatMap(([stem, name]) =>
      configFiles(layout, stem).map((path) => [name, folderOf(path)])
    ),
    ...layout.packages.own.flatMap(({ folder, dependencies }) =>
      ["cypress", "karma", "ava", "jasmine"].filter((name) => dependencies.has(name)).map((name) => [name, folder])
    ),
    ...layout.files.sources.filter((path) => layout.files.declares(path).includes("bun"))
      .map((path) => ["bun test", layout.packages.rootOf(folderOf(path))]),
  ];
  return sortedUnique(found.map(([name, folder]) => folder === "" ? name : `${name} (${folder})`));
}
