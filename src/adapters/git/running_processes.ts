/** The exit code that a shell reports for each signal. */
const EXIT_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;
/** A git that is working ends by itself once its pipes close. One that has run this long may be stuck. */
const SLOW_MS = 500;

const running = new Set<Deno.ChildProcess>();
let ownsSignals = false;

addEventListener("unload", () => running.forEach(kill));

/**
 * For a program with no signal handlers of its own: a signal that ends it also ends a git that is stuck. At other times
 * there is no handler, since one could not interrupt synchronous work.
 */
export function endGitOnSignals(): void {
  ownsSignals = Deno.build.os !== "windows";
}

/** Sees to it that the child does not outlive the program. */
export async function supervise(child: Deno.ChildProcess): Promise<Deno.CommandStatus> {
  using cleanup = new DisposableStack();
  running.add(child);
  cleanup.defer(() => running.delete(child));
  const listen = () => {
    for (const [signal, code] of Object.entries(EXIT_CODES) as [Deno.Signal, number][]) {
      const exit = () => Deno.exit(code);
      Deno.addSignalListener(signal, exit);
      cleanup.defer(() => Deno.removeSignalListener(signal, exit));
    }
  };
  if (ownsSignals) cleanup.adopt(setTimeout(listen, SLOW_MS), clearTimeout);
  return await child.status;
}

export function kill(child: Deno.ChildProcess): void {
  try {
    if (running.has(child)) child.kill("SIGKILL");
  } catch {
    // It has just ended by itself.
  }
}
