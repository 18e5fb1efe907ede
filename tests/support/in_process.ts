import { runCli } from "../../src/cli/run_cli.ts";
import type { Stream, Terminal } from "../../src/cli/terminal.ts";
import { COLOURED, PLAIN } from "../../src/reports/paint.ts";
import type { CliResult } from "./cli.ts";

export interface FakeTerminalOptions {
  stdin?: string;
  isTerminal?: boolean;
  /** Stands for a reader that has gone away. */
  closed?: AbortSignal;
  /** Called after each write to either stream, with all that was written so far. */
  onWrite?: (written: Omit<CliResult, "code">) => void;
}

/** A terminal that keeps what is written to it. */
export function fakeTerminal(options: FakeTerminalOptions = {}): Terminal & { written: Omit<CliResult, "code"> } {
  const { stdin = "", isTerminal = false, closed = new AbortController().signal } = options;
  const written = { stdout: "", stderr: "" };
  const stream = (name: keyof typeof written): Stream => ({
    isTerminal,
    paint: isTerminal ? COLOURED : PLAIN,
    write(text) {
      written[name] += text;
      options.onWrite?.(written);
      return Promise.resolve();
    },
  });
  const readStdin = () => Promise.resolve(stdin);
  return { stdout: stream("stdout"), stderr: stream("stderr"), columns: 100, closed, readStdin, written };
}

/** Runs a command line in this process, which is far cheaper than `runCli`. Name the repository with `--repo`. */
export async function runInProcess(argv: string[], options?: FakeTerminalOptions): Promise<CliResult> {
  const terminal = fakeTerminal(options);
  return { code: await runCli(argv, terminal), ...terminal.written };
}
