import type { Facts } from "../../model/facts.ts";
import type { Command, Runner } from "../../model/runner.ts";
import type { TestSelection } from "../language.ts";
import { splitArguments } from "../split_arguments.ts";
import { DECLARES } from "./labels.ts";
import type { SwiftSettings } from "./open_project.ts";

/** `--filter` is a regular expression over `Module.Type/test`. A type is selected whole, with the tests that it inherits. */
export function commandsFor(runner: Runner, selection?: TestSelection): Command[] {
  const command = (filters: string[]): Command => ({
    cwd: runner.cwd || ".",
    argv: ["swift", "test", ...filters.flatMap((filter) => ["--filter", filter])],
  });
  if (!selection) return [command([])];
  const selected = new Set(selection.files);
  const filters = Object.entries((runner.settings as SwiftSettings).modules).flatMap(([module, all]) => {
    const files = all.filter((path) => selected.has(path));
    const names = files.length === all.length ? [undefined] : files.flatMap((path) => namesIn(selection.factsOf(path)));
    return names.includes(undefined) ? `^${module}\\.` : [...new Set(names)].map((name) => `^${module}\\.${name}`);
  });
  // Each filter is preceded by its option, which takes room too.
  return splitArguments(filters.map((filter) => `--filter ${filter}`)).map((run) =>
    command(run.map((each) => each.slice("--filter ".length)))
  );
}

/** How the ids of a file's tests start. `undefined` stands for tests that only the whole module is sure to include. */
function namesIn({ units, declares = [], broken }: Facts): (string | undefined)[] {
  const subclasses = declares.filter((label) => label.startsWith(DECLARES.subclass)).map((label) =>
    `${label.split(":")[1]}/`
  );
  const starts = units.flatMap(({ test }) => test === undefined ? [] : /^[^/(]*[/(]/.exec(test)![0]);
  // A filter that matches nothing only warns, so a name whose spelling in an id is in doubt is not relied on.
  const names = [...starts, ...subclasses].map((start) =>
    /^[\p{L}\p{N}_]+.$/u.test(start) ? start.replace("(", "\\(") : undefined
  );
  return broken || names.length === 0 ? [undefined] : names;
}
