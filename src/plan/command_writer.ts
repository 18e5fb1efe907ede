import { pathArgument, splitArguments } from "../languages/split_arguments.ts";
import { FILE_PLACEHOLDER, FILES_PLACEHOLDER, standsForFiles } from "../manifest/manifest.ts";
import { append } from "../model/collections.ts";
import { joinPaths, relativePath } from "../model/paths.ts";
import type { PlannedCommand } from "../model/plan.ts";
import type { Command, Runner } from "../model/runner.ts";
import type { Analysis } from "./plan_input.ts";
import { runsWhole, type Selection } from "./select_targets.ts";
import type { SuiteTargets, Target } from "./targets.ts";

/** Writes the commands for a selection, or for a portion of one. */
export class CommandWriter {
  readonly #selection: Selection;
  readonly #analysis: Analysis | undefined;
  readonly #runnersOf = new Map<string, Runner[]>();
  readonly #suiteOf = new Map<string, SuiteTargets>();

  constructor(selection: Selection, analysis: Analysis | undefined) {
    this.#selection = selection;
    this.#analysis = analysis;
    for (const runner of analysis?.impact.runners ?? []) {
      for (const file of runner.tests) append(this.#runnersOf, file, runner);
    }
    for (const suite of selection.targets.suites.toReversed()) {
      for (const id of suite.ids) this.#suiteOf.set(id, suite);
    }
  }

  /** The commands that run these selected targets, as nearly in this order as their runners allow. */
  forTargets(ids: readonly string[]): PlannedCommand[] {
    const { targets, fallbacks, selected } = this.#selection;
    const kept = new Set(ids);
    const commands: PlannedCommand[] = [];
    for (const id of ids) {
      const target = targets.byId.get(id)!;
      if (target.kind === "declared") commands.push(this.forOne(target));
    }
    // Suites with no ways of their own share their runners' commands, so a file in two of them runs once.
    const pooled = new Set(targets.unassigned.filter((file) => kept.has(file)));
    const whole = new Set(fallbacks.length > 0 ? pooled : []);
    for (const entry of targets.suites) {
      const { command, atomic, ok_exit_codes } = entry.suite;
      if (command || atomic || !isOnlyZero(ok_exit_codes)) commands.push(...this.forSuite(entry, ids));
      else {
        for (const file of this.idsOf(entry, ids)) {
          pooled.add(file);
          if (runsWhole(this.#selection, entry)) whole.add(file);
        }
      }
    }
    commands.push(...this.#byRunners(ids.filter((id) => pooled.has(id)), { whole }));

    const runsAll = fallbacks.length > 0 && ids.length === selected.length && targets.suites.length === 0;
    if (runsAll && targets.unassigned.length > 0) {
      // A runner in which we found no test may still find some.
      const idle = this.#analysis!.impact.runners.filter((runner) => runner.tests.length === 0);
      commands.push(...idle.flatMap((runner) => this.#analysis!.commandsFor(runner)));
    }
    return [...new Map(commands.map((command) => [JSON.stringify(command), command])).values()];
  }

  /** Those of these selected targets that run as part of the suite, in the same order. */
  idsOf(entry: SuiteTargets, ids: readonly string[]): string[] {
    const members = new Set(entry.ids);
    const isWhole = runsWhole(this.#selection, entry);
    return ids.filter((id) => members.has(id) && (isWhole || this.#selection.matched.grounds.has(id)));
  }

  forSuite(entry: SuiteTargets, ids: readonly string[]): PlannedCommand[] {
    const { command, atomic, ok_exit_codes } = entry.suite;
    const own = this.idsOf(entry, ids);
    if (own.length === 0) return [];
    const commands = command
      ? ownCommands(entry, entry.files.length > 0 ? own : [])
      : this.#byRunners(own, { whole: new Set(runsWhole(this.#selection, entry) ? own : []), atomic });
    return isOnlyZero(ok_exit_codes) ? commands : commands.map((command) => ({ ...command, ok_exit_codes }));
  }

  /** A command that runs one target, selected or not. */
  forOne(target: Target): Command {
    if (target.kind === "declared") return { cwd: target.declared.cwd || ".", argv: target.declared.command };
    const entry = this.#suiteOf.get(target.id);
    if (entry?.suite.command) return ownCommands(entry, target.kind === "suite" ? [] : [target.id])[0];
    const [runner] = this.#runnersOf.get(target.id) ?? [];
    return (runner && this.#analysis!.commandsFor(runner, [target.id])[0]) ?? { cwd: ".", argv: [] };
  }

  /** A runner all of whose files are in `whole` gets its unfiltered command, so that tests we did not find run too. */
  #byRunners(files: readonly string[], { whole, atomic }: { whole: ReadonlySet<string>; atomic?: boolean }): Command[] {
    const filesOf = new Map<Runner, string[]>();
    for (const file of files) for (const runner of this.#runnersOf.get(file) ?? []) append(filesOf, runner, file);

    return [...filesOf].flatMap(([runner, own]) => {
      const unfiltered = () => this.#analysis!.commandsFor(runner);
      const isAll = own.length === runner.tests.length;
      if (isAll && own.every((file) => whole.has(file))) return unfiltered();
      const commands = this.#analysis!.commandsFor(runner, own.toSorted());
      if (commands.length > 1 && isAll) return unfiltered();
      if (commands.length > 1 && atomic) return joined(commands, own) ?? unfiltered();
      return inOrder(commands, own);
    });
  }
}

function isOnlyZero(codes: readonly number[]): boolean {
  return codes.every((code) => code === 0);
}

function ownCommands({ suite, indivisible }: SuiteTargets, files: readonly string[]): Command[] {
  const template = suite.command!.find(standsForFiles) ?? FILES_PLACEHOLDER;
  const args = files.map((file) => {
    const path = pathArgument(relativePath(suite.cwd, file));
    return template === FILES_PLACEHOLDER ? path : template.split(FILE_PLACEHOLDER).join(path);
  });
  return (indivisible || args.length === 0 ? [args] : splitArguments(args)).map((run) => ({
    cwd: suite.cwd || ".",
    argv: suite.command!.flatMap((argument) => argument === template ? run : [argument]),
  }));
}

/** Puts the arguments that are plainly these files in their order, and likewise the commands. */
function inOrder(commands: readonly Command[], files: readonly string[]): Command[] {
  const ranks = new Map(files.map((file, rank) => [file, rank]));
  const ranked = commands.map(({ cwd, argv }) => {
    const rankOf = (argument: string) => ranks.get(joinPaths(cwd, argument));
    const named = argv.filter((argument) => rankOf(argument) !== undefined).sort((a, b) => rankOf(a)! - rankOf(b)!);
    const rank = named.length > 0 ? rankOf(named[0])! : files.length;
    let next = 0;
    return { rank, cwd, argv: argv.map((argument) => rankOf(argument) === undefined ? argument : named[next++]) };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ cwd, argv }) => ({ cwd, argv }));
}

/** One command in place of several that differ only in the files that end them, if that is what they are. */
function joined(commands: readonly Command[], files: readonly string[]): Command[] | undefined {
  const known = new Set(files);
  const startOf = ({ cwd, argv }: Command) =>
    argv.findLastIndex((argument) => !known.has(joinPaths(cwd, argument))) + 1;
  const heads = new Set(
    commands.map((command) => JSON.stringify([command.cwd, command.argv.slice(0, startOf(command))])),
  );
  if (heads.size > 1) return undefined;
  const [first, ...rest] = commands;
  return [{
    cwd: first.cwd,
    argv: [...first.argv, ...rest.flatMap((command) => command.argv.slice(startOf(command)))],
  }];
}
