import { sortedUnique } from "../../model/collections.ts";
import type { Command, Runner } from "../../model/runner.ts";
import type { TestSelection } from "../language.ts";
import { qualify } from "../managed/declaration.ts";
import { runnableTypes } from "../managed/test_types.ts";
import { pathArgument, splitArguments } from "../split_arguments.ts";

export interface DotnetSettings {
  /** The project file's name. */
  readonly project: string;
  /** VSTest, or Microsoft.Testing.Platform, on which xUnit has filters of its own. */
  readonly host: "vstest" | "platform" | "xunit platform";
  /** Its framework may be NUnit. */
  readonly hasFixtureArguments: boolean;
}

export function commandsFor(runner: Runner, selection?: TestSelection): Command[] {
  const { project, host, hasFixtureArguments } = runner.settings as DotnetSettings;
  const command = (args: readonly string[]): Command => ({
    cwd: runner.cwd || ".",
    argv: ["dotnet", "test", ...host === "vstest" ? [] : ["--project"], pathArgument(project), ...args],
  });
  const types = selection?.files.map((path) => runnableTypes(selection.factsOf(path)));
  // A filter that matches nothing passes, so a file whose classes are not known runs with the whole project.
  if (!types || types.some((list) => list.length === 0)) return [command([])];

  const filters = sortedUnique(
    types.flat().flatMap(({ namespace, name, hasNestedTests }) => {
      const fullName = qualify(namespace, name);
      if (host === "xunit platform") return hasNestedTests ? [fullName, `${fullName}+*`] : [fullName];
      // NUnit puts a fixture's arguments between its name and the dot, so there the name is only a prefix.
      const endings = hasFixtureArguments ? [""] : hasNestedTests ? [".", "+"] : ["."];
      return endings.map((ending) => `FullyQualifiedName~${fullName}${ending}`);
    }),
  );
  return splitArguments(filters).map((run) =>
    command(host === "xunit platform" ? ["--filter-class", ...run] : ["--filter", run.join("|")])
  );
}
