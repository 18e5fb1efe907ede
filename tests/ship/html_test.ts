import { deepStrictEqual, doesNotMatch, match, ok, strictEqual } from "node:assert";
import { fileURLToPath } from "node:url";
import { planHtml } from "../../src/reports/html/plan_html.ts";
import { testChains } from "../../src/reports/html/test_chains.ts";
import { EDIT_GROSS, planOf, run, SHOP } from "../cli/shop.ts";
import { runInProcess } from "../support/in_process.ts";
import { Repo } from "../support/repo.ts";
import { largePlan } from "./large_plan.ts";

const boxesOf = (page: string) => [...page.matchAll(/data-chains="[\d ]+"><b>(.*?)<\/b>/g)].map(([, title]) => title);

Deno.test("a plan's page has the saving, the chains and every test, and the same bytes each time", async () => {
  using repo = Repo.create(SHOP).write(EDIT_GROSS);
  const { code, stdout } = await run(repo, "test-plan --working-tree --format html");
  strictEqual(code, 0);
  match(stdout, /<h1>Run 2 of 3 test files<\/h1>/);
  match(stdout, /<dt>skipped<\/dt><dd>33%/);
  deepStrictEqual(boxesOf(stdout).sort(), ["gross", "test_cart.py", "test_price.py", "total"]);
  match(stdout, /data-group="Skipped"[^]*?tests\/test_discount.py/);
  strictEqual(stdout, planHtml(await planOf(repo, "--working-tree")));
});

Deno.test("a page says why everything runs, and shows suites, parts and deferred tests", async () => {
  const manifest =
    "suites:\n  api: { tests: [tests/test_c*] }\ntests:\n  - { id: smoke, command: [make], paths: [shop/**], estimated_seconds: 90 }\n";
  using repo = Repo.create({ ...SHOP, "impactweave.yaml": manifest }).write(EDIT_GROSS);
  match(
    (await run(repo, "test-plan --changed mystery.bin -f html")).stdout,
    /Full suite[^]*Cannot tell[^]*ignored_paths/,
  );
  const split = (await run(repo, "test-plan --working-tree --split 2 -f html")).stdout;
  match(split, /<h2>Suites <small>In no suite: 2 test files[^]*<h2>Parts/);
  ok(boxesOf(split).includes("smoke"));
  const first = (await run(repo, "test-plan --working-tree --first 1 -f html")).stdout;
  match(first, /data-group="Deferred"/);
  doesNotMatch(first, /<dt>skipped/);
});

Deno.test("a large plan's drawing stays small, and says how much it has", async () => {
  const plan = await largePlan();
  const page = planHtml(plan);
  ok(boxesOf(page).length <= 32);
  match(page, /Drawn: [\d,]+ of 2,500 selected tests/);
  strictEqual(page.match(/<details data-group/g)!.length, 5000);
  const chains = testChains(plan.decisions.filter(({ selected }) => selected));
  strictEqual(chains.flatMap(({ tests }) => tests).length, 2500);
  ok(chains.every(({ nodes }) => nodes.length <= 5));
});

Deno.test("Nexus's page draws the consumers, and keeps the exit code", async () => {
  const manifest = fileURLToPath(new URL("../../fixtures/nexus.yaml", import.meta.url));
  using repo = Repo.create({ "nexus.yaml": Deno.readTextFileSync(manifest) });
  const { code, stdout } = await runInProcess(["nexus", repo.path("nexus.yaml"), "--repo", repo.root, "-f", "html"]);
  strictEqual(code, 1);
  deepStrictEqual(boxesOf(stdout).sort(), ["Billing", "Revenue report", "orders", "storefront"]);
  match(stdout, /data-group="Breaking"[^]*?field removed/);
});

Deno.test("the risk map gives each file an area by its length", async () => {
  using repo = Repo.create({ ...SHOP, "shop/long.py": `def long():\n${"    print()\n".repeat(99)}` });
  const { stdout } = await run(repo, "risk-map --format html");
  const areaOf = (path: string) => {
    const [, width, height] = new RegExp(`width:([\\d.]+)%;height:([\\d.]+)%" title="${path}`).exec(stdout)!;
    return Number(width) * Number(height);
  };
  const ratio = areaOf("shop/long.py") / areaOf("shop/cart.py");
  ok(ratio > 17 && ratio < 24, `${ratio}`);
  match((await run(repo, "risk-map --format html --limit 1")).stdout, /are left out/);
  strictEqual(JSON.parse((await run(repo, "risk-map --format json")).stdout).files[0].lines, undefined);

  using empty = Repo.create({ "README.md": "" });
  match((await run(empty, "risk-map --format html")).stdout, /No source files were found/);
});
