import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { cpSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Repo } from "../support/repo.ts";
import { pipeToShell, planAsScript } from "../support/shell.ts";

const API = ["api/orders", "api/price"];
const WEB = ["web/money", "web/status"];
const GENERATED = ["api/orders", "browser", "web/status"];

/** The kind of change, the file, its text before and after, and the tests that must run, and no others. */
const CHANGES: [string, string, string, string, string[]][] = [
  ["a Python function", "api/shop/price.py", "net * 1.2", "1.2 * net", ["api/price", "browser"]],
  ["a function that only a deselected test reaches", "api/shop/price.py", "net / 10", "net * 0.1", ["browser"]],
  ["a TypeScript function", "web/src/money.ts", "toFixed(2)", "toFixed(1 + 1)", ["web/money"]],
  ["the schema", "schema/order.json", '"paid"', '"paid", "sent"', GENERATED],
  ["code that the generator calls", "scripts/naming.py", "name.upper()", "str.upper(name)", GENERATED],
  ["the front end's lockfile", "web/deno.lock", '"5"', '"5", "remote": {}', WEB],
  ["the API's requirements", "requirements/test.txt", "pytest", "pytest>=8", API],
  ["the API's image", "api/Dockerfile", "3.13", "3.14", API],
  ["the browser suite", "e2e/checkout.py", "timeout=120", "timeout=121", ["browser"]],
  ["prose", "README.md", "# Shop", "# The shop", []],
  ["the manifest", "impactweave.yaml", "[0, 5]", "[5, 0]", [...API, "browser", ...WEB]],
];

Deno.test("the commands planned for a monorepo run just the tests that each kind of change needs", async (t) => {
  using repo = Repo.create();
  cpSync(fileURLToPath(new URL("../../fixtures/monorepo", import.meta.url)), repo.root, { recursive: true });
  repo.commit();

  async function runAfter(path: string, before: string, after: string, ...options: string[]) {
    repo.git("checkout", "--quiet", "--", ".");
    ok(repo.read(path).includes(before));
    repo.write({ [path]: repo.read(path).replace(before, after) });
    strictEqual((await pipeToShell("python3 scripts/generate.py", repo.root)).code, 0);
    const plan = await planAsScript(repo.root, options);
    strictEqual(plan.code, 0, plan.stderr);
    // The script finds the root from any folder.
    const { code, stdout, stderr } = await pipeToShell(plan.stdout, repo.path("web"));
    const ran = [...stdout.matchAll(/ran:([a-z/]+)/g)].map(([, name]) => name);
    return { outcome: { code, ran: [...new Set(ran)].sort() }, log: plan.stdout + stdout + stderr };
  }

  for (const [kind, path, before, after, ran] of CHANGES) {
    await t.step(kind, async () => {
      const { outcome, log } = await runAfter(path, before, after);
      deepStrictEqual(outcome, { code: 0, ran }, `${JSON.stringify(outcome)}\n${log}`);
    });
  }

  await t.step("a break fails the job of the suite that it reaches, and no other's", async () => {
    const job = async (suite: string) =>
      (await runAfter("schema/order.json", '"paid"', '"settled"', "--suite", suite)).outcome;
    deepStrictEqual(await job("frontend"), { code: 1, ran: ["web/status"] });
    deepStrictEqual(await job("backend"), { code: 0, ran: ["api/orders"] });
  });
});
