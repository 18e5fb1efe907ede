import { COLOURED, type Paint, PLAIN } from "../reports/paint.ts";

/** One of the two output streams. */
export interface Stream {
  write(text: string): Promise<void>;
  readonly isTerminal: boolean;
  /** It colours only on a terminal, and not under `NO_COLOR`. */
  readonly paint: Paint;
}

/** The process around a command, so that tests can run one without starting another. */
export interface Terminal {
  readonly stdout: Stream;
  readonly stderr: Stream;
  /** The width of the screen, or 100 without one. */
  readonly columns: number;
  /** Aborted once nobody reads standard output, as after `| head`. Later writes are dropped. */
  readonly closed: AbortSignal;
  /** All of standard input, or if that is over `limit` characters, enough of it to show so. */
  readStdin(limit?: number): Promise<string>;
}

export function processTerminal(): Terminal {
  const closing = new AbortController();
  return {
    stdout: streamOf(Deno.stdout, () => closing.abort()),
    stderr: streamOf(Deno.stderr, () => {}),
    get columns() {
      return (Deno.stdout.isTerminal() || Deno.stderr.isTerminal()) && Deno.consoleSize().columns || 100;
    },
    closed: closing.signal,
    async readStdin(limit = Infinity) {
      let text = "";
      for await (const piece of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
        text += piece;
        if (text.length > limit) break;
      }
      return text;
    },
  };
}

function streamOf(output: typeof Deno.stdout, onClosed: () => void): Stream {
  const isTerminal = output.isTerminal();
  return {
    isTerminal,
    paint: isTerminal && !Deno.noColor ? COLOURED : PLAIN,
    // It writes before it yields: a progress bar must move while synchronous work holds the thread.
    async write(text) {
      let bytes = new TextEncoder().encode(text);
      while (bytes.length > 0) {
        try {
          bytes = bytes.subarray(output.writeSync(bytes));
        } catch (error) {
          if (error instanceof Deno.errors.BrokenPipe) return onClosed();
          if (!(error instanceof Deno.errors.WouldBlock)) throw error;
          await new Promise((resolve) => setTimeout(resolve, 1));
        }
      }
    },
  };
}
