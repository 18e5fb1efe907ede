import { remember } from "../../../model/collections.ts";
import { type Table, tableOf } from "../../../model/mapping.ts";
import { folderOf, joinPaths, nameOf } from "../../../model/paths.ts";
import type { ProjectFiles } from "../../language.ts";
import { parseSettings, pytestSettings, SETTINGS_FILES, valueAt, wordsOf } from "./project_settings.ts";

/** A folder from which Python tests are run, or a package is built. */
export interface PythonProject {
  readonly folder: string;
  /** Absent when pytest is not configured here. */
  pytest?: Table;
  /** Its settings or requirements speak of pytest. */
  mentionsPytest: boolean;
  /** Folders that its settings put on the import path. */
  readonly roots: string[];
  readonly entryPoints: EntryPoint[];
}

export interface EntryPoint {
  readonly group: string;
  readonly name: string;
  /** A dotted name. */
  readonly target: string;
}

const SAMPLE_FOLDER = /(^|\/)(tests?|testing)\/(.*\/)?[^/]+\//;

/** The root, and each folder with settings of its own, by folder. */
export async function findProjects(files: ProjectFiles): Promise<Map<string, PythonProject>> {
  // Settings deep in a test folder are mostly samples, which only pytest's own files are taken not to be.
  const paths = [...SETTINGS_FILES, "setup.py", "manage.py"].flatMap((name) => files.named(name))
    .filter((path) => !SAMPLE_FOLDER.test(path) || nameOf(path) === "pytest.ini");
  const requirements = files.paths.filter((path) =>
    path.endsWith(".txt") && /(^|\/)([\w-]*requirements[\w-]*|requirements\/[\w-]+)\.txt$/.test(path)
  );
  const texts = await files.read([...paths.filter((path) => nameOf(path) !== "manage.py"), ...requirements]);
  const projects = new Map<string, PythonProject>();
  const projectAt = (folder: string): PythonProject =>
    remember(
      projects,
      folder,
      () => ({ folder, mentionsPytest: false, roots: [folder, joinPaths(folder, "src")], entryPoints: [] }),
    );
  projectAt("");
  for (const path of paths) {
    const project = projectAt(folderOf(path));
    const text = texts.get(path) ?? "";
    project.mentionsPytest ||= text.includes("pytest");
    if (path.endsWith(".py")) {
      for (const [, name, target] of text.matchAll(/["']([\w.-]+) ?= ?([\w.]+(?::[\w.]+)?)["']/g)) {
        project.entryPoints.push(entryPoint(text.includes("pytest11") ? "pytest11" : "console_scripts", name, target));
      }
      continue;
    }
    const table = parseSettings(path, text);
    project.pytest ??= pytestSettings(path, table);
    project.roots.push(...packageFolders(table).map((root) => joinPaths(project.folder, root)));
    project.entryPoints.push(...entryPointsOf(table));
  }
  for (const project of projects.values()) {
    const onPath = wordsOf(project.pytest?.pythonpath ?? project.pytest?.python_paths) ?? [];
    project.roots.push(...onPath.map((root) => joinPaths(project.folder, root)));
  }
  for (const path of requirements) {
    const project = projects.get(folderOf(path).replace(/(^|\/)(requirements|tests?|ci)$/, ""));
    if (project && /^pytest\b/m.test(texts.get(path) ?? "")) project.mentionsPytest = true;
  }
  return projects;
}

function packageFolders(table: Table | undefined): string[] {
  const tool = valueAt(table, "tool");
  const list = (value: unknown): unknown[] => Array.isArray(value) ? value : [];
  return [
    valueAt(tool, "setuptools", "package-dir", ""),
    ...list(valueAt(tool, "setuptools", "packages", "find", "where")),
    ...list(valueAt(tool, "poetry", "packages")).map((entry) => valueAt(entry, "from")),
    ...list(valueAt(tool, "hatch", "build", "targets", "wheel", "packages")).map((path) => folderOf(String(path))),
    valueAt(tool, "maturin", "python-source"),
    valueAt(table, "options.packages.find", "where"),
  ].filter((folder) => typeof folder === "string");
}

function entryPointsOf(table: Table | undefined): EntryPoint[] {
  const poetry = valueAt(table, "tool", "poetry");
  const groups = [
    ...[valueAt(table, "project", "scripts"), valueAt(table, "project", "gui-scripts"), valueAt(poetry, "scripts")]
      .map((scripts) => ["console_scripts", scripts] as const),
    ...[valueAt(table, "project", "entry-points"), valueAt(poetry, "plugins"), valueAt(table, "options.entry_points")]
      .flatMap((value) => Object.entries(tableOf(value))),
  ];
  return groups.flatMap(([group, entries]) => {
    const pairs = typeof entries === "string"
      ? entries.split("\n").map((line) => line.split("="))
      : Object.entries(tableOf(entries));
    return pairs.flatMap(([name, target]) => typeof target === "string" ? entryPoint(group, name, target) : []);
  });
}

function entryPoint(group: string, name: string, target: string): EntryPoint {
  return { group, name: name.trim(), target: target.replace(/\[.*|\s/g, "").replace(":", ".") };
}
