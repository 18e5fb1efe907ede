import { fileURLToPath } from "node:url";
import { isolatedEnvironment } from "./repo.ts";

const inProject = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export interface CliOptions {
  cwd: string;
  stdin?: string;
  env?: Record<string, string>;
  /** Beyond the product's own, such as `--allow-net=127.0.0.1` for `serve`. */
  denoFlags?: string[];
  /** Where the store may be, from `cwd`. Default `.impactweave`. */
  store?: string;
  /** A command that starts Deno, given as its further arguments: to set a limit or drop a privilege. */
  wrapper?: string[];
}

export interface CliResult {
  code: number;
  stdout: string;
  stderr: string;
}

/**
 * Starts the CLI with the product's three permissions, and read on `src/` for its workers. All three streams are pipes.
 * The child inherits `DENO_COVERAGE_DIR`, through which it adds to the test run's coverage.
 */
export function spawnCli(args: string[], options: CliOptions): Deno.ChildProcess {
  const [program, ...leading] = [...options.wrapper ?? [], Deno.execPath()];
  return new Deno.Command(program, {
    args: [...leading, ...cliArguments(args, options)],
    cwd: options.cwd,
    clearEnv: true,
    env: { ...isolatedEnvironment(), NO_COLOR: "1", ...options.env },
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
}

/** What `spawnCli` gives Deno, for clients that start the process themselves. */
export function cliArguments(args: string[], options: Omit<CliOptions, "cwd"> = {}): string[] {
  const store = options.store ?? ".impactweave";
  return [
    "run",
    "--quiet",
    "--no-prompt",
    `--config=${inProject("deno.json")}`,
    "--allow-run=git",
    `--allow-read=${store},${inProject("src")}`,
    `--allow-write=${store}`,
    ...options.denoFlags ?? [],
    inProject("mod.ts"),
    ...args,
  ];
}

/** Runs the CLI to its end: `await runCli(["test-plan"], { cwd: repo.root })`. */
export async function runCli(args: string[], options: CliOptions): Promise<CliResult> {
  const child = spawnCli(args, options);
  // The program may exit without reading its input.
  const written = new Blob([options.stdin ?? ""]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), written]);
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}
