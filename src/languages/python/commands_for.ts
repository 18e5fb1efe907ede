import { folderOf, foldersAbove, nameOf, relativePath } from "../../model/paths.ts";
import type { Command, Runner } from "../../model/runner.ts";
import type { TestSelection } from "../language.ts";
import { pathArgument, splitArguments } from "../split_arguments.ts";
import type { PythonRunner } from "./project/find_runners.ts";

export function commandsFor(runner: Runner, selection?: TestSelection): Command[] {
  const { name, cwd, settings: { launcher, starts } } = runner as PythonRunner;
  // Through `python -m`, the project's folder is importable, as many suites expect.
  const start = [...launcher, "python", ...name === "manage.py test" ? ["manage.py", "test"] : ["-m", name]];
  const discover = (root: string, ...options: string[]): Command => (
    { cwd, argv: [...start, "discover", ...root === "" ? [] : ["-s", pathArgument(root)], ...options] }
  );
  if (!selection && name === "unittest") return starts.map((root) => discover(root));
  if (!selection) return [{ cwd, argv: [...start, ...starts.filter((folder) => folder !== "").map(pathArgument)] }];
  const all = selection.files.map((path) => relativePath(cwd === "." ? "" : cwd, path));
  // Only discovery puts a plain folder on the import path, and it takes one pattern.
  const rootOf = (path: string): string =>
    (name === "unittest" && foldersAbove(path).find((folder) => starts.includes(folder))) || "";
  const patterns = new Map(
    all.flatMap((path) =>
      rootOf(path) === ""
        ? []
        : [[`${rootOf(path)}/${nameOf(path)}`, discover(rootOf(path), "-p", literalPattern(path))]]
    ),
  );
  const paths = all.filter((path) => rootOf(path) === "");
  const args = name === "manage.py test"
    ? paths.map((path) => path.slice(0, -3).replaceAll("/", "."))
    : paths.map(withoutBrackets);
  const runs = paths.length === 0 ? [] : splitArguments([...new Set(args)].map(pathArgument));
  return [...runs.map((run) => ({ cwd, argv: [...start, ...run] })), ...patterns.values()];
}

function literalPattern(path: string): string {
  return nameOf(path).replace(/[[*?]/g, "[$&]");
}

/** pytest takes `[` and `::` in a path for a test's id, so such a file is run through the nearest plain folder. */
function withoutBrackets(path: string): string {
  while (/\[|::/.test(path)) path = folderOf(path);
  return path || ".";
}
