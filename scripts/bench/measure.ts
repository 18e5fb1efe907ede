import { fileURLToPath } from "node:url";

export interface Sample {
  readonly ms: number;
  /** The largest resident size of the process or of any of its children, where GNU time is installed. */
  readonly megabytes?: number;
}

/** One row of a table. */
export interface Contestant {
  readonly name: string;
  readonly argv: readonly string[];
  /** Untimed, before each run. */
  readonly prepare?: () => void | Promise<void>;
  /** Fewer than the rest, for a slow one. */
  readonly maxRuns?: number;
}

const GNU_TIME = "/usr/bin/time";
const hasGnuTime = succeeds([GNU_TIME, "--format=%M", "true"]);

function inProject(path: string): string {
  return fileURLToPath(new URL(`../../${path}`, import.meta.url));
}

/** A Deno program with the product's permissions. */
export function denoProgram(path: string, ...args: string[]): string[] {
  const permissions = [
    "--allow-run=git",
    `--allow-read=.impactweave,${inProject("src")}`,
    "--allow-write=.impactweave",
  ];
  return [
    Deno.execPath(),
    "run",
    "--quiet",
    `--config=${inProject("deno.json")}`,
    ...permissions,
    inProject(path),
    ...args,
  ];
}

export function impactweave(...args: string[]): string[] {
  return denoProgram("mod.ts", ...args);
}

/** Standard output. A failure throws, so that a quick error is never taken for a quick answer. */
export function run([command, ...args]: readonly string[], cwd: string): string {
  const { success, stdout, stderr } = new Deno.Command(command, { args, cwd, env: { NO_COLOR: "1" } }).outputSync();
  if (!success) {
    throw new Error(`${command} ${args.join(" ")} failed:\n${new TextDecoder().decode(stderr).slice(-2000)}`);
  }
  return new TextDecoder().decode(stdout);
}

export function succeeds(argv: readonly string[], cwd = "."): boolean {
  try {
    run(argv, cwd);
    return true;
  } catch {
    return false;
  }
}

export function timeOnce(argv: readonly string[], cwd: string): Sample {
  const report = Deno.makeTempFileSync();
  try {
    const started = performance.now();
    run(hasGnuTime ? [GNU_TIME, "--format=%M", `--output=${report}`, ...argv] : argv, cwd);
    const ms = performance.now() - started;
    return { ms, megabytes: hasGnuTime ? Number(Deno.readTextFileSync(report)) / 1024 : undefined };
  } finally {
    Deno.removeSync(report);
  }
}

/** Each one's median run, by name. They take turns, so that a busy moment slows them all alike. */
export async function race(
  contestants: readonly Contestant[],
  cwd: string,
  runs: number,
): Promise<Map<string, Sample>> {
  const samples = contestants.map((): Sample[] => []);
  for (let round = 0; round < runs; round++) {
    for (const [at, { argv, prepare, maxRuns = runs }] of contestants.entries()) {
      if (round >= maxRuns) continue;
      await prepare?.();
      // Lets in Ctrl-C, whose handler undoes the edit.
      await new Promise((resume) => setTimeout(resume));
      samples[at].push(timeOnce(argv, cwd));
    }
  }
  return new Map(contestants.map(({ name }, at) => [name, median(samples[at])]));
}

function median(samples: readonly Sample[]): Sample {
  return samples.toSorted((a, b) => a.ms - b.ms)[samples.length >> 1];
}
