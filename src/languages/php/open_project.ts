import type { Table } from "../../model/mapping.ts";
import { extensionOf, folderOf, isUnder, joinPaths, nameOf, relativePath } from "../../model/paths.ts";
import { labelled } from "../labels.ts";
import type { Anchor, FileEdit, FileRuling, Project, ProjectEdge, ProjectFiles, Target } from "../language.ts";
import { testsUnder } from "../lockfiles/tests_under.ts";
import { isSameXml } from "../managed/xml.ts";
import { GUESS } from "../opaque_facts.ts";
import { manifestRuling, ProjectFolders } from "../scripting/project_folders.ts";
import { changesSettings, parseSettings, settingsIn, stringsIn } from "../scripting/settings.ts";
import { modulesAt, SourcePaths, splitSpecifier } from "../scripting/source_paths.ts";
import { HERE } from "../scripting/text_patterns.ts";
import { Signal } from "./conventions.ts";
import { CONFIGURATIONS, findSuites, isVendored, type Suite } from "./find_suites.ts";
import { PhpNames } from "./php_names.ts";

const INERT_KEY =
  /^(?:description|keywords|homepage|readme|license|authors|support|funding|suggest|archive|abandoned|scripts-\w+)$/;
const OTHER_RUNNERS = { behat: "behat.yml", codeception: "codeception.yml", phpspec: "phpspec.yml" };
/** What only a framework's application has at its top. */
const APPLICATION_FILES = ["artisan", "bin/console", "config/bundles.php", "testbench.yaml", "spark", "bin/cake"];
/** What a framework reads without any code naming it. */
const APPLICATION_DATA =
  /^(?:\.env[\w.]*$|(?:artisan|bin\/console|symfony\.lock|testbench\.yaml)$|(?:config|templates|translations|lang|resources|database|migrations|fixtures|assets|public|storage)\/)|(?:^|\/)Resources\/|\.twig$/;
const CHECKER_SETTINGS =
  /^\.?(?:phpstan|psalm|phpcs|phpmd|pint|infection|styleci|scrutinizer|phpbench|deptrac)[\w.-]*$/;

export async function openProject(files: ProjectFiles): Promise<Project> {
  const manifests = await files.read(files.named("composer.json").filter((path) => !isVendored(path)));
  const packages = new Map(
    [...manifests].map(([path, text]) => [folderOf(path), parseSettings(text, JSON.parse) ?? {}]),
  );
  const homes = new ProjectFolders([...manifests.keys()]);
  const suites = await findSuites(files, packages);
  const runners = suites.map(({ runner }) => runner);
  const tests = new Set(runners.flatMap((runner) => runner.tests));
  const names = new PhpNames(files);
  const paths = new SourcePaths(files.sources.filter((path) => !tests.has(path)));

  function resolve(specifier: string, from: string): readonly Target[] {
    if (specifier[0] === GUESS) {
      return [...names.withShortName(specifier.slice(1)), ...scripts(specifier.slice(1), from)];
    }
    const [kind, text] = splitSpecifier(specifier);
    if (kind === "include" || kind === "script") return scripts(text, from);
    const targets = kind === "named" ? names.spelledBy(text) : names.find(kind, text);
    // A test's own stand-in for a function or a class is not loaded by the others, and no pattern means a test.
    const shared = targets.filter((target) => "path" in target && (target.path === from || !tests.has(target.path)));
    return shared.length > 0 || kind !== "class" ? shared : targets;
  }

  function scripts(pattern: string, from: string): Target[] {
    const exact = joinPaths(folderOf(from), pattern.replace(HERE, ""));
    // A relative path is tried beside the including file too.
    return modulesAt([...new Set([...tests.has(exact) ? [exact] : [], ...paths.matching(pattern, from)])]);
  }

  function judge(edit: FileEdit): FileRuling | undefined {
    const { path } = edit;
    const [name, home] = [nameOf(path), homes.holding(path)];
    const isSample = /(?:^|\/)(?:tests?|fixtures?)\//i.test(path) && testsUnder(folderOf(path), runners).length === 0;
    if (name === "composer.json" && !isSample) {
      return manifestRuling(path, changesSettings(edit, JSON.parse, INERT_KEY), runners, files.sources);
    }
    if (CONFIGURATIONS.includes(name) && !isSample) {
      const isSame = !edit.whole && isSameXml(edit.before, edit.after);
      return { reason: "configures PHPUnit", affects: isSame ? [] : testsUnder(folderOf(path), runners) };
    }
    if (CHECKER_SETTINGS.test(name) && folderOf(path) === home) {
      return { reason: "configures a tool that is not a test runner", affects: [] };
    }
    const isApplication = APPLICATION_FILES.some((file) => files.has(joinPaths(home, file)));
    if (!isApplication || !APPLICATION_DATA.test(relativePath(home, path))) return undefined;
    // The bootstrap file hands `.env` to a library, before any test.
    const affects = name.startsWith(".env") ? testsUnder(home, runners) : [{ signal: Signal.boots }];
    return { reason: "is read by the framework", affects, otherwise: [] };
  }

  return {
    runners,
    unplannedRunners: Object.entries(OTHER_RUNNERS).flatMap(([tool, name]) =>
      [...files.named(name), ...files.named(`${name}.dist`)].filter((path) => !isVendored(path))
        .map((path) => `${tool} (${folderOf(path) || "."})`)
    ),
    edges: [
      ...suites.flatMap((suite) => rootEdges(suite, packages, paths, names)),
      ...suites.flatMap(({ runner }) =>
        wideningEdges({ runner: runner.id }, homes.holding(joinPaths(runner.cwd, "_")))
      ),
      ...paths.sources.filter((path) => isScript(path, files))
        .map((load) => ({ from: { signal: Signal.includesAny }, to: { load } })),
      { from: { signal: Signal.computesClass }, to: { signal: ANY_CLASS }, when: { signal: Signal.findsNames } },
      { from: { signal: Signal.spawns }, to: { signal: ANYTHING }, when: { signal: Signal.namesProgram } },
      { from: { signal: Signal.boots }, to: { signal: ANYTHING } },
      { from: { signal: ANYTHING }, to: { signal: ANY_CLASS } },
      // Templates, routes and service definitions call methods by names that no PHP code spells.
      { from: { signal: ANYTHING }, to: { member: "*" } },
    ],
    resolve,
    judge,
  };
}

const ANY_CLASS = "php:any-class";
const ANYTHING = "php:anything";

function wideningEdges(runner: Anchor, under: string): ProjectEdge[] {
  return [{ from: { signal: ANY_CLASS }, to: { under }, when: runner }];
}

/** A file that is there to be included: a template, a table of settings or a set of functions. */
function isScript(path: string, files: ProjectFiles): boolean {
  return extensionOf(path) !== ".phpt" && nameOf(path)[0] !== "." && !isVendored(path) &&
    labelled(files.declares(path), "class").length === 0;
}

/** What Composer and PHPUnit load before any test. */
function rootEdges(
  { runner, bootstraps, extensions }: Suite,
  packages: ReadonlyMap<string, Table>,
  paths: SourcePaths,
  names: PhpNames,
): ProjectEdge[] {
  const installed = new Set([...packages].filter(([folder]) => folder === runner.cwd || isUnder(runner.cwd, folder)));
  for (const [, manifest] of installed) {
    const required = { ...settingsIn(manifest.require), ...settingsIn(manifest["require-dev"]) };
    for (const entry of packages) {
      const isNew = ![...installed].some(([folder]) => folder === entry[0]);
      if (String(entry[1].name) in required && isNew) installed.add(entry);
    }
  }
  const autoloaded = [...installed].flatMap(([folder, manifest]) =>
    ["autoload", "autoload-dev"].flatMap((key) => stringsIn(settingsIn(manifest[key]).files))
      .map((path) => joinPaths(folder, path))
  );
  const loads = [...autoloaded, ...bootstraps].flatMap((path): Anchor[] =>
    (path.includes("*") ? paths.matching(`${HERE}/${path}`, "") : [path]).map((load) => ({ load }))
  );
  const hooks = extensions.flatMap((name) => names.find("class", name.replace(/^\\/, "")))
    .flatMap((target): Anchor[] => "path" in target ? [{ whole: target.path }] : []);
  return [...loads, ...hooks].map((to) => ({ from: { runner: runner.id }, to }));
}
