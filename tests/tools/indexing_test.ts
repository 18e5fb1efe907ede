import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { runCli } from "../support/cli.ts";
import { runInProcess } from "../support/in_process.ts";
import { Folder, Repo } from "../support/repo.ts";
import { callOnce, column, command, edit, NOW, openTools, removeStore, SHOP } from "./support.ts";

Deno.test("analyze counts what it indexed, and update what changed since", async () => {
  using repo = Repo.create(SHOP);
  const rest = { orphaned_results_cleaned: 0, active_file_locks: 0 };
  deepStrictEqual(await callOnce(repo, "analyze"), {
    code_files_scanned: 6,
    code_units_found: 8,
    test_files_found: 2,
    test_units_found: 4,
    test_edges_built: 6,
    commits_parsed: 1,
    ...rest,
  });
  equal((await callOnce(repo, "analyze", { directory: "shop" })).code_files_scanned, 4);
  edit(repo, "shop/price.py", "1.2", "1.3");
  deepStrictEqual(await callOnce(repo, "update"), { files_updated: 1, code_units_found: 2, new_commits: 0, ...rest });
  equal((await callOnce(repo, "update")).files_updated, 0);
});

Deno.test("with auto_update off there is no data before an index, and the old answer after an edit", async () => {
  using repo = Repo.create(SHOP);
  for (const argv of [["risk-map"], ["diff-impact"], ["history", "shop/price.py"], ["impact", "shop/price.py"]]) {
    const { code, json } = await command(repo, ...argv, "--no-auto-update");
    deepStrictEqual([code, Object.keys(json), json.status], [2, ["status", "message", "hint"], "no_data"]);
  }
  const before = await callOnce(repo, "test_gaps");
  repo.commit({ "shop/mail.py": null });
  deepStrictEqual(await callOnce(repo, "test_gaps", { auto_update: false }), before);
});

Deno.test("a bad ref, path or job id exits 2, with the same JSON on standard output", async () => {
  using repo = Repo.create(SHOP);
  using folder = new Folder();
  const failures = {
    "diff-impact --ref nowhere": "git_error",
    "history nowhere.py": "not_found",
    "ownership shop": "not_found",
    "impact nowhere.py": "not_found",
    "coupling nowhere.py": "not_found",
    "suggest-tests nowhere.py": "not_found",
    "risk-map nowhere": "not_found",
    "start-job analyze nowhere": "not_found",
    "job-status 123": "not_found",
    "cancel-job 123": "not_found",
    "churn ../outside.py": "error",
    "suggest-tests": "error",
    "record-result a.py::t": "error",
    "start-job build": "error",
    "triage --top-n many": "error",
    "analyze --shard nowhere": "error",
  };
  for (const [line, status] of Object.entries(failures)) {
    const { code, json, stderr } = await command(repo, ...line.split(" "));
    deepStrictEqual([code, json.status], [2, status], line);
    ok(stderr.includes(json.message), line);
  }
  equal((await command(folder as Repo, "risk-map")).json.status, "git_error");
});

Deno.test("sharded answers equal the unsharded, across shards, wherever the shards are named", async () => {
  using repo = Repo.create({ ...SHOP, "shop/tax/rate.py": "def rate():\n    pass\n" });
  const answers =
    async () => [await callOnce(repo, "triage"), await callOnce(repo, "impact", { files: ["shop/price.py"] })];
  const unsharded = await answers();
  const databases = () =>
    [...Deno.readDirSync(repo.path(".impactweave"))].map(({ name }) => name).filter((name) => /^shard.*db$/.test(name))
      .sort();

  const { json } = await command(repo, "analyze", "--shards", "shop, shop/*,tests/", "--shard", "shop");
  equal(json.code_files_scanned, 4);
  await command(repo, "update", "--shards", "shop, shop/*,tests/");
  deepStrictEqual(databases(), ["shard-shop.2ftax.db", "shard-shop.db", "shard-tests.db"]);
  deepStrictEqual(await answers(), unsharded);
  equal((await callOnce(repo, "optimize_storage")).optimized, true);
  repo.write({ ".impactweave/shard-shop.db": null });
  deepStrictEqual(await answers(), unsharded);

  removeStore(repo);
  repo.write({ ".impactweave/shards.toml": '\uFEFFshards = ["tests"]\r\n' });
  await callOnce(repo, "analyze");
  deepStrictEqual(databases(), ["shard-tests.db"]);
  repo.write({ "impactweave.yaml": "shards: [shop]\n" });
  match((await command(repo, "update", "--shard", "tests")).json.hint, /shop/);
  repo.write({ "impactweave.yaml": null, ".impactweave/shards.toml": 'shards = "tests"' });
  match((await command(repo, "update")).json.message, /shards\.toml: `shards` is not a list/);
});

Deno.test("a plug-in's units replace the built-in ones for that run only, and keep their edges", async () => {
  using repo = Repo.create(SHOP);
  const plugin = (body: string) =>
    `import { registerExtractor } from ${JSON.stringify(new URL("../../mod.ts", import.meta.url))};\n${body}`;
  repo.write({
    ".impactweave/units.js": plugin(`registerExtractor("python", (path, content) =>
      content.split("\\n").flatMap((text, at) => [...text.matchAll(/def (total|send)/g)]
        .map(([, name]) => ({ name, unit_type: "routine", line_start: at + 1, line_end: at + 2 }))));`),
    ".impactweave/head.js": plugin(
      'registerExtractor("python", () => [{ name: "head", unit_type: "block", line_start: 1, line_end: 2 }]);',
    ),
    ".impactweave/bad.js": plugin('registerExtractor("python", () => [{ name: "a" }]);'),
    ".impactweave/cobol.js": plugin('registerExtractor("cobol", () => []);'),
  });
  const gaps = async (file: string) =>
    JSON.parse((await runCli(["test-gaps", "--json", "--plugin", file], { cwd: repo.root })).stdout);
  const builtIn = await callOnce(repo, "test_gaps");
  deepStrictEqual(column(await gaps(".impactweave/units.js"), "id"), ["shop/mail.py:send:routine"]);
  deepStrictEqual(await callOnce(repo, "test_gaps"), builtIn);
  const impact = ["impact", "shop/price.py", "--functions", "head", "--json", "--plugin", ".impactweave/head.js"];
  const rows = JSON.parse((await runCli(impact, { cwd: repo.root })).stdout);
  deepStrictEqual(column(rows, "name"), ["test_gross", "TestCart::test_total"]);
  match((await gaps(".impactweave/bad.js")).message, /The plug-in failed on .*line_start/);
  match((await gaps(".impactweave/cobol.js")).message, /"cobol": no such language/);
});

Deno.test("a store that was made for another root warns until analyze adopts it", async () => {
  using repo = Repo.create(SHOP);
  await callOnce(repo, "analyze");
  using copy = repo.clone();
  Deno.renameSync(repo.path(".impactweave"), copy.path(".impactweave"));
  const { json, stderr } = await command(copy, "stats");
  ok(json.warning.includes(repo.root) && stderr.includes(json.warning));
  ok((await command(copy, "churn", "shop/price.py")).stderr.includes(json.warning));
  using tools = await openTools(copy);
  await tools.call("analyze");
  equal((await tools.call("stats")).warning, undefined);
});

Deno.test("people get aligned tables, a bar for risk, and text that cannot drive their terminal", async () => {
  using repo = Repo.create(SHOP);
  const text = async (line: string, ...more: string[]) => {
    const { stdout, stderr } = await runInProcess([...line.split(" "), ...more, "--now", NOW, "--repo", repo.root]);
    return stdout + stderr;
  };
  await text("acquire-lock shop/mail.py", "ev\x1b[2Jil");
  equal(
    await text("risk-map --limit 2 --offset 1"),
    `Risk score       File path      Churn  Coupling  Coverage gap  Author concentration  Locked by
████░░░░░░ 0.36  shop/mail.py    0.02      0.00          1.00                  1.00  ev\\u001b[2Jil
███░░░░░░░ 0.29  shop/price.py   0.02      0.13          0.50                  1.00
files: rows 2 to 3 of 4
`,
  );
  equal(
    await text("ownership shop/mail.py"),
    "Percentage  Line count  Author  Author email\n    100.0%           2  Test    test@example.com\n",
  );
  equal(await text("diff-impact"), "Nothing differs from HEAD.\n");
  match(
    await text("triage"),
    /^Top risk files\n[^]*\nStale tests\nNo test refers to code that is gone\.\n\nFiles triaged +4\n/,
  );
  match(await text("suggest-tests --directory shop"), /\nshop\/mail\.py\nNo test reaches this file\.\n/);
  match(await text("check-lock shop/mail.py"), /^Locked +yes\n[^]*Expires at +\d{4}-[^]*Ttl remaining +\d+ s/);
  match(await text("risk-map --help"), /--no-proximity/);
});
