import { UserError } from "../model/user_error.ts";
import { terminalText } from "../reports/escape.ts";
import type { Terminal } from "./terminal.ts";

export function warn({ stderr }: Terminal, message: string): Promise<void> {
  return stderr.write(`${stderr.paint("yellow", "warning:")} ${terminalText(message)}\n`);
}

/** Says what went wrong on standard error. Only a bug of ours gets a stack trace. */
export function reportFailure({ stderr }: Terminal, error: unknown): Promise<void> {
  const { message, hint, trace } = explain(error);
  const [first, ...rest] = message.split("\n").map(terminalText);
  const lines = [
    `${stderr.paint("red", "error:")} ${first}`,
    // The indent keeps a line break in a file name from starting a line that a CI runner takes for a command.
    ...[...rest, ...trace.map(terminalText)].map((line) => `  | ${line}`),
    ...hint ? [`${stderr.paint("cyan", "hint:")} ${terminalText(hint)}`] : [],
  ];
  return stderr.write(`${lines.join("\n")}\n`);
}

function explain(error: unknown): { message: string; hint?: string; trace: string[] } {
  if (error instanceof UserError) return { message: error.message, hint: error.hint, trace: [] };
  if (error instanceof Deno.errors.NotCapable) {
    return {
      message: `A permission is missing: ${error.message}`,
      hint: "Run with --allow-run=git --allow-read=.impactweave --allow-write=.impactweave",
      trace: [],
    };
  }
  const stack = error instanceof Error ? error.stack ?? "" : "";
  return {
    message: `Unexpected failure: ${error instanceof Error ? error.message : error}`,
    hint: "This is a bug in ImpactWeave. Please report it with the lines above",
    trace: stack.split("\n").map((line) => line.trim()).filter((line) => line.startsWith("at ")),
  };
}
