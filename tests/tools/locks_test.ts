import { deepStrictEqual, equal, match } from "node:assert/strict";
import { runCli } from "../support/cli.ts";
import { runInProcess } from "../support/in_process.ts";
import { Repo } from "../support/repo.ts";
import { column, command, type Json, openTools, SHOP } from "./support.ts";

Deno.test("one file is never locked twice, however its path is spelled", async () => {
  using repo = Repo.create(SHOP);
  equal((await command(repo, "acquire-file-lock", "shop/new.py", "one")).code, 0);
  for (
    const path of ["./shop/new.py", "shop//new.py", "shop\\new.py", "tests/../shop/new.py", repo.path("shop/new.py")]
  ) {
    const { code, json } = await command(repo, "acquire-lock", path, "two");
    deepStrictEqual([code, json.acquired, json.holder], [1, false, "one"], path);
  }
  for (const path of ["../new.py", "/etc/passwd", `${repo.root}-other/a.py`, "."]) {
    const { code, json } = await command(repo, "acquire-lock", path, "two");
    deepStrictEqual([code, json.status], [2, "error"], path);
    match(json.message, /"file_path"/);
  }
});

Deno.test("in a subfolder a path starts there, unless only the root has it", async () => {
  using repo = Repo.create(SHOP);
  const inShop = (...argv: string[]) => runInProcess([...argv, "--repo", repo.path("shop")]);
  await inShop("acquire-file-locks", "price.py", "new.py", "../tests/test_cart.py", "shop/cart.py", "one");
  deepStrictEqual(
    column((await command(repo, "list-locks")).json.locks, "file_path"),
    ["shop/cart.py", "shop/new.py", "shop/price.py", "tests/test_cart.py"],
  );
});

Deno.test("only the holder refreshes or releases a lock, and an expired one is gone even to its holder", async () => {
  using repo = Repo.create(SHOP);
  let seconds = 1000;
  using tools = await openTools(repo, { now: () => seconds * 1000 });
  const as = (agent_id: string, tool: string, more = {}) => tools.call(tool, { file_path: "a.py", agent_id, ...more });
  const check = () => tools.call("check_file_lock", { file_path: "a.py" });

  deepStrictEqual(await as("one", "acquire_file_lock", { purpose: "rename" }), {
    acquired: true,
    holder: null,
    expires_at: 1300,
  });
  deepStrictEqual(await as("two", "release_file_lock"), { released: false });
  deepStrictEqual(await as("two", "refresh_file_lock"), { refreshed: false, expires_at: null });
  seconds = 1250;
  const held = {
    locked: true,
    holder: "one",
    acquired_at: 1000,
    expires_at: 1300,
    ttl_remaining: 50,
    stale: true,
    purpose: "rename",
  };
  deepStrictEqual(await check(), held);
  deepStrictEqual(await as("one", "refresh_file_lock", { ttl: 100 }), { refreshed: true, expires_at: 1350 });
  deepStrictEqual(await check(), { ...held, expires_at: 1350, ttl_remaining: 100, stale: false });

  seconds = 1350;
  deepStrictEqual(await check(), { ...Object.fromEntries(Object.keys(held).map((key) => [key, null])), locked: false });
  equal((await as("one", "refresh_file_lock")).refreshed, false);
  equal((await as("one", "release_file_lock")).released, false);
  equal((await as("two", "acquire_file_lock")).acquired, true);
  equal((await as("two", "acquire_file_lock")).acquired, true);
  equal((await as("two", "release_file_lock")).released, true);
  equal((await check()).locked, false);
});

Deno.test("several files are locked all together or not at all", async () => {
  using repo = Repo.create(SHOP);
  using tools = await openTools(repo);
  await tools.call("acquire_file_lock", { file_path: "shop/cart.py", agent_id: "one" });
  const file_paths = ["shop/price.py", "shop/cart.py"];
  const refused = await tools.call("acquire_file_locks", { file_paths, agent_id: "two" });
  deepStrictEqual([refused.acquired, refused.expires_at, column(refused.conflicts, "holder")], [false, null, ["one"]]);
  equal((await tools.call("list_file_locks", { agent_id: "two" })).total, 0);
  const { conflicts, checked } = await tools.call("check_locks", { file_paths });
  deepStrictEqual([column(conflicts, "file_path"), checked], [["shop/cart.py"], 2]);
  const { files } = await tools.call("risk_map");
  deepStrictEqual(files.filter((row: Json) => row.locked_by).map((row: Json) => row.file_path), ["shop/cart.py"]);
});

Deno.test("where the store is refused, a lock is neither granted nor called free", async () => {
  using repo = Repo.create({ ...SHOP, ".impactweave/planted": "" });
  for (const argv of [["acquire-lock", "a.py", "one"], ["check-lock", "a.py"], ["optimize-storage"]]) {
    const { code, json } = await command(repo, ...argv);
    equal(code, 2);
    match(json.message, /git tracks files in \.impactweave/);
  }
  equal((await command(repo, "risk-map")).json.files.length, 4);
});

Deno.test("sixteen processes on a new store lose no write, and one of them wins each lock", async () => {
  using repo = Repo.create(SHOP);
  const run = async (...argv: string[]) => {
    const { code, stdout, stderr } = await runCli([...argv, "--json"], { cwd: repo.root });
    equal(code <= 1 && stderr, "", `${argv.join(" ")} exited with ${code}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  };
  const heavy = [["analyze", "--force"], ["risk-map"], ["impact", "shop/price.py"], ["update"]];
  const agents = await allEnded(Array.from({ length: 16 }, async (_, at) => {
    const record = () => run("record-result", "tests/test_price.py::test_gross", "--passed");
    const lock = () => run("acquire-lock", `${at % 2}.py`, `agent-${at}`);
    const steps = [lock, record, () => run(...heavy[at % 4])];
    const answers = [];
    for (const step of [0, 1, 2]) answers[(step + at) % 3] = await steps[(step + at) % 3]();
    return answers[0].acquired ? [`agent-${at}`] : [];
  }));
  equal((await command(repo, "stats")).json.test_results, 16);
  equal(agents.flat().length, 2);
  deepStrictEqual(column((await command(repo, "list-locks")).json.locks, "agent_id").sort(), agents.flat().sort());
});

/** As `Promise.all`, but a failure waits for the other processes, which still use the repository. */
async function allEnded<T>(work: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
