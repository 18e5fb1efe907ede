import { deepStrictEqual, match, rejects, strictEqual } from "node:assert";
import { openWorkspace, type Plan, UserError, watchPlans } from "../../mod.ts";
import { runInProcess } from "../support/in_process.ts";
import { Repo } from "../support/repo.ts";
import { EDIT_GROSS, planOf, PRICE, SHOP } from "./shop.ts";

const EDIT_BOTH = { "shop/price.py": PRICE.replace("1.2", "1.25").replace("/ 10", "/ 5") };

Deno.test("since plans from an earlier snapshot, and an unknown one gives the whole change and says so", async () => {
  using repo = Repo.create(SHOP).write(EDIT_GROSS);
  const { snapshot } = await planOf(repo);
  const unchanged = await planOf(repo, `--since ${snapshot}`);
  deepStrictEqual([unchanged.verdict, unchanged.selected_tests, unchanged.snapshot], ["safe_subset", [], snapshot]);
  deepStrictEqual((await planOf(repo.write(EDIT_BOTH), `--since ${snapshot}`)).selected_tests, [
    "tests/test_discount.py",
  ]);

  const unknown = await planOf(repo, "--since 0123456789abcdef");
  strictEqual(unknown.selected_tests.length, 3);
  match(unknown.notes.join(), /0123456789abcdef/);
});

Deno.test("a watch gives a plan for each edit, and outlives a half-typed manifest", async () => {
  using repo = Repo.create({ ...SHOP, "impactweave.yaml": "links: []" });
  const workspace = await openWorkspace({ repo: repo.root });
  try {
    await rejects(watchPlans({ workspace }, { suite: "nope" }).next(), UserError);
    const watch = watchPlans({ workspace }, { workingTree: true, incremental: true, intervalMs: 1 });
    const after = async (files: Record<string, string>) => (repo.write(files), (await watch.next()).value);
    deepStrictEqual((await after({}) as Plan).selected_tests, []);
    deepStrictEqual((await after(EDIT_GROSS) as Plan).selected_tests, ["tests/test_cart.py", "tests/test_price.py"]);
    match((await after({ ...EDIT_BOTH, "impactweave.yaml": "links: [" }) as UserError).message, /impactweave.yaml/);
    deepStrictEqual((await after({ "impactweave.yaml": "links: []" }) as Plan).selected_tests, [
      "tests/test_discount.py",
    ]);
    await watch.return(undefined);
  } finally {
    workspace.close();
  }
});

Deno.test("watch prints one JSON plan a line, and ends when its reader does", async () => {
  using repo = Repo.create(SHOP);
  const closing = new AbortController();
  const { code, stdout } = await runInProcess([
    "watch",
    "--repo",
    repo.root,
    "--working-tree",
    "--json",
    "--interval",
    "10",
  ], {
    closed: closing.signal,
    onWrite: ({ stdout }) => stdout.split("\n").length > 2 ? closing.abort() : repo.write(EDIT_GROSS),
  });
  const counts = stdout.trim().split("\n").map((line) => JSON.parse(line).selected_tests.length);
  deepStrictEqual([code, counts], [0, [0, 2]]);
});
