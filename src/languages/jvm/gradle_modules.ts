// Gradle's scripts are programs, and only running them tells what they do. These patterns read their usual literal
// forms. Any other way to name a project makes every project of the build a dependency.
import { append } from "../../model/collections.ts";
import { folderOf, foldersAbove, joinPaths, nameOf } from "../../model/paths.ts";
import { pathsOutside } from "../managed/paths_outside.ts";
import type { JvmModule } from "./jvm_module.ts";
import { placementOf } from "./layout.ts";

export const GRADLE_SCRIPT = /\.gradle(?:\.kts)?$/;
const SETTINGS = /(?:^|\/)settings\.gradle(?:\.kts)?$/;
/** Builds whose output is part of another build's logic. */
export const BUILD_LOGIC =
  /^(.*?)(?:^|\/)(?:gradle\/plugins|buildSrc|build-?(?:[lL]ogic|src|conventions|plugins))(?:\/|$)/;

const PROJECT =
  /\bproject\s*\(\s*(?:path\s*[:=]\s*)?(?:["']([^"'$]+)["'])?|\bproject\s+["']([^"'$]+)["']|\bprojects\.([\w.]+)/g;
const TASK_OR_ITS_CLASSES =
  /\b(?:register|create|task)(?:<Test>)?[ (]["']?(\w+)|\bval (\w+) by tasks\b|\btestClassesDirs\s*=\s*sourceSets(?:\.|\[")(\w+)"?\]?\.output/g;
const COMPUTED_INCLUDE = /^[^/*\n]*\binclude[ (]+(?:[a-z]|"[^"\n]*\$)/m;
const OTHER_TARGET =
  /^(?:android(?:Instrumented|Device)?Test|(?:js|wasm|native|ios|macos|tvos|watchos|linux|mingw|apple)\w*Test)/;

/**
 * The projects of the Gradle builds, from the text of their scripts and build logic, by path. `folders` are those that
 * hold source sets, since a project needs no script of its own.
 */
export function gradleModules(texts: ReadonlyMap<string, string>, folders: Iterable<string>): JvmModule[] {
  const scripts = [...texts.keys()].filter((path) => GRADLE_SCRIPT.test(path));
  const settings = new Map(
    scripts.filter((path) => SETTINGS.test(path)).map((path) => [folderOf(path), texts.get(path)!]),
  );
  const projects = new Set([
    ...settings.keys(),
    ...scripts.filter((path) => /^build\./.test(nameOf(path))).map(folderOf),
  ]);
  const nearest = (path: string, among: { has(folder: string): boolean }) =>
    foldersAbove(path).find((folder) => among.has(folder));
  const buildOf = (folder: string) => nearest(`${folder}/`, settings) ?? folder;
  const listed = new Map([...settings].flatMap(([build, text]) => listedProjects(build, text)));
  const scriptFolders = new Set(scripts.map(folderOf));
  const computed = new Set([...settings].filter(([, text]) => COMPUTED_INCLUDE.test(text)).map(([build]) => build));
  for (const folder of folders) {
    if (listed.has(folder) || scriptFolders.has(folder) || computed.has(buildOf(folder))) projects.add(folder);
  }

  const byBuild = new Map<string, string[]>();
  const byName = new Map<string, string[]>();
  for (const folder of projects) {
    append(byBuild, buildOf(folder), folder);
    append(byName, nameKey(listed.get(folder)?.split(":").at(-1) ?? nameOf(folder)), folder);
  }
  // Shared scripts and build logic count as the root project's, which every project below it needs.
  const scriptsOf = new Map<string, string[]>();
  for (const [path, text] of texts) {
    const folder = nearest(`${BUILD_LOGIC.exec(path)?.[1] ?? folderOf(path)}/`, projects);
    if (folder !== undefined && !SETTINGS.test(path)) append(scriptsOf, folder, text);
  }

  return [...projects].map((folder) => {
    const build = buildOf(folder);
    const script = scriptsOf.get(folder)?.join("\n") ?? "";
    const named = [...script.matchAll(PROJECT)].flatMap(([, path = "", bare = "", accessor]) => {
      if (path + bare === ":") return [build];
      const names = accessor?.split(".") ?? (path + bare).split(":").slice(-1);
      const found = names.flatMap((name) => name === "" ? [] : byName.get(nameKey(name)) ?? []);
      return found.length > 0 ? found : byBuild.get(build)!;
    });
    const included = [...(settings.get(folder) ?? "").matchAll(/\bincludeBuild\s*\(?\s*["']([^"']+)/g)]
      .flatMap(([, path]) => byBuild.get(joinPaths(folder, path)) ?? []);
    const outside = pathsOutside(folder, script).flatMap((path) => nearest(`${path}/`, projects) ?? []);
    const parent = folder === build ? [] : nearest(folder, projects) ?? [];
    const isAndroid = /\bandroid\s*\{|com\.android\.(?:application|library)(?!.*apply[ (]false)/.test(script);
    const tasks = tasksBySourceSet(script);
    const target = /\bjvm\s*(?:\(\s*"(\w+)"|\(\)|\{)/.exec(script);
    const jvmTarget = target && /multiplatform/i.test(script) ? target[1] ?? "jvm" : undefined;
    return {
      folder,
      tool: "gradle",
      build,
      projectPath: folder === build ? "" : listed.get(folder),
      needs: [...new Set([...named, ...included, ...outside].concat(parent))],
      taskFor(path) {
        const sourceSet = placementOf(path)?.sourceSet ?? "test";
        if (sourceSet === "testFixtures" || OTHER_TARGET.test(sourceSet)) return undefined;
        // Android's `test` only gathers other tasks, and takes no filter.
        if (isAndroid && /^(?:test|androidUnitTest)/.test(sourceSet)) return "testDebugUnitTest";
        // Kotlin Multiplatform has a task for each target, not for the source sets that targets share.
        if (sourceSet === "commonTest" || (jvmTarget && /^(?!android)\w+Test$/.test(sourceSet))) {
          return `${jvmTarget ?? "jvm"}Test`;
        }
        return /[tT]est|^it$|^e2e$/.test(sourceSet) ? tasks.get(sourceSet) ?? sourceSet : "test";
      },
    };
  });
}

/** Whether the tests in this source set run on a device, or on a platform other than the JVM. */
export function isOtherTarget(sourceSet: string): boolean {
  return OTHER_TARGET.test(sourceSet);
}

/** The tasks that a script points at a source set's classes, but for `test`, which has its own whatever else runs it. */
function tasksBySourceSet(script: string): Map<string, string> {
  const tasks = new Map<string, string>();
  let task: string | undefined;
  for (const [, registered, declared, sourceSet] of script.matchAll(TASK_OR_ITS_CLASSES)) {
    if (!sourceSet) task = registered ?? declared;
    else if (task && sourceSet !== "test" && !tasks.has(sourceSet)) tasks.set(sourceSet, task);
  }
  return tasks;
}

/** `my-lib` is `myLib` in a type-safe accessor. */
function nameKey(name: string): string {
  return name.replace(/[-_]/g, "").toLowerCase();
}

/** The path of each project that the settings name, by its folder. */
function listedProjects(build: string, settings: string): [folder: string, path: string][] {
  // Renamed projects have paths that only Gradle knows.
  if (/(?<!rootProject)\.name\s*=[^=]/.test(settings)) return [];
  const folders = new Map<string, string>();
  for (const [list] of settings.matchAll(/\binclude\s*\(?(?:\s*["'][^"'$]+["']\s*,?)+/g)) {
    for (const [, name] of list.matchAll(/["']:?([^"']+)["']/g)) folders.set(`:${name}`, name.replaceAll(":", "/"));
  }
  const moves =
    /project\(\s*["']:?([^"']+)["']\s*\)\.projectDir\s*=[^"'\n]*["'](?:\$\{?(?:root|settings)Dir\}?)?([^"'$]+)["']/g;
  for (const [, name, folder] of settings.matchAll(moves)) folders.set(`:${name}`, folder);
  return [...folders].map(([path, folder]) => [joinPaths(build, folder), path]);
}
