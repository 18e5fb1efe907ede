import { folderOf, relativePath } from "../../model/paths.ts";
import type { Command, Runner } from "../../model/runner.ts";
import type { TestSelection } from "../language.ts";
import { pathArgument, splitArguments } from "../split_arguments.ts";
import type { PythonRunner } from "./find_runners.ts";

export function commandsFor(runner: Runner, selection?: TestSelection): Command[] {
  const { name, cwd, settings: { launcher } } = runner as PythonRunner;
  // Through `python -m`, the project's folder is importable, as many suites expect.
  const start = [...launcher, "python", ...name === "manage.py test" ? ["manage.py", "test"] : ["-m", name]];
  if (!selection) return [{ cwd, argv: name === "unittest" ? [...start, "discover"] : start }];
  const paths = selection.files.map((path) => relativePath(cwd === "." ? "" : cwd, path));
  const args = name === "manage.py test"
    ? paths.map((path) => path.slice(0, -3).replaceAll("/", "."))
    : paths.map(withoutBrackets);
  return splitArguments([...new Set(args)].map(pathArgument)).map((run) => ({ cwd, argv: [...start, ...run] }));
}

/** pytest takes `[` and `::` in a path for a test's id, so such a file is run through the nearest plain folder. */
function withoutBrackets(path: string): string {
  while (/\[|::/.test(path)) path = folderOf(path);
  return path || ".";
}
