import { append, sortedUnique } from "../../../model/collections.ts";
import { foldersAbove, joinPaths, nameOf } from "../../../model/paths.ts";
import type { Runner } from "../../../model/runner.ts";
import type { ProjectFiles } from "../../language.ts";
import type { PythonProject } from "./find_projects.ts";
import { mayHoldTests, pytestCollector } from "./pytest_collector.ts";

export interface PythonRunner extends Runner {
  readonly name: "pytest" | "unittest" | "manage.py test";
  readonly settings: {
    /** What runs a program in the project's environment: `["uv", "run"]`. */
    readonly launcher: readonly string[];
    /** The folders, from `cwd`, that a full run starts in. unittest needs one for each that is not a package. */
    readonly starts: readonly string[];
  };
}

const LAUNCHERS = [["uv.lock", "uv"], ["poetry.lock", "poetry"], ["pdm.lock", "pdm"], ["Pipfile.lock", "pipenv"]];

/** Each project's runner, with the files that it would collect. A file belongs to the nearest project that does. */
export async function findRunners(
  files: ProjectFiles,
  projects: ReadonlyMap<string, PythonProject>,
): Promise<[PythonRunner, PythonProject][]> {
  const texts = await files.read(files.paths.filter((path) => /(^|\/)test[^/]*\.txt$/.test(path)));
  const withoutExamples = new Set([...texts].flatMap(([path, text]) => text.includes(">>> ") ? [] : path));
  // A folder that only has packaging or a `manage.py` of its own still takes pytest's settings from above.
  const settingsFor = (folder: string): PythonProject | undefined =>
    foldersAbove(joinPaths(folder, "file")).map((each) => projects.get(each)).find((project) => project?.pytest);
  const owned = new Map<PythonProject, string[]>();
  for (const path of files.paths) {
    if (!/\.(py|txt|rst|md)$/.test(path) || withoutExamples.has(path)) continue;
    append(owned, projects.get(foldersAbove(path).find((folder) => projects.has(folder))!)!, path);
  }
  const found = new Map<PythonProject, { name: PythonRunner["name"]; tests: string[] }>();
  const add = (project: PythonProject, name: PythonRunner["name"], tests: readonly string[]): void => {
    found.set(project, { name, tests: [...found.get(project)?.tests ?? [], ...tests] });
  };
  for (const [project, paths] of owned) {
    const configured = settingsFor(project.folder);
    const name = configured ? "pytest" : runnerName(project, paths, files, projects);
    if (name !== "pytest") {
      add(project, name, paths.filter((path) => /^test.*\.py$/.test(nameOf(path)) && mayHoldTests(path, files)));
      continue;
    }
    const tests = paths.filter(pytestCollector(configured ?? project, files));
    if (tests.length > 0 || configured === project || !configured) add(configured ?? project, name, tests);
    else add(project, name, paths.filter(pytestCollector(project, files)));
  }
  return [...found].filter(([project, { tests }]) => tests.length > 0 || project.pytest).map(
    ([project, { name, tests }]) => {
      const launcher = foldersAbove(joinPaths(project.folder, "file"))
        .flatMap((folder) => LAUNCHERS.filter(([lockfile]) => files.has(joinPaths(folder, lockfile))))
        .slice(0, 1).flatMap(([, program]) => [program, "run"]);
      const home = homeOf(project, projects, files);
      const rootOf = (path: string): string =>
        foldersAbove(path).find((folder) => folder === home || !files.has(`${folder}/__init__.py`))!;
      const starts = sortedUnique(name === "unittest" ? tests.map(rootOf) : [project.folder])
        .map((folder) => folder.slice(home.length).replace(/^\//, ""));
      const [id, cwd] = [`${name}:${project.folder || "."}`, home || "."];
      return [
        { id, name, language: "python", cwd, tests: tests.sort(), settings: { launcher, starts } },
        project,
      ];
    },
  );
}

/** Where people run a project's tests from. A test folder with only pytest's settings is run from the project above. */
function homeOf({ folder }: PythonProject, projects: ReadonlyMap<string, PythonProject>, files: ProjectFiles): string {
  const standsAlone = !/(^|\/)(tests?|testing)(\/|$)/.test(folder) ||
    ["pyproject.toml", "setup.py", "manage.py"].some((name) => files.has(joinPaths(folder, name)));
  return standsAlone
    ? folder
    : homeOf(projects.get(foldersAbove(folder).find((each) => projects.has(each))!)!, projects, files);
}

function runnerName(
  project: PythonProject,
  paths: readonly string[],
  files: ProjectFiles,
  projects: ReadonlyMap<string, PythonProject>,
): PythonRunner["name"] {
  const mentioned = foldersAbove(joinPaths(project.folder, "file")).some((folder) =>
    projects.get(folder)?.mentionsPytest
  );
  if (mentioned || paths.some((path) => nameOf(path) === "conftest.py" || files.declares(path).includes("pytest"))) {
    return "pytest";
  }
  if (files.has(joinPaths(project.folder, "manage.py"))) return "manage.py test";
  const tests = paths.filter((path) => /^test.*\.py$|_test\.py$/.test(nameOf(path)) && mayHoldTests(path, files));
  // Plain test functions, and files named `*_test.py`, are only found by pytest.
  const isUnittest = tests.some((path) => files.declares(path).includes("unittest")) &&
    tests.every((path) => nameOf(path).startsWith("test") && !files.declares(path).includes("functions"));
  return isUnittest ? "unittest" : "pytest";
}
