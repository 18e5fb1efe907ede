// Puts an `impactweave` command that starts this checkout on the PATH: deno task install [FOLDER]

import { accessSync, constants, existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { shellWord } from "../../src/reports/escape.ts";
import { MAIN, PROJECT, run } from "./project.ts";

const onPath = (Deno.env.get("PATH") ?? "").split(delimiter).filter(Boolean).map((folder) => resolve(folder));

function chooseFolder(): string {
  if (Deno.args.length > 0) return resolve(Deno.env.get("INIT_CWD") ?? ".", Deno.args[0]);
  const own = [join(homedir(), ".deno", "bin"), join(homedir(), ".local", "bin")];
  const besideDeno = onPath.filter((folder) =>
    ["deno", "deno.exe", "deno.cmd"].some((name) => existsSync(join(folder, name))) && isWritable(folder)
  );
  return [...own.filter((folder) => onPath.includes(folder)), ...besideDeno][0] ?? own[0];
}

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

// With every package fetched now, the command never needs the network.
run(Deno.execPath(), ["install", "--quiet", "--frozen", "--entrypoint", MAIN], { cwd: PROJECT });

const folder = chooseFolder();
const launcher = join(PROJECT, "scripts", "bin", "impactweave");
const command = join(folder, "impactweave");
Deno.mkdirSync(folder, { recursive: true });
Deno.writeTextFileSync(command, `#!/bin/sh\nexec sh ${shellWord(launcher)} "$@"\n`, { mode: 0o755 });
if (Deno.build.os === "windows") {
  Deno.writeTextFileSync(`${command}.cmd`, `@"${launcher.replaceAll("%", "%%")}.cmd" %*\r\n`);
}

console.log(`Installed ${command}. It runs this checkout, so \`git pull\` updates it.`);
if (!onPath.includes(folder)) console.log(`Add its folder to your PATH: export PATH=${shellWord(folder)}:"$PATH"`);
