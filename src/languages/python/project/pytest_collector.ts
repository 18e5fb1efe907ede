import { folderOf, foldersAbove, isUnder, joinPaths, nameOf } from "../../../model/paths.ts";
import { afterPrefix } from "../../labels.ts";
import type { ProjectFiles } from "../../language.ts";
import type { PythonProject } from "./find_projects.ts";
import { wordsOf } from "./project_settings.ts";

const SKIPPED_FOLDERS = ["*.egg", ".*", "_darcs", "build", "CVS", "dist", "node_modules", "venv", "{arch}"];

/** Whether pytest, run with no arguments in the project's folder, collects a file. */
export function pytestCollector(
  { folder, pytest = {} }: PythonProject,
  files: ProjectFiles,
): (path: string) => boolean {
  const options = wordsOf(pytest.addopts) ?? [];
  const optionValues = (name: string): string[] =>
    options.flatMap((option, index) =>
      option === name ? options[index + 1] ?? [] : option.startsWith(`${name}=`) ? option.slice(name.length + 1) : []
    );
  const named = matcher(wordsOf(pytest.python_files) ?? ["test_*.py", "*_test.py"]);
  const skipped = matcher(wordsOf(pytest.norecursedirs) ?? SKIPPED_FOLDERS);
  const isDoctestText = matcher(
    options.some((option) => option.startsWith("--doctest-glob")) ? optionValues("--doctest-glob") : ["test*.txt"],
  );
  const within = (base: string, patterns: readonly string[]): RegExp[] =>
    patterns.map((pattern) => new RegExp(`^${globSource(joinPaths(base, pattern))}(/|$)`));
  const ignored = within(folder, [...optionValues("--ignore"), ...optionValues("--ignore-glob")]);
  for (const conftest of files.named("conftest.py")) {
    ignored.push(...within(folderOf(conftest), afterPrefix(files.declares(conftest), "ignore:")));
  }
  // pytest falls back to the whole folder when no test path exists.
  const testPaths = within(folder, (wordsOf(pytest.testpaths) ?? []).filter((path) => joinPaths(folder, path) !== ""))
    .filter((pattern) => files.paths.some((path) => pattern.test(path)));
  const hasRootPath = wordsOf(pytest.testpaths)?.some((path) => joinPaths(folder, path) === "");
  const hasOwnNames = pytest.python_functions !== undefined || pytest.python_classes !== undefined;

  return (path) => {
    const labels = files.declares(path);
    const isSource = path.endsWith(".py");
    const starts = testPaths.length === 0 || hasRootPath
      ? [folder]
      : testPaths.flatMap((pattern) => pattern.exec(path)?.[0].replace(/\/$/, "") ?? []);
    const holdsTests = isSource
      ? ((named(path) || starts.includes(path)) && (hasOwnNames || mayHoldTests(path, files))) ||
        (options.includes("--doctest-modules") && labels.includes("doctest") &&
          !/^(setup|__main__)\.py$/.test(nameOf(path)))
      : isDoctestText(path) && !options.includes("no:doctest");
    return holdsTests && isUnder(path, folder) && !ignored.some((pattern) => pattern.test(path)) &&
      starts.some((start) =>
        foldersAbove(path).every((each) => !isUnder(each, start) || each === start || !skipped(each))
      );
  };
}

/** Asked to run only files without tests, pytest fails. So a helper that is named like a test file is left out. */
export function mayHoldTests(path: string, files: ProjectFiles): boolean {
  return !files.declares(path).includes("no tests");
}

/** As pytest matches: a pattern with a slash against the end of the path, any other against the name. */
function matcher(patterns: readonly string[]): (path: string) => boolean {
  const compiled = patterns.map((pattern) =>
    [pattern.includes("/"), new RegExp(`(^|/)${globSource(pattern)}$`)] as const
  );
  return (path) => compiled.some(([hasSlash, pattern]) => pattern.test(hasSlash ? path : nameOf(path)));
}

/** `fnmatch` as a regular expression, in which `*` crosses folders. */
function globSource(pattern: string): string {
  return pattern.split(/(\*\*\/|\*+|\?|\[!?[\w-]+\])/).map((part, index) => {
    if (index % 2 === 0) return RegExp.escape(part);
    return part === "**/"
      ? "(.*/)?"
      : part[0] === "*"
      ? ".*"
      : part === "?"
      ? "."
      : /^\[!?(\w|a-z|A-Z|0-9)+\]$/.test(part)
      ? part.replace("!", "^")
      : ".";
  }).join("");
}
