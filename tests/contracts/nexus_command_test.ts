import { deepStrictEqual, match, strictEqual } from "node:assert";
import { fileURLToPath } from "node:url";
import { openWorkspace } from "../../src/adapters/open_workspace.ts";
import { callTool } from "../../src/app/tools/call_tool.ts";
import { Checkout } from "../../src/app/tools/checkout.ts";
import { toolNamed } from "../../src/app/tools/tool_table.ts";
import type { NexusReport } from "../../src/contracts/nexus_report.ts";
import { runCli } from "../support/cli.ts";
import { runInProcess } from "../support/in_process.ts";
import { type Files, Folder, Repo } from "../support/repo.ts";

const fixture = (name: string) =>
  Deno.readTextFileSync(fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url)));
const [OPENAPI, ASYNCAPI, ORDER] = ["openapi.yaml", "asyncapi.yaml", "order.schema.json"].map((name) =>
  fixture(`contracts/shop/${name}`)
);
const SHOP = { "api/openapi.yaml": OPENAPI, "api/order.schema.json": ORDER, "events.yaml": ASYNCAPI };
const LOOSER_ORDER = ORDER.replace('["id", "total"]', '["id"]');
const TIGHTER_ORDER = ORDER.replace('["id", "total"]', '["id", "total", "status"]');
const MANIFEST = `contracts:
  - { name: orders, file: api/openapi.yaml }
  - { name: events, file: events.yaml }
edges:
  - { producer: shop, consumer: billing, contract: orders }
graph_edges:
  - { source: billing, target: ledger, kind: calls }
tests:
  - { id: pact, command: [pact], contracts: [orders] }
  - { id: ledger, command: [ledger], components: [ledger] }
  - { id: mail, command: [mail], contracts: [events], components: [mailer] }
`;

function nexus(repo: Folder, ...args: string[]) {
  return runInProcess(["nexus", "--repo", repo.root, ...args]);
}

async function judge(base: Files, edits: Files, ...args: string[]) {
  using repo = Repo.create(base);
  const { stdout, stderr } = await nexus(repo.write(edits), "--base", "main", "--json", ...args);
  const output = stdout ? JSON.parse(stdout) : {};
  const report: NexusReport | undefined = "verdict" in output ? output : undefined;
  return [
    report?.verdict ?? stderr,
    ...report?.changes.map((one) => `${one.contract} ${one.rule} ${one.file}:${one.line}`) ?? [],
  ];
}

Deno.test("the example manifest runs outside a repository, under the real permissions", async () => {
  using folder = new Folder().write({ "nexus.yaml": fixture("nexus.yaml") });
  const { code, stdout } = await runCli(["plan", "nexus.yaml", "--now", "2026-11-10", "--format", "text"], {
    cwd: folder.root,
  });
  strictEqual(code, 1);
  strictEqual(
    stdout,
    `fail: 2 breaking changes reaching 3 consumers, 2 compatible changes

Breaking
  orders /currency
    enum values removed: "GBP"  nexus.yaml:24
  orders /customer/id
    field removed  nexus.yaml:22

Compatible
  orders /note
    optional field added  nexus.yaml:26
  orders /quantity
    maximum raised from 100 to 500  nexus.yaml:25

Consumers
  revenue     declared                         score 95  contract:orders -> billing -> revenue
  storefront  declared                         score 95  contract:orders -> storefront
  billing     observed (gateway-traces, 0.95)  score 75  contract:orders -> billing
`,
  );
});

Deno.test("a schema that an API refers to is judged there, in its direction", async () => {
  deepStrictEqual(await judge(SHOP, { "api/order.schema.json": LOOSER_ORDER }), [
    "fail",
    "api/openapi.yaml made-optional api/order.schema.json:8",
  ]);
  strictEqual((await judge(SHOP, { "api/order.schema.json": TIGHTER_ORDER }))[0], "pass");
  strictEqual((await judge({ "order.json": ORDER }, { "order.json": TIGHTER_ORDER }))[0], "fail");
});

Deno.test("an edit to a schema that other schemas refer to is told once", async () => {
  const base = { "cart.schema.json": '{ "type": "array", "items": { "$ref": "order.json" } }', "order.json": ORDER };
  deepStrictEqual(await judge(base, { "order.json": LOOSER_ORDER }), ["fail", "order.json made-optional order.json:8"]);
});

Deno.test("files that are no contracts, and broken contracts that the change leaves alone, do not count", async () => {
  const base = { ...SHOP, "old.yaml": "swagger: '2.0'", "package.json": '{"dependencies": {"openapi": "1.0.0"}}' };
  const settings = {
    "package.json": "{",
    "app.yml": "openapi:\n  title: x",
    "tsconfig.json": '{"$schema": "https://example.com/s"}',
  };
  deepStrictEqual(await judge(base, settings), ["pass"]);
  match((await judge(base, { "old.yaml": "swagger: '2.0'\npaths: {}" }))[0], /old.yaml:1: cannot read swagger/);
});

Deno.test("a contract that is saved another way, moved, or split differently is the same contract", async () => {
  deepStrictEqual(await judge(SHOP, { "events.yaml": `\uFEFF${ASYNCAPI.replaceAll("\n", "\r\n")}` }), ["pass"]);
  const renamed = {
    "api/order.schema.json": null,
    "api/o.json": ORDER,
    "api/openapi.yaml": OPENAPI.replace("order.schema", "o"),
  };
  deepStrictEqual(await judge(SHOP, renamed), ["pass"]);
  deepStrictEqual(await judge(SHOP, { "events.yaml": null, "bus.yml": ASYNCAPI }), ["pass"]);
  const moved = { "events.yaml": null, "bus.yml": ASYNCAPI.replace("[carrier]", "[]") };
  deepStrictEqual(await judge(SHOP, moved), ["fail", "bus.yml made-optional bus.yml:32"]);
  const listed = { ...moved, "impactweave.yaml": MANIFEST.replace("events.yaml", "bus.yml") };
  deepStrictEqual(await judge(SHOP, listed), ["review", "events made-optional bus.yml:32"]);
});

Deno.test("a contract that is deleted, emptied or left dangling never passes", async () => {
  deepStrictEqual(await judge(SHOP, { "events.yaml": null }), ["fail", "events.yaml contract-removed events.yaml:1"]);
  match((await judge(SHOP, { "events.yaml": "" }))[0], /events.yaml:1: it is empty/);
  match((await judge(SHOP, { "api/order.schema.json": null }))[0], /api\/openapi.yaml:23: cannot follow/);
  match(
    (await judge(SHOP, { "impactweave.yaml": MANIFEST.replace("events.yaml", "event.yaml") }))[0],
    /yaml:3: neither/,
  );
});

Deno.test("a file that is only said to have changed needs review", async () => {
  using repo = Repo.create(SHOP);
  const { code, stdout } = await nexus(repo, "--changed", "events.yaml");
  strictEqual(code, 1);
  match(stdout, /`review`[^]*no other version of it is known/);
});

Deno.test("a listed contract may be a symlink", async () => {
  using repo = Repo.create();
  Deno.symlinkSync("v1/events.yaml", repo.path("events.yaml"));
  repo.commit({
    "v1/events.yaml": ASYNCAPI,
    "impactweave.yaml": "contracts: [{ name: e, file: events.yaml }]\nstrict: false",
  });
  repo.write({ "v1/events.yaml": ASYNCAPI.replace("[carrier]", "[]") });
  const { code, stdout } = await nexus(repo, "--working-tree", "--format", "text");
  strictEqual(code, 0);
  match(stdout, /^warn: 1 breaking change\n[^]*v1\/events.yaml:32/);
});

Deno.test("a head that is not checked out is judged with its own manifest, and SARIF points at its line", async () => {
  using repo = Repo.create(SHOP);
  repo.git("switch", "--quiet", "--create", "topic");
  repo.commit({ "impactweave.yaml": MANIFEST, "api/openapi.yaml": OPENAPI.replace("maximum: 100", "maximum: 50") });
  repo.git("switch", "--quiet", "main");
  const { code } = await nexus(repo, "--base", "main", "--head", "topic", "-f", "sarif", "-o", repo.path("out.sarif"));
  const [result, ...others] = JSON.parse(repo.read("out.sarif")).runs[0].results;
  deepStrictEqual([code, others, result.ruleId, result.level], [1, [], "bound-tightened", "error"]);
  match(result.message.text, /maximum lowered from 100 to 50. It reaches billing and ledger/);
  deepStrictEqual(result.locations[0].physicalLocation, {
    artifactLocation: { uri: "api/openapi.yaml" },
    region: { startLine: 15 },
  });
});

Deno.test("with no base to compare with, there is no verdict", async () => {
  using repo = Repo.create(SHOP);
  repo.commit({ "events.yaml": null });
  using shallow = repo.clone("--depth=1");
  using folder = new Folder();
  for (const [where, message] of [[shallow, /the base is unknown/], [folder, /not a git repository/]] as const) {
    const { code, stdout, stderr } = await nexus(where, "--base", "HEAD~1");
    deepStrictEqual([code, stdout], [2, ""]);
    match(stderr, message);
  }
});

Deno.test("validate reads the contract files that a manifest lists", async () => {
  using repo = Repo.create({ ...SHOP, "impactweave.yaml": MANIFEST });
  const validate = () => runInProcess(["validate", "--repo", repo.root]);
  strictEqual((await validate()).code, 0);
  repo.write({ "events.yaml": null, "api/order.schema.json": ORDER.replace('"#"', '"#/none"') });
  const { code, stderr } = await validate();
  strictEqual(code, 2);
  match(
    stderr,
    /impactweave.yaml:2: .*order.schema.json:10: cannot follow.*\n.*impactweave.yaml:3: .*no file "events.yaml"/,
  );
});

Deno.test("a test plan selects the targets of a contract that breaks or is in doubt, and of its consumers", async () => {
  using repo = Repo.create({ ...SHOP, "impactweave.yaml": MANIFEST });
  const plan = async (order: string) => {
    repo.write({ "api/order.schema.json": order });
    return JSON.parse((await runInProcess(["test-plan", "--repo", repo.root, "--working-tree", "--json"])).stdout);
  };
  const broken = await plan(LOOSER_ORDER);
  deepStrictEqual([broken.verdict, broken.selected_tests.toSorted()], ["safe_subset", ["ledger", "pact"]]);
  match(JSON.stringify(broken.decisions), /a breaking change to the contract orders, which ledger consumes/);
  deepStrictEqual((await plan(ORDER.replace('"paid"', '"paid", "lost"'))).selected_tests.toSorted(), [
    "ledger",
    "pact",
  ]);
  deepStrictEqual((await plan(TIGHTER_ORDER)).selected_tests, []);
  strictEqual((await plan("{")).verdict, "full_suite");
});

Deno.test("with no repository to compare in, a contract that is said to change selects its targets", async () => {
  using folder = new Folder().write({ "impactweave.yaml": MANIFEST });
  const { stdout } = await runInProcess(["test-plan", "--repo", folder.root, "--json", "--changed", "events.yaml"]);
  deepStrictEqual(JSON.parse(stdout).selected_tests, ["mail"]);
});

Deno.test("the tools answer as their commands do", async () => {
  using repo = Repo.create({ ...SHOP, "impactweave.yaml": MANIFEST });
  repo.write({ "api/order.schema.json": LOOSER_ORDER, "bad.yaml": "max_hops: none" });
  const workspace = await openWorkspace({ repo: repo.root });
  try {
    const call = async (name: string, args: object) =>
      (await callTool(new Checkout(workspace), toolNamed(name)!, args, { caller: "http" })).result;
    deepStrictEqual(
      await call("nexus", { base: "main" }),
      JSON.parse((await nexus(repo, "--base", "main", "--json")).stdout),
    );
    for (const manifest of [repo.path("impactweave.yaml"), repo.path("bad.yaml")]) {
      const { stdout } = await runInProcess(["validate", manifest, "--repo", repo.root, "--json"]);
      deepStrictEqual(await call("validate", { manifest }), JSON.parse(stdout));
    }
  } finally {
    workspace.close();
  }
});
