import { deepStrictEqual, ok } from "node:assert";
import { pathToFileURL } from "node:url";
import { Folder } from "../support/repo.ts";
import { checkNoMiss, type TestRun } from "../support/selection_property.ts";
import { generateProgram } from "./generate_program.ts";

/** `PROPERTY_SEEDS=200` searches further, and tries every edit of each program. */
const SEEDS = Number(Deno.env.get("PROPERTY_SEEDS") ?? 0);

async function run(files, tests) {
  using folder = new Folder().write(files);
  const runs = new Map<string, TestRun>();
  for (const test of tests) {
    const worker = new Worker(new URL("./run_test_file.js", import.meta.url), { type: "module" });
    worker.postMessage(["setup.js", test].map((path) => pathToFileURL(folder.path(path)).href));
    runs.set(test, await new Promise((resolve) => worker.onmessage = ({ data }) => resolve(data)));
    worker.terminate();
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
