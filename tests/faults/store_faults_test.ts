import { deepStrictEqual, equal, match } from "node:assert/strict";
import { runCli, spawnCli } from "../support/cli.ts";
import { Folder } from "../support/repo.ts";
import { checkFresh, editedShop, PLAN, plan } from "./shop.ts";

const CACHE = ".impactweave/cache.db";
const isLinux = Deno.build.os === "linux";

/** Root may write anywhere until it gives that up. */
const BOUND_BY_MODES = Deno.uid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];

Deno.test("a corrupt cache changes no plan", async () => {
  using repo = editedShop();
  await checkFresh(await plan(repo));
  const sound = Deno.readFileSync(repo.path(CACHE));
  const damaged = [
    sound.map((byte, at) => at > 8192 && at % 97 === 0 ? byte ^ 1 : byte),
    sound.subarray(0, 5000),
    sound.toReversed(),
  ];
  for (const bytes of damaged) await checkFresh(await plan(repo.write({ [CACHE]: bytes })));
});

Deno.test("a store that a pull request committed is neither read nor written", async () => {
  using repo = editedShop();
  repo.write({ [CACHE]: "planted" }).git("add", CACHE);
  await checkFresh(await plan(repo));
  equal(repo.read(CACHE), "planted");
  equal([...Deno.readDirSync(repo.path(".impactweave"))].length, 1);
});

Deno.test("a read-only checkout is planned in memory, with or without a store", { ignore: !isLinux }, async () => {
  using repo = editedShop();
  const chmod = (mode: string) => new Deno.Command("chmod", { args: ["-R", mode, repo.root] }).outputSync();
  for (let round = 0; round < 2; round++) {
    chmod("a-w");
    const result = await plan(repo, { wrapper: BOUND_BY_MODES });
    const output = await runCli([...PLAN, "-o", ".impactweave/plan"], { cwd: repo.root, wrapper: BOUND_BY_MODES });
    chmod("u+w");
    await checkFresh(result);
    match(output.stderr, /Cannot write.*permission denied/);
    if (round === 0) await plan(repo);
  }
});

Deno.test("a file that may not be read is still a change", { ignore: !isLinux }, async () => {
  using repo = editedShop().write({ "a.key": "secret" });
  Deno.chmodSync(repo.path("a.key"), 0);
  const { stdout } = await plan(repo, { wrapper: BOUND_BY_MODES });
  deepStrictEqual(JSON.parse(stdout).changed_paths, ["a.key", "shop.js"]);
});

Deno.test("a full disk changes no plan, and leaves an earlier output whole", async () => {
  using repo = editedShop();
  // Deno throws away its own caches when it cannot write them, so it gets a folder that no other test uses.
  using denoDir = new Folder();
  const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync().stdout;
  Deno.symlinkSync(JSON.parse(new TextDecoder().decode(info)).npmCache, denoDir.path("npm"));
  // No file may grow past this many blocks. The coverage profile could not be written either.
  const within = (blocks: number) => ({
    cwd: repo.root,
    env: { DENO_DIR: denoDir.root },
    wrapper: ["sh", "-c", `unset DENO_COVERAGE_DIR; trap '' XFSZ; ulimit -f ${blocks}; exec "$@"`, "sh"],
  });
  for (const blocks of [0, 70]) await checkFresh(await plan(repo, within(blocks)));

  repo.write({ ".impactweave/plan.json": "earlier" });
  const { code, stderr } = await runCli([...PLAN, "--output=.impactweave/plan.json"], within(0));
  equal(code, 2);
  match(stderr, /Cannot write ".impactweave\/plan.json": file too large/);
  equal(repo.read(".impactweave/plan.json"), "earlier");
  await checkFresh(await plan(repo));
});

Deno.test("sixteen first runs at once all give the same plan", async () => {
  using repo = editedShop();
  for (const result of await Promise.all(Array.from({ length: 16 }, () => plan(repo)))) await checkFresh(result);
  await checkFresh(await plan(repo));
});

Deno.test("kill -9 as the store is being written changes no later plan", async () => {
  for (const writes of [1, 6, 20]) {
    using repo = editedShop();
    Deno.mkdirSync(repo.path(".impactweave"));
    using watcher = Deno.watchFs(repo.path(".impactweave"));
    // A profile that was cut short would spoil the coverage report.
    using discarded = new Folder();
    await using child = spawnCli(PLAN, { cwd: repo.root, env: { DENO_COVERAGE_DIR: discarded.root } });
    const ended = child.output();
    const events = watcher[Symbol.asyncIterator]();
    for (let seen = 0; seen < writes; seen++) await Promise.race([events.next(), ended]);
    try {
      child.kill("SIGKILL");
    } catch {
      // It was quicker than the signal.
    }
    await ended;
    await checkFresh(await plan(repo));
  }
});

Deno.test("where the store is out of reach, the plan is the same and nothing is written", async () => {
  using repo = editedShop();
  using elsewhere = new Folder();
  await checkFresh(await runCli([...PLAN, "--repo", repo.root], { cwd: elsewhere.root }));
  equal(repo.git("status", "--porcelain", "--ignored"), "M shop.js");
  deepStrictEqual([...Deno.readDirSync(elsewhere.root)], []);
});

Deno.test("a subfolder shares the root's store", async () => {
  using repo = editedShop();
  Deno.mkdirSync(repo.path("sub"));
  await checkFresh(await plan(repo, { cwd: repo.path("sub"), store: ".impactweave,../.impactweave" }));
  equal(repo.git("status", "--porcelain", "--ignored"), "M shop.js\n!! .impactweave/");
});

Deno.test("output outside the store needs Deno's leave", async () => {
  using repo = editedShop();
  const args = [...PLAN, "--output=plan.json"];
  const refused = await runCli(args, { cwd: repo.root });
  equal(refused.code, 2);
  match(refused.stderr, /may write only in .impactweave[^]*> FILE/);
  const allowed = await runCli(args, { cwd: repo.root, denoFlags: ["--allow-write=plan.json"] });
  await checkFresh({ ...allowed, stdout: repo.read("plan.json") });
});
