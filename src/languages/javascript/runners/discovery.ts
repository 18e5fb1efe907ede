// What the runners share as they look for their configuration and their tests.

import { folderOf, foldersAbove, joinPaths, relativePath } from "../../../model/paths.ts";
import { escapeGlob, globMatcher } from "../../glob_matcher.ts";
import {
  certainItemsOf,
  entriesOf,
  itemsOf,
  repositoryPath,
  ROOT,
  stringsOf,
  UNKNOWN,
} from "../config/config_value.ts";
import { FIXTURE_FOLDER } from "../project/file_tree.ts";
import type { Layout } from "../project/layout.ts";
import { HAS_TESTS } from "../specifiers.ts";
import type { Discovery, ScriptCall } from "./test_suite.ts";

export const CODE_EXTENSIONS = ["ts", "mts", "cts", "js", "mjs", "cjs"];
const TEST_NAME = /[._-](?:test|spec|e2e(?:-spec)?)\.[cm]?[jt]sx?$/;

/** The repository's own files with one of these names. */
export function configFiles(
  { files }: Layout,
  stem: string,
  extensions: readonly string[] = CODE_EXTENSIONS,
): string[] {
  return extensions.flatMap((extension) => files.named(`${stem}.${extension}`)).filter((path) =>
    !FIXTURE_FOLDER.test(path)
  );
}

export function configIn(
  { files }: Layout,
  folder: string,
  stems: readonly string[],
  extensions = CODE_EXTENSIONS,
): string | undefined {
  return stems.flatMap((stem) => extensions.map((extension) => joinPaths(folder, `${stem}.${extension}`)))
    .find((path) => files.has(path));
}

/** A call of `program` for each folder that needs one and has no script for it. */
export function impliedCalls(program: string, folders: readonly string[]): ScriptCall[] {
  return [...new Set(folders)].map((folder) => ({ environment: [], program, args: [], folder, script: "" }));
}

/** The folders of the packages that depend on `name`, or that have files which `declare` it. */
export function foldersUsing(
  { layout: { packages, files }, calls }: Discovery,
  name: string,
  declared: string,
): string[] {
  // What a package's own `test` script leaves out of a runner is left out on purpose.
  const isSettled = (folder: string) =>
    calls.some((call) => call.folder === folder && call.script === "test" && call.program === name);
  const depending = packages.own.filter(({ dependencies }) => dependencies.has(name)).map(({ folder }) => folder);
  const importing = files.sources.filter((path) =>
    files.declares(path).includes(declared) && !FIXTURE_FOLDER.test(path)
  );
  return [...new Set([...depending, ...importing.map((path) => packages.rootOf(folderOf(path)))])]
    .filter((folder) => !isSettled(folder)).sort((a, b) => b.length - a.length);
}

/** The start of a command that runs an installed program through the folder's own package manager. */
export function launcher({ packages, files }: Layout, call: ScriptCall, program: string = call.program): string[] {
  const start = (...words: string[]) => [...environmentOf(call), ...words, program];
  for (const folder of foldersAbove(joinPaths(call.folder, "_"))) {
    const has = (...names: string[]) => names.some((name) => files.has(joinPaths(folder, name)));
    const declared = packages.in(folder).flatMap(({ manifest }) => stringsOf(manifest.packageManager))[0] ?? "";
    const is = (name: string, ...locks: string[]) => declared === "" ? has(...locks) : declared.startsWith(`${name}@`);
    if (is("pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml")) return start("pnpm", "exec");
    if (is("bun", "bun.lock", "bun.lockb")) return start("bun", "x");
    if (is("yarn", "yarn.lock")) {
      // Modern Yarn shows a workspace only its own programs, unless asked for the root's.
      const isOwn = packages.in(call.folder).some(({ dependencies }) =>
        [...dependencies.keys()].some((name) => name.includes(program))
      );
      return has(".yarnrc.yml") && !isOwn ? start("yarn", "run", "-T") : start("yarn", "run");
    }
    if (is("npm", "package-lock.json")) break;
  }
  return start("npx", "--no-install");
}

/** The words that set a script's variables for a command. */
export function environmentOf({ environment }: ScriptCall): string[] {
  const constant = environment.map((entry) => entry.replace(/\$\{?\w+\}?/g, "")).filter((entry) =>
    !/[$`]|=$/.test(entry)
  );
  return constant.length > 0 ? ["env", ...constant] : [];
}

/** A glob from configuration, as a glob over the repository's paths. */
export function rootedGlob(folder: string, glob: string): string {
  return glob.startsWith(ROOT) ? repositoryPath("", glob) : joinPaths(escapeGlob(folder), glob);
}

/** The scripts that fit one of `include`, and none of `exclude` nor lie in a folder that does. */
export function collect(
  layout: Layout,
  folder: string,
  include: readonly string[],
  exclude: readonly string[],
): string[] {
  const negated = include.filter((glob) => /^!(?!\()/.test(glob));
  const globs = include.filter((glob) => !negated.includes(glob)).map((glob) => rootedGlob(folder, glob));
  const fits = globMatcher(globs);
  const excluded = [...exclude, ...negated.map((glob) => glob.slice(1))].map((glob) => rootedGlob(folder, glob));
  const isExcluded = globMatcher(excluded.flatMap((glob) => [glob, `${glob}/**`]));
  const isInside = include.every((glob) => !glob.startsWith("..") && !glob.startsWith(ROOT));
  return layout.tree.scriptsUnder(isInside ? folder : "").filter((path) => fits(path) && !isExcluded(path));
}

/** Every file that could be a test, for when the patterns that choose them are not known. */
export function possibleTests({ tree, files }: Layout, folder: string): string[] {
  return tree.scriptsUnder(folder).filter((path) =>
    !FIXTURE_FOLDER.test(relativePath(folder, path)) &&
    (TEST_NAME.test(path) || files.declares(path).includes(HAS_TESTS))
  );
}

export function looksLikeTest({ files }: Layout, path: string): boolean {
  return TEST_NAME.test(path) || files.declares(path).includes(HAS_TESTS);
}

export function hasUnknown(value: unknown): boolean {
  return itemsOf(value).includes(UNKNOWN);
}

/** The strings that are there whichever way the configuration goes. */
export function certainStrings(value: unknown): string[] {
  return certainItemsOf(value).filter((item) => typeof item === "string");
}

/** The strings of a setting such as `transform` or `reporters`, which may name the repository's own modules. */
export function moduleNames(value: unknown): string[] {
  return [...stringsOf(value), ...entriesOf(value).flatMap(([, inner]) => stringsOf(inner))];
}
