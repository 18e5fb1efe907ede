import { remember } from "../../model/collections.ts";
import { sortedUnique } from "../../model/collections.ts";
import { folderOf, relativePath } from "../../model/paths.ts";
import type { Command, Runner } from "../../model/runner.ts";
import type { TestSelection } from "../language.ts";
import { splitArguments } from "../split_arguments.ts";
import type { GoSettings } from "./find_runners.ts";

const testsByFolder = new WeakMap<Runner, Map<string, string[]>>();

/** `-run` applies to every package of a command, so each package that is selected in part gets commands of its own. */
export function commandsFor(runner: Runner, selection?: TestSelection): Command[] {
  const { tags, platformFolders } = runner.settings as GoSettings;
  const command = (args: string[]): Command => ({
    cwd: runner.cwd || ".",
    argv: ["go", "test", ...tags.length > 0 ? ["-tags", tags.join(",")] : [], ...args],
  });
  // A pattern passes over a package that this platform does not build, where its name would be an error.
  const targetOf = (folder: string) =>
    platformFolders.includes(folder) ? "./..." : `./${relativePath(runner.cwd, folder)}`.replace(/\/$/, "");
  const together = (folders: Iterable<string>) => splitArguments(sortedUnique([...folders].map(targetOf))).map(command);
  const all = remember(testsByFolder, runner, () => Map.groupBy(runner.tests, folderOf));
  if (!selection) return tags.length > 0 ? together(all.keys()) : [command(["./..."])];

  const whole: string[] = [];
  const filtered: Command[] = [];
  for (const [folder, files] of Map.groupBy(selection.files, folderOf)) {
    const facts = files.map((file) => selection.factsOf(file));
    const names = sortedUnique(facts.flatMap(({ units }) => units.flatMap((unit) => unit.test ?? [])));
    const target = targetOf(folder);
    // Under tags the package also holds the tests that need none, and those belong to another runner.
    const isWhole = files.length === all.get(folder)!.length && tags.length === 0 && target !== "./...";
    if (isWhole || names.length === 0 || facts.some(({ broken }) => broken)) whole.push(folder);
    else filtered.push(...splitArguments(names).map((run) => command([target, "-run", `^(${run.join("|")})$`])));
  }
  return [...together(whole), ...filtered];
}
