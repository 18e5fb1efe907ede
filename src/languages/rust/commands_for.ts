import { sortedUnique } from "../../model/collections.ts";
import type { Command, Runner } from "../../model/runner.ts";
import type { TestSelection } from "../language.ts";
import { splitArguments } from "../split_arguments.ts";
import type { Batch } from "./find_runners.ts";
import { TEST_CASES } from "./labels.ts";
import { RESERVED } from "./standard_names.ts";

/** One command for each target, because `--doc` mixes with no other and a filter applies to all that are named. */
export function commandsFor(runner: Runner, selection?: TestSelection): Command[] {
  const batches = runner.settings as readonly Batch[];
  const command = (args: readonly string[]): Command => ({ cwd: runner.cwd || ".", argv: ["cargo", "test", ...args] });
  if (!selection) {
    return [["--workspace"], ...batches.filter(({ isExtra }) => isExtra).map(({ args }) => args)].map(command);
  }

  const selected = new Set(selection.files);
  return batches.flatMap(({ args, files }) => {
    const chosen = files.filter(({ file }) => selected.has(file));
    if (chosen.length === 0) return [];
    const names: string[] = [];
    const filters = chosen.flatMap(({ filters }) => filters);
    for (const { file, prefix } of chosen) {
      if (prefix === undefined) continue;
      const { units, broken } = selection.factsOf(file);
      if (broken) filters.push(prefix);
      for (const { test, label } of units) if (test) (label === TEST_CASES ? filters : names).push(prefix + test);
    }
    // Features only add tests, so a batch that has some is not all of its target.
    const isWhole = chosen.length === files.length && !args.includes("--features");
    if (isWhole || filters.includes("")) return [command(args)];
    const unmatched = names.filter((name) => !filters.some((filter) => name.includes(filter)));
    return [
      ...splitArguments(sortedUnique(unmatched.flatMap(spellings))).map((run) =>
        command([...args, "--", "--exact", ...run])
      ),
      ...splitArguments(sortedUnique(filters.flatMap(spellings))).map((run) => command([...args, "--", ...run])),
    ];
  });
}

/** The harness writes `r#` before a word that is a keyword in the crate's edition. */
function spellings(name: string): string[] {
  if (name.endsWith(".rs")) return [name];
  return [name, name.replace(/[\p{L}\p{N}_]+/gu, (word) => RESERVED.has(word) ? `r#${word}` : word)];
}
