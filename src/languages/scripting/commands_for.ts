import { relativePath } from "../../model/paths.ts";
import type { Command, Runner } from "../../model/runner.ts";
import type { TestSelection } from "../language.ts";
import { pathArgument, splitArguments } from "../split_arguments.ts";

/** The settings of a runner that takes test files as arguments. */
export interface FileRunnerSettings {
  /** What comes before the files. */
  readonly argv: readonly string[];
  /** The command that runs every test. Without one, every file is named. */
  readonly all?: readonly string[];
  /** It ignores, or refuses, all files but the first. */
  readonly oneAtATime?: boolean;
}

export function commandsFor(runner: Runner, selection?: TestSelection): Command[] {
  const { argv, all, oneAtATime } = runner.settings as FileRunnerSettings;
  const cwd = runner.cwd || ".";
  if (!selection && all) return [{ cwd, argv: all }];
  const files = (selection?.files ?? runner.tests).map((path) => pathArgument(relativePath(runner.cwd, path)));
  const runs = oneAtATime ? files.map((file) => [file]) : splitArguments(files);
  return runs.map((run) => ({ cwd, argv: [...argv, ...run] }));
}
