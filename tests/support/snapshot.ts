import { strictEqual } from "node:assert";
import type { CliResult } from "./cli.ts";

/** Compares text with a saved file. With `UPDATE_SNAPSHOTS=1` it saves the text instead: read the diff afterwards. */
export function assertSnapshot(file: URL, text: string): void {
  if (Deno.env.get("UPDATE_SNAPSHOTS")) Deno.writeTextFileSync(file, text);
  strictEqual(text, Deno.readTextFileSync(file));
}

/** A command line, with both its streams and its exit code. */
export function transcript(line: string, { code, stdout, stderr }: CliResult): string {
  return `$ impactweave ${line}\n${stdout}${stderr === "" ? "" : `[stderr]\n${stderr}`}[exit ${code}]\n`;
}
