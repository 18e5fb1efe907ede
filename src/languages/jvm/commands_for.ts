import { sortedUnique } from "../../model/collections.ts";
import type { Facts } from "../../model/facts.ts";
import { foldersAbove, relativePath } from "../../model/paths.ts";
import type { Command, Runner } from "../../model/runner.ts";
import type { TestSelection } from "../language.ts";
import { qualify } from "../managed/declaration.ts";
import { runnableTypes } from "../managed/test_types.ts";
import { pathArgument, splitArguments } from "../split_arguments.ts";
import type { JvmSettings } from "./jvm_module.ts";
import { guessType } from "./layout.ts";

export function commandsFor(runner: Runner, selection?: TestSelection): Command[] {
  const settings = runner.settings as JvmSettings;
  const command = (args: readonly string[]): Command => ({ cwd: runner.cwd || ".", argv: [settings.program, ...args] });
  if (!selection) return [command([settings.task])];

  const projects = new Map(settings.modules);
  const patterns = selection.files.flatMap((path) => {
    const folder = foldersAbove(path).find((folder) => projects.has(folder))!;
    const module = { folder: relativePath(runner.cwd, folder) || ".", projectPath: projects.get(folder) ?? undefined };
    return classPatterns(path, selection.factsOf(path)).map((text) => ({ text, ...module }));
  });
  if (settings.tool === "maven") return batches(patterns).map((batch) => command(mavenArguments(settings, batch)));
  // A project whose path we do not know is picked by its folder, which takes a command of its own.
  const builds = Map.groupBy(patterns, ({ folder, projectPath }) => projectPath === undefined ? folder : "");
  return [...builds.values()].flatMap(batches).map((batch) => command(gradleArguments(settings.task, batch)));
}

interface Pattern {
  readonly text: string;
  /** Its module, from the build's folder. */
  readonly folder: string;
  readonly projectPath: string | undefined;
}

/** Both tools take a class's full name, and run the classes nested in it only if a pattern names them too. */
function classPatterns(path: string, facts: Facts): string[] {
  const types = runnableTypes(facts);
  return (types.length > 0 ? types : [{ ...guessType(path), hasNestedTests: true }]).flatMap((type) => {
    const name = qualify(type.namespace, type.name);
    return type.hasNestedTests ? [name, `${name}$*`] : [name];
  });
}

/** Splits patterns so that each batch fits a command line with its options and the names of its modules. */
function batches(patterns: readonly Pattern[]): Pattern[][] {
  const widest = patterns.map(({ text, folder }, at) =>
    `--tests=${text}${folder === patterns[at - 1]?.folder ? "" : folder}`
  );
  let start = 0;
  return splitArguments(widest).map(({ length }) => patterns.slice(start, start += length));
}

function mavenArguments({ task, isMultiModule }: JvmSettings, patterns: readonly Pattern[]): string[] {
  const classes = sortedUnique(patterns.map(({ text }) => text)).join(",");
  const modules = sortedUnique(patterns.map(({ folder }) => pathArgument(folder))).join(",");
  // The modules that these need are built too, and hold none of the tests.
  const reactor = isMultiModule ? ["-pl", modules, "-am"] : [];
  const allowNone = (plugin: string) => `-D${plugin}.failIfNoSpecifiedTests=false`;
  if (task === "test") {
    return ["test", `-Dtest=${classes}`, ...reactor, ...isMultiModule ? [allowNone("surefire")] : []];
  }
  // `verify` passes through `test`, which is given a class that does not exist. Failsafe 3 renamed its property.
  const plugins = isMultiModule ? ["surefire", "it", "failsafe"] : ["surefire"];
  return ["verify", `-Dit.test=${classes}`, "-Dtest=none", ...reactor, ...plugins.map(allowNone)];
}

function gradleArguments(task: string, patterns: readonly Pattern[]): string[] {
  return [...Map.groupBy(patterns, ({ folder }) => folder)].flatMap(([folder, own]) => {
    const { projectPath } = own[0];
    // Each filter belongs to the task before it.
    const filters = own.flatMap(({ text }) => ["--tests", text]);
    return [...projectPath === undefined ? ["-p", pathArgument(folder), task] : [`${projectPath}:${task}`], ...filters];
  });
}
