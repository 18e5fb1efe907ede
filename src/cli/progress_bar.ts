import type { Progress } from "../app/ports.ts";
import { groupDigits } from "../model/wording.ts";
import type { Terminal } from "./terminal.ts";

const LABELS: Readonly<Record<Parameters<Progress>[0], string>> = {
  scan: "Scanning",
  parse: "Parsing",
  history: "Reading history",
  edges: "Linking",
  cleanup: "Tidying",
  replay: "Replaying",
};

/** Work that is over sooner shows no bar. */
const QUIET_MILLISECONDS = 300;
const FRAME_MILLISECONDS = 80;
const ERASE_LINE = "\r\x1b[K";

/** Runs `work` with a bar on standard error if that is a terminal, and leaves no trace of the bar. */
export async function withProgressBar<T>(
  { stderr, columns }: Terminal,
  work: (progress: Progress) => Promise<T>,
  clock: () => number = () => performance.now(),
): Promise<T> {
  let nextFrame = clock() + QUIET_MILLISECONDS;
  let drawn = false;
  const progress: Progress = (phase, done, total) => {
    if (!stderr.isTerminal || clock() < nextFrame) return;
    nextFrame = clock() + FRAME_MILLISECONDS;
    drawn = true;
    const width = Math.max(0, Math.min(30, columns - 36));
    const filled = Math.round(width * Math.min(1, done / Math.max(1, total)));
    const bar = stderr.paint("cyan", "━".repeat(filled)) + stderr.paint("dim", "─".repeat(width - filled));
    void stderr.write(`${ERASE_LINE}${LABELS[phase]} ${bar} ${groupDigits(done)}/${groupDigits(total)}`);
  };
  try {
    return await work(progress);
  } finally {
    if (drawn) await stderr.write(ERASE_LINE);
  }
}
