import { cpus, totalmem } from "node:os";
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { besideChisel } from "./beside_chisel.ts";
import { generateMonorepo } from "./generate_monorepo.ts";
import { run } from "./measure.ts";
import { parsing } from "./parsing.ts";
import { plans } from "./plans.ts";
import { type Benchmark, toMarkdown } from "./table.ts";
import { tools } from "./tools.ts";

/** Each gives one table for each repository. */
const BENCHMARKS: Record<string, Benchmark> = {
  plans,
  parsing,
  tools,
  chisel: besideChisel,
};

const USAGE = `Usage: deno task bench [REPOSITORY...] [--generate FILES]... [--only TABLE]... [--runs 5]

Prints Markdown tables (${Object.keys(BENCHMARKS).join(", ")}). With no repository, it generates one of 10,000 files.
In each repository it edits one function, which it then restores, and replaces ImpactWeave's cache.
Peers are timed where they are installed: vitest and jest in the repository, chisel and domino on the PATH.`;

const { values, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: {
    generate: { type: "string", multiple: true },
    only: { type: "string", multiple: true, default: Object.keys(BENCHMARKS) },
    runs: { type: "string", default: "5" },
    help: { type: "boolean" },
  },
});
const runs = Number(values.runs);
const sizes = (values.generate ?? (positionals.length > 0 ? [] : ["10000"])).map(Number);
if (values.help || ![runs, ...sizes].every((count) => count >= 1) || values.only.some((name) => !BENCHMARKS[name])) {
  console.error(USAGE);
  Deno.exit(values.help ? 0 : 2);
}

async function report(name: string, root: string): Promise<void> {
  if (run(["git", "status", "--porcelain"], root) !== "") throw new Error(`${root} has uncommitted edits`);
  const files = run(["git", "ls-files", "-z"], root).split("\0").length - 1;
  const commit = run(["git", "rev-parse", "--short", "HEAD"], root).trim();
  console.log(`## ${name} (${files.toLocaleString("en-US")} files, at ${commit})\n`);
  for (const table of values.only) console.log(toMarkdown(await BENCHMARKS[table]({ name, root, runs })));
}

const machine = `${navigator.hardwareConcurrency} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`;
const versions = `Deno ${Deno.version.deno}, ${run(["git", "--version"], ".").trim()}`;
console.log(`${machine}; ${versions}. Times are medians of ${runs} runs.\n`);

for (const path of positionals) {
  // `deno task` starts in the project's folder, and says where the user was.
  const root = run(["git", "rev-parse", "--show-toplevel"], resolve(Deno.env.get("INIT_CWD") ?? ".", path)).trim();
  await report(basename(root), root);
}
for (const size of sizes) {
  const root = Deno.makeTempDirSync({ prefix: "impactweave-bench-" });
  try {
    await generateMonorepo(root, size);
    await report("Generated monorepo", root);
  } finally {
    Deno.removeSync(root, { recursive: true });
  }
}
