import { sortedUnique } from "../../model/collections.ts";
import type { Table } from "../../model/mapping.ts";
import { folderOf, foldersAbove, isUnder, joinPaths, nameOf, relativePath } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import { fitsPattern } from "../fits_pattern.ts";
import { labelled } from "../labels.ts";
import type { ProjectFiles } from "../language.ts";
import { elementsNamed, parseXml, type XmlElement } from "../managed/xml.ts";
import type { FileRunnerSettings } from "../scripting/commands_for.ts";
import { ProjectFolders } from "../scripting/project_folders.ts";
import { settingsIn, stringsIn } from "../scripting/settings.ts";

/** In the order in which PHPUnit looks for them. */
export const CONFIGURATIONS = ["phpunit.xml", "phpunit.dist.xml", "phpunit.xml.dist"];

export interface Suite {
  readonly runner: Runner;
  /** The files and classes that PHPUnit loads before any test. */
  readonly bootstraps: readonly string[];
  readonly extensions: readonly string[];
}

/** One suite for each folder with a configuration, and for each package that has tests without one. */
export async function findSuites(files: ProjectFiles, packages: ReadonlyMap<string, Table>): Promise<Suite[]> {
  const paths = CONFIGURATIONS.flatMap((name) => files.named(name)).filter((path) => !isVendored(path));
  const configurations = new Map<string, string>();
  for (const path of paths) if (!configurations.has(folderOf(path))) configurations.set(folderOf(path), path);
  const texts = await files.read(configurations.values());
  const homes = new ProjectFolders([
    ...paths,
    ...[...packages.keys()].map((folder) => joinPaths(folder, "composer.json")),
  ]);
  // PHPUnit fails on a file without a class that it can run, when that file is named.
  const runnable = files.sources.filter((path) =>
    !isVendored(path) && (path.endsWith(".phpt") || files.declares(path).length === 0 ||
      labelled(files.declares(path), "runnable").length > 0)
  );

  const suites: Suite[] = [];
  const add = (cwd: string, tests: string[], xml: XmlElement | undefined, listsTests: boolean): void => {
    const home = foldersAbove(joinPaths(cwd, "_")).find((folder) => testTool(packages.get(folder)));
    const { name, argv, oneAtATime } = launcher(cwd, home, packages.get(home ?? cwd), files);
    const settings: FileRunnerSettings = { argv, all: listsTests ? argv : undefined, oneAtATime };
    const classes = ["extension", "bootstrap", "listener"].flatMap((element) => elementsNamed(xml, element));
    const bootstraps = [xml, ...elementsNamed(xml, "testsuite")].flatMap((element) =>
      element?.attributes.bootstrap ?? []
    );
    suites.push({
      runner: { id: `phpunit:${cwd || "."}`, name, language: "php", cwd, tests, settings },
      bootstraps: [...bootstraps, ...name === "Pest" ? PEST_FILES : []].map((path) => joinPaths(cwd, path)),
      extensions: [...classes.map(({ attributes }) => attributes.class), xml?.attributes.printerClass].filter(
        Boolean,
      ) as string[],
    });
  };
  const unlisted = new Map<string, XmlElement | undefined>();
  for (const [cwd, path] of configurations) {
    const xml = parseXml(texts.get(path) ?? "");
    const listed = elementsNamed(xml, "testsuite");
    if (listed.length === 0) unlisted.set(cwd, xml);
    else add(cwd, sortedUnique(listed.flatMap((suite) => testsOf(suite, cwd, runnable))), xml, true);
  }
  const configured = new Set(suites.flatMap(({ runner }) => runner.tests));
  const rest = runnable.filter((path) => path.endsWith("Test.php") && !configured.has(path));
  for (const [cwd, tests] of Map.groupBy(rest, (path) => homes.holding(path))) {
    if (unlisted.has(cwd) || !configurations.has(cwd)) add(cwd, tests, unlisted.get(cwd), false);
  }
  return suites.filter(({ runner }) => runner.tests.length > 0);
}

const PEST_FILES = ["tests/Pest.php", "tests/Helpers.php", "tests/Expectations.php", "tests/Datasets.php"]
  .concat(["Helpers", "Expectations", "Datasets"].map((folder) => `tests/${folder}/*.php`));

export function isVendored(path: string): boolean {
  return /(?:^|\/)vendor\//.test(path);
}

function testsOf(suite: XmlElement, cwd: string, runnable: readonly string[]): string[] {
  const covers = ({ text }: XmlElement): (path: string) => boolean => {
    const place = joinPaths(cwd, text.trim());
    if (!place.includes("*")) return (path) => path === place || isUnder(path, place);
    return (path) => fitsPattern(place, path) || fitsPattern(`${place}/*`, path);
  };
  const excluded = elementsNamed(suite, "exclude").map(covers);
  const inFolders = elementsNamed(suite, "directory").flatMap((folder) => {
    const { prefix = "", suffix = "Test.php" } = folder.attributes;
    return runnable.filter(covers(folder)).filter((path) =>
      nameOf(path).startsWith(prefix) && path.endsWith(suffix) && !excluded.some((isExcluded) => isExcluded(path))
    );
  });
  return [...inFolders, ...elementsNamed(suite, "file").flatMap((file) => runnable.filter(covers(file)))];
}

/** The package that brings the runner, with the versions that are allowed. */
function testTool(manifest: Table | undefined): [name: string, constraint: string] | undefined {
  const required = { ...settingsIn(manifest?.require), ...settingsIn(manifest?.["require-dev"]) };
  const name = ["pestphp/pest", "phpunit/phpunit", "symfony/phpunit-bridge", "orchestra/testbench", "symfony/test-pack"]
    .find((name) => name in required);
  return name === undefined ? undefined : [name, String(required[name])];
}

function launcher(
  cwd: string,
  home: string | undefined,
  manifest: Table | undefined,
  files: ProjectFiles,
): { name: string; argv: string[]; oneAtATime: boolean } {
  const [tool, constraint] = testTool(manifest) ?? [];
  const config = settingsIn(manifest?.config);
  const bin = stringsIn(config["bin-dir"])[0] ?? `${stringsIn(config["vendor-dir"])[0] ?? "vendor"}/bin`;
  const isBridge = tool === "symfony/phpunit-bridge";
  const program = tool === "pestphp/pest" ? "pest" : isBridge ? "simple-phpunit" : "phpunit";
  const script = joinPaths(home ?? "", "bin/phpunit");
  const path = isBridge && files.has(script) ? script : joinPaths(home ?? "", bin, program);
  // Before 10.4 PHPUnit runs the first file and silently drops the rest, so every allowed version must be later.
  const isRecent = (choice: string): boolean => {
    const [, major, minor = 0] = /^\s*(?:[\^~]|>=?)?\s*v?(\d+)(?:\.(\d+))?/.exec(choice) ?? [];
    return Number(major) * 100 + Number(minor) >= (program === "pest" ? 300 : 1004);
  };
  const takesSeveral = (tool === "phpunit/phpunit" || program === "pest") && constraint!.split(/\|+/).every(isRecent);
  return {
    name: program === "pest" ? "Pest" : "PHPUnit",
    argv: home === undefined ? ["phpunit"] : ["php", relativePath(cwd, path)],
    oneAtATime: !takesSeveral,
  };
}
