import { fileURLToPath } from "node:url";

export const PROJECT: string = fileURLToPath(new URL("../..", import.meta.url));

/** The entry points. `deno compile` must be told that the worker is one. */
export const MAIN = "mod.ts";
export const WORKER = "src/adapters/parser/parse_worker.ts";

/** Runs a program to its end, and gives both its outputs. */
export function run(program: string, args: readonly string[], options: Deno.CommandOptions = {}): string {
  const env = { NO_COLOR: "1", ...options.env };
  const { success, stdout, stderr } = new Deno.Command(program, { ...options, args: [...args], env }).outputSync();
  const output = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
  if (!success) throw new Error(`Cannot run ${program} ${args.join(" ")}:\n${output}`);
  return output;
}
