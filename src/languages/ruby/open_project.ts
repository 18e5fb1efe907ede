import { folderOf, isUnder, joinPaths, nameOf } from "../../model/paths.ts";
import { labelled } from "../labels.ts";
import type { Anchor, FileEdit, FileRuling, Project, ProjectEdge, ProjectFiles } from "../language.ts";
import { testsUnder } from "../lockfiles/tests_under.ts";
import { manifestRuling, ProjectFolders } from "../scripting/project_folders.ts";
import { splitSpecifier } from "../scripting/source_paths.ts";
import { Constants, plainWord } from "./constants.ts";
import { CORE_CLASSES, KNOWN_LIBRARIES, Signal } from "./conventions.ts";
import { findSuites, isVendored, type Suite } from "./find_suites.ts";
import { findRailsApps, judgeRailsFile, railsEdges } from "./rails.ts";
import { Resolver } from "./resolver.ts";

const MANIFEST = /^(?:Gemfile|gems\.rb|.*\.gemspec)$/;
const FACTORIES = /(?:^|\/)(?:(?:spec|test)\/)?factories(?:\.rb$|\/)/;
const PATCHES = /(?:^|\/)(?:initializers|core_ext\w*|\w*patch\w*|monkey\w*|overrides)[/.]/;

export async function openProject(files: ProjectFiles): Promise<Project> {
  const markers = files.paths.filter((path) =>
    (MANIFEST.test(nameOf(path)) || /^(?:\.rspec|Rakefile)$/.test(nameOf(path))) && !isVendored(path)
  );
  const texts = await files.read(markers);
  // A Rakefile alone may be that of a folder of tests, or of the application that an engine is tested in.
  const homes = new ProjectFolders(markers.filter((path) => !/(?:^|\/)(?:tests?|spec)\/(?:.*\/)?Rakefile$/.test(path)));
  const suites = findSuites(files, homes, texts);
  const runners = suites.map(({ runner }) => runner);
  const tests = new Set(runners.flatMap((runner) => runner.tests));
  const constants = new Constants(files);
  const libraries = librariesOf(texts);
  const resolver = new Resolver(files, constants, homes, tests, libraries);
  const apps = findRailsApps(files);

  function judge(edit: FileEdit): FileRuling | undefined {
    const { path } = edit;
    const [name, folder] = [nameOf(path), folderOf(path)];
    const here = testsUnder(folder, runners);
    if (here.length === 0 && /(?:^|\/)(?:tests?|spec|fixtures)\//.test(`${folder}/`) && MANIFEST.test(name)) return;
    const isChanged = edit.whole || codeOf(edit.before) !== codeOf(edit.after);
    if (MANIFEST.test(name) || name === ".ruby-version") return manifestRuling(path, isChanged, runners, files.sources);
    if (name === ".rspec" || name === ".simplecov") return { reason: "configures the tests", affects: here };
    if (name === "Rakefile") {
      const tasks = runners.filter((runner) => runner.name === "Minitest" && runner.cwd === folder);
      const affects = [...tasks.map(({ id }) => ({ runner: id })), { signal: Signal.loadsTasks }, { signal: ANYTHING }];
      return { reason: "defines Rake's tasks", affects: isChanged ? affects : [] };
    }
    if (/^\.(?:rubocop\w*|standard\w*|reek|yardopts)\b|\.rb[si]$|^Steepfile$|^brakeman\./.test(name)) {
      return { reason: "is read by a tool that is not a test runner", affects: [] };
    }
    return [...apps.keys()].reverse().filter((app) => isUnder(path, app)).map((app) => judgeRailsFile(path, app)).find(
      Boolean,
    );
  }

  return {
    runners,
    unplannedRunners: files.paths.filter((path) => path.endsWith("features/support/env.rb") && !isVendored(path))
      .map((path) => `cucumber (${homes.holding(path) || "."})`),
    edges: [
      ...suites.flatMap((suite) => suiteEdges(suite, files, resolver, markers)),
      ...files.sources.flatMap((path) => [...answerEdges(path, files), ...patchEdges(path, files, libraries)]),
      ...[...apps].flatMap(([folder, boots]) => railsEdges(folder, boots, files, constants)),
      { from: { signal: Signal.spawns }, to: { signal: ANYTHING }, when: { signal: Signal.namesProgram } },
      { from: { signal: ANYTHING }, to: { member: "*" } },
    ],
    resolve: resolver.resolve,
    judge,
  };
}

const ANYTHING = "ruby:anything";

/** Without comment lines and indentation. */
function codeOf(text: string | undefined): string | undefined {
  return text?.split("\n").map((line) => line.trim()).filter((line) => line !== "" && line[0] !== "#").join("\n");
}

/** The gems that projects depend on and do not hold themselves, and the standard libraries. */
function librariesOf(texts: ReadonlyMap<string, string>): Set<string> {
  const libraries = new Set(KNOWN_LIBRARIES);
  for (const text of texts.values()) {
    for (const [, name] of text.matchAll(/(?:\bgem|_dependency)[\s(]+["']([\w-]+)/g)) libraries.add(plainWord(name));
  }
  for (const path of texts.keys()) libraries.delete(plainWord(nameOf(path).replace(/\.gemspec$/, "")));
  return libraries;
}

/** What a runner loads before any test, and how far its tests reach by what they compute. */
function suiteEdges(
  { runner, requires }: Suite,
  files: ProjectFiles,
  resolver: Resolver,
  markers: readonly string[],
): ProjectEdge[] {
  const when: Anchor = { runner: runner.id };
  const loadsOf = (feature: string): Anchor[] =>
    resolver.required(feature, joinPaths(runner.cwd, "_")).flatMap((target) =>
      target.kind === "module" ? [{ load: target.path }] : []
    );
  const edges: ProjectEdge[] = requires.flatMap(loadsOf).map((to) => ({ from: when, to }));
  const onSignal = (signal: string, to: Anchor): void => void edges.push({ from: { signal }, to, when });
  onSignal(ANYTHING, { under: runner.cwd });
  for (const gemspec of markers.filter((path) => path.endsWith(".gemspec"))) {
    const name = nameOf(gemspec).replace(/\.gemspec$/, "");
    for (const to of [name, name.replaceAll("-", "/")].flatMap(loadsOf)) onSignal(Signal.requiresBundle, to);
  }
  for (const path of files.sources) {
    if (!isUnder(path, runner.cwd) || resolver.tests.has(path) || isVendored(path)) continue;
    if (FACTORIES.test(path)) edges.push({ from: when, to: { load: path } });
    else if (path.endsWith(".erb")) onSignal(Signal.fillsTemplates, { load: path });
    else if (path.endsWith(".rake")) onSignal(Signal.loadsTasks, { load: path });
    else if (!/(?:^|\/)(?:db|examples?|bench\w*|scripts?|config)\//.test(path.slice(runner.cwd.length))) {
      if (labelled(files.declares(path), "const").length > 0) onSignal(Signal.computesConstant, { whole: path });
      if (/(?:^|\/)(?:lib|app|src|support)\//.test(path)) onSignal(Signal.loadsAny, { load: path });
    }
  }
  return edges;
}

/** A top-level method or a factory is used by the tests that load its file and spell its name. */
function answerEdges(path: string, files: ProjectFiles): ProjectEdge[] {
  return labelled(files.declares(path), "answers").map(splitSpecifier)
    .map(([member, name]) => ({ from: { member }, to: { path, name }, when: { load: path } }));
}

/** A class that the repository only reopens has instances that none of its code builds. */
function patchEdges(path: string, files: ProjectFiles, libraries: ReadonlySet<string>): ProjectEdge[] {
  return labelled(files.declares(path), "opens").flatMap((name): ProjectEdge[] => {
    if (CORE_CLASSES.has(name)) return [{ from: { load: path }, to: { path, name } }];
    const root = name.split("::")[0];
    // A gem may live in another's namespace, as `rack/attack.rb` does.
    const isAtHome = plainWord(path).includes(plainWord(`lib/${root}/`));
    const isPatch = (libraries.has(plainWord(root)) && !isAtHome && !/(?:^|\/)app\//.test(path)) || PATCHES.test(path);
    return isPatch ? [{ from: { load: path }, to: { path, name: `${name}.*` } }] : [];
  });
}
