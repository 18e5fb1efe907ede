import { append, remember, sortedUnique } from "../../model/collections.ts";
import { nameOf, relativePath } from "../../model/paths.ts";
import type { Command, Runner } from "../../model/runner.ts";
import type { TestSelection } from "../language.ts";
import { pathArgument, splitArguments } from "../split_arguments.ts";
import type { CommandSettings } from "./runners/test_suite.ts";

const GLOB_CHARACTERS = /[*?[\]{}()!]/;
const ANY_STEM = "/";
const testsByStem = new WeakMap<Runner, ReturnType<typeof indexByStem>>();

export function commandsFor(runner: Runner, selection?: TestSelection): Command[] {
  const { tool, argv, everything, filtered = [], canExclude } = runner.settings as CommandSettings;
  const command = (...args: string[]): Command => ({ cwd: runner.cwd || ".", argv: [...argv, ...args] });
  const mode = tool === "node" ? ["--test"] : [];
  // Where Node's and Deno's suites have no such command, nothing but the list of their files names them.
  if (!selection && (everything || (tool !== "node" && tool !== "deno"))) {
    return [command(...mode, ...everything ?? [])];
  }
  const fromCwd = (path: string) => relativePath(runner.cwd, path);
  const files = (selection?.files ?? runner.tests).map(fromCwd);
  switch (tool) {
    case "playwright":
      // Its filters are regular expressions over the whole path, with either kind of slash.
      return splitArguments(
        files.map((file) => `(^|/)${file.replace(/^(?:\.\.\/)+/, "").replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}$`),
      )
        .map((run) => command(...run));
    case "vitest":
      return splitArguments(files).map((run) =>
        command(...run.map(pathArgument), ...canExclude ? exclusions(run, runner) : [])
      );
    case "node": {
      // Newer versions take each path for a glob and older ones do not, so such a file is run by itself.
      const [odd, plain] = [true, false].map((is) =>
        files.filter((file) => GLOB_CHARACTERS.test(file) === is).map(pathArgument)
      );
      return [...splitArguments(plain).map((run) => command(...mode, ...run)), ...odd.map((file) => command(file))];
    }
    default:
      return splitArguments(files.map(pathArgument).filter((file) => !filtered.includes(file)))
        .concat(files.every((file) => filtered.includes(pathArgument(file))) ? [[]] : [])
        .map((run) => command(...filtered, ...run));
  }
}

/** Vitest runs every file whose path holds a filter, in any case. This leaves the unwanted ones out again. */
function exclusions(wanted: readonly string[], runner: Runner): string[] {
  const candidates = remember(testsByStem, runner, () => indexByStem(runner));
  const matched = wanted.flatMap((file) => {
    // After a slash, the filter's last segment must start one of the other path's.
    const filter = file.toLowerCase();
    const stem = filter.includes("/") && nameOf(filter).includes(".") ? stemOf(nameOf(filter)) : ANY_STEM;
    return (candidates.get(stem) ?? []).filter(([lower]) => lower.includes(filter)).map(([, other]) => other);
  });
  const isWanted = new Set(wanted);
  const unwanted = sortedUnique(matched).filter((file) => !isWanted.has(file) && !GLOB_CHARACTERS.test(file))
    .map((file) => `--exclude=${file}`);
  // Past what the line has room for, running a few more files is the lesser evil.
  return unwanted.join(" ").length <= 800 ? unwanted : [];
}

/** A plan asks for the command of each test file, so looking through all the others each time would be quadratic. */
function indexByStem(runner: Runner): Map<string, [lower: string, file: string][]> {
  const index = new Map<string, [string, string][]>();
  for (const file of runner.tests.map((path) => relativePath(runner.cwd, path))) {
    const lower = file.toLowerCase();
    const stems = lower.split("/").filter((segment) => segment.includes(".")).map(stemOf);
    for (const stem of new Set([ANY_STEM, ...stems])) append(index, stem, [lower, file]);
  }
  return index;
}

function stemOf(segment: string): string {
  return segment.slice(0, segment.indexOf("."));
}
