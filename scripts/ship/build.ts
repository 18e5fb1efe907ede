// Builds a release's files: deno task build [--out FOLDER] [offline | TARGET]...

import { createHash } from "node:crypto";
import { cpSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { permissionFlags } from "./permissions.ts";
import { MAIN, PROJECT, run, WORKER } from "./project.ts";
import { stagePackage } from "./stage_package.ts";

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];
const EVERYTHING = [...TARGETS, "offline"];

const { values, positionals } = parseArgs({
  options: { out: { type: "string", default: "dist" } },
  allowPositionals: true,
});
const unknown = positionals.find((name) => !EVERYTHING.includes(name));
if (unknown !== undefined) {
  console.error(`Cannot build "${unknown}": choose from ${EVERYTHING.join(", ")}`);
  Deno.exit(2);
}

const out = resolve(values.out);
const work = Deno.makeTempDirSync({ prefix: "impactweave-build-" });
try {
  Deno.mkdirSync(out, { recursive: true });
  const stage = join(work, "impactweave");
  stagePackage(stage);
  const built = (positionals.length > 0 ? positionals : EVERYTHING).map((name) =>
    name === "offline" ? archive() : compile(name, stage)
  );
  cpSync(join(PROJECT, "scripts/install.sh"), join(out, "install.sh"));
  cpSync(join(PROJECT, "docs/impactweave.schema.json"), join(out, "impactweave.schema.json"));
  const sums = [...built, "install.sh", "impactweave.schema.json"].map((name) =>
    `${createHash("sha256").update(Deno.readFileSync(join(out, name))).digest("hex")}  ${name}\n`
  );
  Deno.writeTextFileSync(join(out, "SHA256SUMS"), sums.join(""));
} finally {
  Deno.removeSync(work, { recursive: true });
}

function compile(target: string, stage: string): string {
  const name = `impactweave-${target}${target.includes("windows") ? ".exe" : ""}`;
  const options = ["--no-check", `--target=${target}`, `--include=${WORKER}`, `--output=${join(out, name)}`];
  console.log(run(Deno.execPath(), ["compile", ...options, ...permissionFlags(), MAIN], { cwd: stage }));
  return name;
}

function archive(): string {
  const name = "impactweave-offline.tar.gz";
  run("tar", ["-czf", join(out, name), "-C", work, "impactweave"]);
  return name;
}
