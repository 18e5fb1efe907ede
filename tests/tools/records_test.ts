import { deepStrictEqual, equal, match, ok, throws } from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { MIGRATIONS } from "../../src/app/records/migrations.ts";
import { Records } from "../../src/app/records/records.ts";
import { resultCount } from "../../src/app/records/results.ts";
import { testHealth } from "../../src/insight/test_health.ts";
import { runInProcess } from "../support/in_process.ts";
import { Repo } from "../support/repo.ts";
import { callOnce, column, command, openTools, SHOP } from "./support.ts";

const RECORDS = ".impactweave/records.db";
const GROSS = "tests/test_price.py::test_gross";

Deno.test("an older format is migrated with its rows, and a step that fails changes nothing", async () => {
  using repo = Repo.create(SHOP);
  using tools = await openTools(repo);
  const { store } = tools.checkout.workspace;
  await tools.call("record_result", { test_id: GROSS, passed: true });

  const addColumn = "ALTER TABLE results ADD COLUMN machine TEXT DEFAULT 'unknown';";
  throws(() => new Records(store, [...MIGRATIONS, addColumn, "NOT SQL"]).read(resultCount), /syntax error/);
  equal((await tools.call("stats")).test_results, 1);

  const rows = new Records(store, [...MIGRATIONS, addColumn])
    .read((database) => database.prepare("SELECT test_id, machine FROM results").all());
  deepStrictEqual(rows!.map((row) => ({ ...row })), [{ test_id: GROSS, machine: "unknown" }]);
});

const SPOILERS: Record<string, [(path: string) => void, RegExp]> = {
  newer: [(path) => {
    using database = new DatabaseSync(path);
    database.exec("PRAGMA user_version = 99");
  }, /format 99 is from a newer ImpactWeave/],
  unreadable: [(path) => Deno.writeTextFileSync(path, "not a database ".repeat(500)), /not a database/],
};
for (const [name, [spoil, cause]] of Object.entries(SPOILERS)) {
  Deno.test(`records that are ${name} are left untouched: writes fail, and queries warn`, async () => {
    using repo = Repo.create(SHOP);
    await callOnce(repo, "record_result", { test_id: GROSS, passed: true });
    spoil(repo.path(RECORDS));
    const bytes = Deno.readFileSync(repo.path(RECORDS));

    const write = await command(repo, "acquire-lock", "a.py", "one");
    deepStrictEqual([write.code, write.json.status], [2, "error"]);
    match(write.json.message, cause);
    for (const query of [["risk-map"], ["analyze", "--force"]]) {
      const { code, stderr } = await command(repo, ...query);
      equal(code, 0);
      match(stderr, cause);
    }
    deepStrictEqual(Deno.readFileSync(repo.path(RECORDS)), bytes);
  });
}

Deno.test("results and locks survive a rebuild, a corrupt cache and the test's removal", async () => {
  using repo = Repo.create(SHOP);
  await callOnce(repo, "record_result", { test_id: GROSS, passed: false });
  await callOnce(repo, "acquire_file_lock", { file_path: "shop/price.py", agent_id: "one" });
  await callOnce(repo, "analyze");
  repo.write({ ".impactweave/cache.db": "rubbish ".repeat(1000), "tests/test_price.py": null });

  const { orphaned_results_cleaned, active_file_locks } = await callOnce(repo, "analyze", { force: true });
  deepStrictEqual([orphaned_results_cleaned, active_file_locks], [1, 1]);
  deepStrictEqual(await callOnce(repo, "optimize_storage").then(({ optimized }) => optimized), true);
  repo.write(SHOP);
  equal((await callOnce(repo, "suggest_tests", { file_path: "shop/price.py" }))[0].health, "broken");
  equal((await callOnce(repo, "check_file_lock", { file_path: "shop/price.py" })).holder, "one");
});

Deno.test("a test that always fails is broken, and one that flips twice is flaky", () => {
  const judge = (runs: string) => testHealth([...runs].map((run) => run === "P"));
  deepStrictEqual(judge(""), { health: "unknown", failureRate: 0, instability: undefined });
  deepStrictEqual(judge("FFF"), { health: "broken", failureRate: 1, instability: 0 });
  deepStrictEqual(judge("FP"), { health: "passing", failureRate: 0.5, instability: 1 });
  deepStrictEqual(judge("PFPPP"), { health: "flaky", failureRate: 0.2, instability: 0.5 });
  equal(judge(`FPF${"P".repeat(20)}`).health, "passing");
});

Deno.test("results under any spelling of an id raise its relevance and its file's instability", async () => {
  using repo = Repo.create(SHOP);
  using tools = await openTools(repo);
  const id = "tests/test_cart.py::TestCart::test_total";
  const spellings = [id, "./tests/test_cart.py:TestCart.test_total", `${repo.root}/${id}`, id];
  for (const [at, test_id] of spellings.entries()) {
    equal((await tools.call("record_result", { test_id, passed: at !== 1, duration_ms: 5 })).test_id, id);
  }
  const [best] = await tools.call("suggest_tests", { file_path: "shop/cart.py" });
  deepStrictEqual(
    [best.test_id, best.failure_rate, best.failure_boost, best.relevance, best.health],
    [id, 0.25, 1.125, 0.45, "flaky"],
  );
  const { files } = await tools.call("risk_map");
  equal(
    files.find((row: { file_path: string }) => row.file_path === "shop/cart.py").breakdown.test_instability,
    0.6667,
  );
});

Deno.test("run records what pytest -v printed, in colour, with -s, and under xdist", async () => {
  using repo = Repo.create(SHOP);
  const stdin = [
    "collected 6 items",
    "tests/test_price.py::test_gross[a b] \x1b[32mPASSED\x1b[0m\x1b[32m  [ 16%]\x1b[0m",
    "tests/test_price.py::test_gross[c] PASSED   [ 33%]",
    "tests/test_price.py::test_gross[c] ERROR    [ 33%]",
    "tests/test_price.py::test_nothing SKIPPED (not today) [ 50%]",
    "tests/test_cart.py::TestCart::test_total printed by the test",
    "FAILED",
    "[gw1] [ 83%] PASSED tests/test_cart.py::TestCart::test_count ",
    "elsewhere/test_gone.py::test_x PASSED",
    "FAILED tests/test_cart.py::TestCart::test_total - assert 1 == 2",
  ].join("\r\n");
  const { code, stdout, stderr } = await runInProcess(["run", "--repo", repo.root], { stdin });
  deepStrictEqual([code, stdout], [0, "Recorded 4 results: 2 passed, 2 failed.\n"]);
  match(stderr, /Left out 1 result/);
  const health = async (file_path: string) =>
    (await callOnce(repo, "suggest_tests", { file_path })).filter((row: { source: string }) => row.source === "direct")
      .map((row: { name: string; health: string }) => `${row.name} ${row.health}`);
  deepStrictEqual(await health("shop/cart.py"), ["TestCart::test_total broken", "TestCart::test_count passing"]);
  deepStrictEqual(await health("shop/price.py"), ["test_gross broken"]);
});

Deno.test("run records Jest's JSON under the ids that the tools give", async () => {
  using repo = Repo.create({
    "package.json": '{"devDependencies": {"jest": "30"}}',
    "sum.js": "exports.sum = (a, b) => a + b;\n",
    "sum.test.js": 'const { sum } = require("./sum");\ndescribe("sum", () => { test("adds", () => sum(1, 2)); });\n',
  });
  const assertionResults = [{ fullName: "sum adds", status: "failed", duration: 3 }, {
    fullName: "x",
    status: "pending",
  }];
  const report = JSON.stringify({ success: false, testResults: [{ name: "/ci/app/sum.test.js", assertionResults }] });
  const { stdout } = await runInProcess(["run", "--json", "--repo", repo.root], {
    stdin: `> jest --json\n${report}\n`,
  });
  deepStrictEqual(JSON.parse(stdout), { recorded: 1, passed: 0, failed: 1, unmatched: 0 });
  deepStrictEqual(column(await callOnce(repo, "suggest_tests", { file_path: "sum.js" }), "health"), ["broken"]);
});

Deno.test("run refuses a command, and input that holds no result", async () => {
  using repo = Repo.create(SHOP);
  const refusals: [string[], string, RegExp][] = [
    [["--", "pytest", "-v"], "", /never runs tests[^]*pytest -v \| impactweave run/],
    [[], "3 passed in 0.1s", /holds no test result/],
    [[], '{"testResults": [{"name"', /Cannot read Jest's JSON/],
  ];
  for (const [words, stdin, cause] of refusals) {
    const { code, stderr } = await runInProcess(["run", "--repo", repo.root, ...words], { stdin });
    ok(code === 2 && cause.test(stderr), stderr);
  }
});

Deno.test("results of tests that are gone are cleaned once, and come back with the tests", async () => {
  using repo = Repo.create(SHOP);
  using tools = await openTools(repo);
  const ids = [GROSS, `${GROSS}[1]`, "tests/test_price.py", "tests/test_cart.py::TestCart::test_count", "lint"];
  for (const test_id of ids) await tools.call("record_result", { test_id, passed: true });
  const update = async () => [
    (await tools.call("update")).orphaned_results_cleaned,
    (await tools.call("stats")).test_results,
  ];
  deepStrictEqual(await update(), [0, 5]);
  repo.write({ "tests/test_price.py": "def test_other():\n    pass\n", "tests/test_cart.py": null });
  deepStrictEqual([await update(), await update()], [[3, 2], [0, 2]]);
  repo.write(SHOP);
  deepStrictEqual(await update(), [0, 5]);
});

Deno.test("a result cannot be both passed and failed", async () => {
  using repo = Repo.create(SHOP);
  const { code, json } = await command(repo, "record-result", GROSS, "--passed", "--failed");
  deepStrictEqual([code, json.status], [2, "error"]);
});
