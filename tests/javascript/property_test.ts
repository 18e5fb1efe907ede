import { deepStrictEqual, ok } from "node:assert";
import { pathToFileURL } from "node:url";
import { Folder } from "../support/repo.ts";
import { checkNoMiss, type TestRun } from "../support/selection_property.ts";
import { generateProgram } from "./generate_program.ts";

/** `PROPERTY_SEEDS=200` searches further, and tries every edit of each program. */
const SEEDS = Number(Deno.env.get("PROPERTY_SEEDS") ?? 0);
const RUNNER = new URL("./run_test_file.js", import.meta.url).href;

async function run(files, tests) {
  using folder = new Folder().write(files);
  const runs = new Map<string, TestRun>();
  for (const test of tests) {
    const modules = ["setup.js", test].map((path) => pathToFileURL(folder.path(path)).href);
    // An empty environment keeps these programs out of the project's own coverage.
    const options = {
      args: ["run", "-A", "--no-config", RUNNER, ...modules],
      clearEnv: true,
      env: { DENO_DIR: folder.path(".deno") },
    };
    const { stdout } = await new Deno.Command(Deno.execPath(), options).output();
    runs.set(test, JSON.parse(new TextDecoder().decode(stdout)));
  }
  return runs;
}

Deno.test("javascript: no generated test that runs an edit, or that it changes, is skipped", async () => {
  const { kinds, skippedShare } = await checkNoMiss({
    seeds: Array.from({ length: SEEDS || 6 }, (_, seed) => seed + 1),
    generate: generateProgram,
    run,
    editsEach: SEEDS ? undefined : 8,
  });
  deepStrictEqual(kinds, ["base", "body", "constant", "data", "deletion", "order", "signature"]);
  ok(skippedShare > 0.3, `only ${skippedShare} of the tests were skipped`);
});
