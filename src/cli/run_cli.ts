import { failureOf } from "../app/tools/failure_of.ts";
import { likelyChoice } from "../model/nearest.ts";
import { VERSION } from "../model/product.ts";
import { UserError } from "../model/user_error.ts";
import { jsonText } from "../reports/escape.ts";
import { FAILED_SCRIPT } from "../reports/failed_script.ts";
import type { CliCommand, CommandEntry, ExitCode } from "./command.ts";
import { COMMAND_GROUPS } from "./commands.ts";
import { reportFailure } from "./messages.ts";
import { parseArguments } from "./parse_arguments.ts";
import { processTerminal, type Terminal } from "./terminal.ts";

/** Options that may also stand before the command's name, with the number of values that each takes. */
const LEADING_OPTIONS = new Map([
  ["--json", 0],
  ...["repo", "project-dir", "storage-dir", "limit", "offset", "now", "shards", "plugin"]
    .map((name) => [`--${name}`, 1] as const),
]);

/** Runs one command line. Every error ends here, as one message and exit code 2. */
export async function runCli(
  commandLine: readonly string[],
  terminal: Terminal = processTerminal(),
): Promise<ExitCode> {
  const { stdout } = terminal;
  const [name, ...argv] = commandFirst(commandLine);
  let command: CliCommand | undefined;
  try {
    if (name === "--version" || name === "-V") {
      await stdout.write(`impactweave ${VERSION}\n`);
      return 0;
    }
    if (name === undefined || name === "help" || isHelpFlag(name)) {
      await stdout.write(await helpText(argv.find((word) => !word.startsWith("-")), terminal));
      return 0;
    }
    if (argv.slice(0, argv.includes("--") ? argv.indexOf("--") : undefined).some(isHelpFlag)) {
      await stdout.write(await helpText(name, terminal));
      return 0;
    }
    const entry = await findCommand(name);
    command = await entry.load();
    return await command.run(parseArguments(entry.name, command, argv), terminal);
  } catch (error) {
    // A shell that is fed nothing succeeds, so even a mistyped command must give it a script that fails.
    const output = asksForShell(commandLine) ? FAILED_SCRIPT : (command?.failureOutput ?? jsonFailure)(error, argv);
    if (output) await stdout.write(output);
    await reportFailure(terminal, error);
    return 2;
  }
}

function jsonFailure(error: unknown, argv: readonly string[]): string | undefined {
  return argv.includes("--json") ? jsonText(failureOf(error)) : undefined;
}

function commandFirst(words: readonly string[]): readonly string[] {
  let at = 0;
  while (at < words.length && LEADING_OPTIONS.has(words[at].split("=")[0])) {
    at += 1 + (words[at].includes("=") ? 0 : LEADING_OPTIONS.get(words[at])!);
  }
  return at < words.length ? [words[at], ...words.slice(0, at), ...words.slice(at + 1)] : words;
}

function isHelpFlag(word: string): boolean {
  return word === "--help" || word === "-h";
}

function asksForShell(words: readonly string[]): boolean {
  return /\0(--format[\0=]|-f\0?)shell\0/.test(`\0${words.join("\0")}\0`);
}

async function helpText(name: string | undefined, { stdout }: Terminal): Promise<string> {
  const { commandHelp, programHelp } = await import("./help.ts");
  if (name === undefined) return programHelp(COMMAND_GROUPS, stdout.paint);
  const entry = await findCommand(name);
  return commandHelp(entry, await entry.load(), stdout.paint);
}

async function findCommand(name: string): Promise<CommandEntry> {
  const known: string[] = [];
  for (const group of COMMAND_GROUPS) {
    for (const entry of await group.entries()) {
      const names = [entry.name, ...entry.aliases ?? []];
      if (names.includes(name)) return entry;
      known.push(...names);
    }
  }
  const isOption = name.startsWith("-");
  const likely = likelyChoice(name, isOption ? ["--help", "--version"] : [...known, "help"]);
  const problem = isOption ? "Expected a command before" : "Unknown command";
  throw new UserError(`${problem} ${JSON.stringify(name)}`, {
    hint: likely === undefined ? "Run `impactweave --help` for the commands" : `Did you mean \`${likely}\`?`,
  });
}
