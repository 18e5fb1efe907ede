import { sortedUnique } from "../../model/collections.ts";
import { foldersAbove, isUnder, joinPaths, nameOf, relativePath } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import { globMatcher } from "../glob_matcher.ts";
import { labelled } from "../labels.ts";
import type { ProjectFiles } from "../language.ts";
import type { FileRunnerSettings } from "../scripting/commands_for.ts";
import type { ProjectFolders } from "../scripting/project_folders.ts";

export interface Suite {
  readonly runner: Runner;
  /** What `--require` loads before any test. */
  readonly requires: readonly string[];
}

/** `ruby a b` would run only the first. The arguments are taken off, or Minitest would read them as its own. */
const LOADER = "require File.expand_path(ARGV.shift) until ARGV.empty?";

/** `texts` has each project's Gemfile, gemspec, Rakefile and `.rspec`. */
export function findSuites(files: ProjectFiles, homes: ProjectFolders, texts: ReadonlyMap<string, string>): Suite[] {
  const sources = files.sources.filter((path) => path.endsWith(".rb") && !isVendored(path));
  return [...Map.groupBy(sources, (path) => homes.holding(path))].flatMap(([cwd, paths]) => {
    const textOf = (name: string): string => texts.get(joinPaths(cwd, name)) ?? "";
    const above = foldersAbove(joinPaths(cwd, "_"));
    const bundle = above.find((folder) => ["Gemfile", "gems.rb"].some((name) => files.has(joinPaths(folder, name))));
    const prefix = bundle === undefined ? [] : ["bundle", "exec"];
    const declared = [...texts].flatMap(([path, text]) => above.includes(homes.holding(path)) ? text : []).join("\n");
    const hasRSpec = files.has(joinPaths(cwd, ".rspec")) || /rspec/i.test(declared) ||
      !/minitest|maxitest/i.test(declared);
    const relative = paths.map((path) => relativePath(cwd, path));
    const rspec = hasRSpec ? rspecSuite(cwd, relative, textOf(".rspec"), prefix) : undefined;
    const specs = new Set(rspec?.runner.tests);
    // A spec that RSpec's options leave out is not Minitest's.
    const isSpec = (path: string): boolean => specs.has(path) || (hasRSpec && /(?:^|\/)spec\/.*_spec\.rb$/.test(path));
    const tests = paths.filter((path, at) => !isSpec(path) && isMinitest(relative[at], files.declares(path)));
    const isRails = ["bin/rails", "config/application.rb"].every((name) => files.has(joinPaths(cwd, name)));
    const minitest = minitestSuite(cwd, tests, textOf("Rakefile"), prefix, isRails);
    return [rspec, minitest].filter((suite) => suite !== undefined && suite.runner.tests.length > 0) as Suite[];
  });
}

export function isVendored(path: string): boolean {
  return /(?:^|\/)(?:vendor\/(?:bundle|gems|ruby)|node_modules)\//.test(path);
}

function rspecSuite(cwd: string, paths: readonly string[], optionsFile: string, prefix: readonly string[]): Suite {
  const words = optionsFile.replace(/^\s*#.*/gm, "").replace(/(--[\w-]+)=|(?<!\S)(-[rP])(?=\S)/g, "$1$2 ")
    .split(/\s+/).map((word) => word.replace(/^["']|["']$/g, ""));
  const option = (...names: string[]): string[] => words.filter((word, at) => word && names.includes(words[at - 1]));
  const folder = joinPaths(option("--default-path").at(-1) ?? "spec");
  const matcher = (patterns: string[]): (path: string) => boolean => {
    // `{,/*/**}` is RSpec's way to follow a symlink, and fits nothing more.
    const globs = patterns.flatMap((text) => text.replaceAll("{,/*/**}", "").split(/,(?![^{]*\})/)).filter(Boolean);
    return globMatcher(globs.flatMap((glob) => [joinPaths(glob), joinPaths(folder, glob)]));
  };
  const patterns = option("--pattern", "-P");
  const fits = patterns.length > 0
    ? matcher(patterns)
    : (path: string) =>
      path.endsWith("_spec.rb") && (isUnder(path, folder) || path.includes("/spec/")) && !isSample(path);
  const isExcluded = matcher(option("--exclude-pattern"));
  const specs = paths.filter((path) => fits(path) && !isExcluded(path));
  const argv = [...prefix, "rspec"];
  const folders = sortedUnique(
    specs.map((path) => isUnder(path, folder) ? folder : path.replace(/(\/spec)\/.*/, "$1")),
  );
  const all = patterns.length > 0 || String(folders) === folder ? argv : [...argv, ...folders];
  const tests = specs.map((path) => joinPaths(cwd, path));
  const settings: FileRunnerSettings = { argv, all };
  return {
    runner: { id: `rspec:${cwd || "."}`, name: "RSpec", language: "ruby", cwd, tests, settings },
    requires: option("--require", "-r"),
  };
}

function isSample(path: string): boolean {
  return /(?:^|\/)(?:fixtures|templates)\/.*(?:spec|test)\/|^lib\/.*\/templates\//.test(path);
}

function isMinitest(path: string, labels: readonly string[]): boolean {
  if (!/(?:^|\/)(?:tests?|spec)\//.test(path) || /^(?:lib|app)\//.test(path) || isSample(path)) return false;
  const name = nameOf(path);
  if (/_(?:test|spec)\.rb$/.test(name)) return true;
  if (!/^(?:test|spec|tc)_/.test(name) || /^(?:test|spec)_(?:helpers?|case)\.rb$/.test(name)) return false;
  return labelled(labels, "tests").length + labelled(labels, "extends").length > 0;
}

function minitestSuite(
  cwd: string,
  tests: readonly string[],
  rakefile: string,
  prefix: readonly string[],
  isRails: boolean,
): Suite {
  const folders = sortedUnique(
    tests.map((path) => /^(?:.*?\/)??(?:tests?|spec)(?=\/)/.exec(relativePath(cwd, path))![0]),
  );
  // Minitest's own task loads the framework, so its tests need not.
  const framework = rakefile.includes("Minitest::TestTask") ? ["-I.", "-rminitest/autorun"] : [];
  const settings: FileRunnerSettings = isRails
    ? { argv: ["ruby", "bin/rails", "test"], all: ["ruby", "bin/rails", "test", ...folders] }
    : { argv: [...prefix, "ruby", ...["lib", ...folders].map((folder) => `-I${folder}`), ...framework, "-e", LOADER] };
  return {
    runner: { id: `minitest:${cwd || "."}`, name: "Minitest", language: "ruby", cwd, tests, settings },
    requires: [],
  };
}
