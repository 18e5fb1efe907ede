import { deepStrictEqual, ok } from "node:assert";
import { openFiles } from "../support/open_files.ts";
import { Folder } from "../support/repo.ts";

const TOOLS = `${Deno.env.get("XDG_CACHE_HOME") ?? `${Deno.env.get("HOME")}/.cache`}/impactweave`;

/** For each pattern of files, runs their commands and compares the tests that left their name in a log. */
export async function checkRuns(language, files, expectations) {
  using folder = new Folder().write(files);
  const { commands } = await openFiles(language, files);
  const env = {
    PATH: `${Deno.env.get("PATH")}:${TOOLS}/go/bin:${TOOLS}/cargo/bin`,
    RAN: folder.path("ran.log"),
    GOFLAGS: "-count=1",
  };
  for (const [picks, expected] of expectations) {
    folder.write({ "ran.log": "" });
    for (const { cwd, argv } of commands(picks)) {
      const { success, stdout, stderr } = await new Deno.Command("env", { args: [...argv], cwd: folder.path(cwd), env })
        .output();
      ok(success, [argv.join(" "), ...[stdout, stderr].map((bytes) => new TextDecoder().decode(bytes))].join("\n"));
    }
    deepStrictEqual(folder.read("ran.log").match(/\S+/g)?.sort().join(" ") ?? "", expected, `for ${picks}`);
  }
}
