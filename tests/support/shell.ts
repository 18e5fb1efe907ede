import type { CliResult } from "./cli.ts";
import { runInProcess } from "./in_process.ts";

/** Pipes a script into `sh`, as `--format shell | sh` does. */
export async function pipeToShell(script: string, cwd: string): Promise<CliResult> {
  const shell = new Deno.Command("sh", { cwd, stdin: "piped", stdout: "piped", stderr: "piped" }).spawn();
  const [{ code, stdout, stderr }] = await Promise.all([
    shell.output(),
    new Blob([script]).stream().pipeTo(shell.stdin),
  ]);
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

/** The plan for a repository's uncommitted edits, as a script. */
export function planAsScript(root: string, options: readonly string[]): Promise<CliResult> {
  return runInProcess(["test-plan", "--repo", root, "--working-tree", "--format", "shell", ...options]);
}
