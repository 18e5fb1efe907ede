import type { Progress } from "../ports.ts";
import type { Checkout } from "./checkout.ts";

/** One entry of the table. It is plain data but for `load`, so that listing tools loads none of them. */
export interface Tool {
  readonly name: string;
  /** One line for people. */
  readonly summary: string;
  /** What an agent needs beyond the summary: when to call it, and what to make of the answer. */
  readonly guidance: string;
  /** Positional ones in their order. `limit`, `offset` and `now` are added to every tool. */
  readonly parameters: Readonly<Record<string, Parameter>>;
  /** What it does to users' data. Filling the cache counts as `reads`; `sets` is harmless to repeat. */
  readonly effect: "reads" | "sets" | "adds" | "removes";
  /** It uses neither the graph nor history, so a server answers it without waiting for the calls that do. */
  readonly immediate?: true;
  /** Lists in its result that paging leaves whole. */
  readonly uncut?: readonly string[];
  /** What follows its subcommand in the example of its help. */
  readonly example?: string;
  /** Other names of its subcommand. */
  readonly aliases?: readonly string[];
  /** Its subcommand is written by hand, for formats or options that only a terminal has. */
  readonly ownCommand?: true;
  /** Whether a result says no, which is exit code 1. */
  refuses?(result: Readonly<Record<string, unknown>>): boolean;
  load(): Promise<Handler<never>>;
}

export interface Parameter {
  /** A `list` holds strings. */
  readonly type: "string" | "boolean" | "integer" | "number" | "list";
  readonly description: string;
  readonly required?: true;
  readonly default?: string | boolean | number;
  readonly choices?: readonly string[];
  readonly minimum?: number;
  readonly maximum?: number;
  /** It names something in the repository, and the handler gets it relative to the root. Only a folder may be "". */
  readonly path?: "file" | "folder";
  /** On the command line it has no flag. */
  readonly positional?: true;
  /** A second flag, beside its name with dashes. */
  readonly flag?: string;
  /** A flag that makes it false, beside the `--no-` form of a true default. */
  readonly negation?: string;
}

/** Gets validated arguments, with defaults filled in, and gives plain JSON. Bad input is a `UserError`. */
export type Handler<Arguments> = (args: Arguments, context: ToolContext) => unknown;

/** One call's surroundings. */
export interface ToolContext {
  readonly checkout: Checkout;
  /** Where ages count from, in milliseconds since 1970: the `now` argument, else the clock. */
  readonly now: number;
  readonly caller: Caller;
  /** No row of a list past this many is shown. */
  readonly rowsWanted: number;
  readonly progress: Progress;
  /** Tells the user of something that does not stop the answer. */
  warn(message: string): void;
  /** Tells someone at a terminal now, and not with the answer. */
  announce(message: string): void;
}

export type Caller = "cli" | "mcp" | "http";

/** A result that stands for a failure. */
export interface Failure {
  readonly status: "error" | "git_error" | "not_found" | "no_data";
  readonly message: string;
  readonly hint?: string;
}

export function isFailure(result: unknown): result is Failure {
  const status = (result as Partial<Failure> | null)?.status;
  return status === "error" || status === "git_error" || status === "not_found" || status === "no_data";
}
