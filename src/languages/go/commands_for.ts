import { sortedUnique } from "../../model/collections.ts";
import { folderOf, relativePath } from "../../model/paths.ts";
import type { Command, Runner } from "../../model/runner.ts";
import type { TestSelection } from "../language.ts";
import { splitArguments } from "../split_arguments.ts";
import type { GoSettings } from "./find_runners.ts";

/** `-run` applies to every package of a command, so each package that is selected in part gets commands of its own. */
export function commandsFor(runner: Runner, selection?: TestSelection): Command[] {
  const { tags, platformFolders } = runner.settings as GoSettings;
  const command = (args: string[]): Command => ({
    cwd: runner.cwd || ".",
    argv: ["go", "test", ...tags.length > 0 ? ["-tags", tags.join(",")] : [], ...args],
  });
  if (!selection) return [command(["./..."])];

  const all = Map.groupBy(runner.tests, folderOf);
  const whole: string[] = [];
  const filtered: Command[] = [];
  for (const [folder, files] of Map.groupBy(selection.files, folderOf)) {
    const facts = files.map((file) => selection.factsOf(file));
    const names = sortedUnique(facts.flatMap(({ units }) => units.flatMap((unit) => unit.test ?? [])));
    // A pattern passes over a package that this platform does not build, where its name would be an error.
    const byPattern = platformFolders.includes(folder);
    const target = byPattern ? "./..." : `./${relativePath(runner.cwd, folder)}`.replace(/\/$/, "");
    // Under tags the package also holds the tests that need none, and those belong to another runner.
    const isWhole = files.length === all.get(folder)!.length && tags.length === 0 && !byPattern;
    if (isWhole || names.length === 0 || facts.some(({ broken }) => broken)) whole.push(target);
    else filtered.push(...splitArguments(names).map((run) => command([target, "-run", `^(${run.join("|")})$`])));
  }
  return [...splitArguments(sortedUnique(whole)).map(command), ...filtered];
}
