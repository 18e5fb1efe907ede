import type { Arguments } from "./parse_arguments.ts";
import type { Terminal } from "./terminal.ts";

/** 0 is an answer, 1 a refusal such as a `review` verdict, and 2 bad input or a failure. */
export type ExitCode = 0 | 1 | 2;

/** One subcommand. Its parsing and its help both come from this description. */
export interface CliCommand {
  /** Follows the summary in the command's help. */
  readonly description?: string;
  readonly positionals?: readonly Positional[];
  /** By long name, without the leading dashes. */
  readonly options: Readonly<Record<string, Option>>;
  /** Each is what it does, and what follows `impactweave`. */
  readonly examples: readonly (readonly [purpose: string, line: string])[];
  /** A mistake of the user's is thrown as a `UserError`. */
  run(args: Arguments, terminal: Terminal): Promise<ExitCode>;
  /** What standard output gets when parsing or `run` throws, if not the usual failure of `--json`. */
  failureOutput?(error: unknown, argv: readonly string[]): string | undefined;
}

export interface Positional {
  readonly name: string;
  readonly description: string;
  readonly optional?: boolean;
  /** It takes all the values that the others leave. A command has at most one such. */
  readonly list?: boolean;
}

export interface Option {
  /** A `list` takes several values after one flag, and may be repeated. */
  readonly type: "boolean" | "string" | "integer" | "number" | "list";
  readonly description: string;
  /** What help calls its value: `REF`. */
  readonly value?: string;
  readonly short?: string;
  /** Other long names. */
  readonly aliases?: readonly string[];
  /** Long names that set a boolean to false: `no-auto-update`. */
  readonly negations?: readonly string[];
  readonly choices?: readonly string[];
  readonly minimum?: number;
}

export interface CommandEntry {
  readonly name: string;
  readonly aliases?: readonly string[];
  /** One line, without a full stop. */
  readonly summary: string;
  load(): Promise<CliCommand>;
}

/** A section of the help. A command is looked for group by group, so later groups may be costly to list. */
export interface CommandGroup {
  readonly title: string;
  entries(): readonly CommandEntry[] | Promise<readonly CommandEntry[]>;
}
