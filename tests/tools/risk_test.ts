import { deepStrictEqual, equal, match, ok } from "node:assert/strict";
import { CodeView } from "../../src/app/insight/code_view.ts";
import { couplingThreshold } from "../../src/insight/history/co_change.ts";
import { Repo } from "../support/repo.ts";
import { callOnce, column, edit, type Json, openTools, removeStore, SHOP } from "./support.ts";

const rowFor = (path: string, { files }: Json) => files.find((row: Json) => row.file_path === path);
const gapIds = (rows: Json[]) => column(rows, "id").sort();

Deno.test("risk follows its formula, term by term", async () => {
  using repo = Repo.create(SHOP);
  edit(repo, "shop/price.py", "0.9", "0.8");
  repo.commit({ "shop/mail.py": "from shop.price import gross\n\n\ndef send(to):\n    return to\n" }, {
    author: "Ada <a@b.c>",
    date: "2026-01-10T00:00:00Z",
  });
  using tools = await openTools(repo);
  const map = await tools.call("risk_map");
  deepStrictEqual(rowFor("shop/price.py", map), {
    file_path: "shop/price.py",
    unit_name: null,
    // 0.35 × 0.1182 + 0.25 × 0.25 + 0.15 × 0.5 + 0.1 × 0.8 + 0.1 × 0.7222
    risk_score: 0.3311,
    shadow_edge_count: 0,
    dynamic_edge_count: 0,
    unknown_require_count: 0,
    hidden_risk_factor: 0,
    new_file_boost: 0,
    coupling_partners: [{ file: "shop/mail.py", co_commits: 2 }],
    import_partners: [{ file: "shop/cart.py" }, { file: "shop/mail.py" }],
    breakdown: {
      churn: 0.1182,
      coupling: 0.25,
      import_coupling: 0.25,
      cochange_coupling: 0.1,
      cochange_global: 0.1,
      cochange_branch: 0,
      coverage_gap: 0.5,
      coverage_fraction: 0.5,
      coverage_depth: 0.2,
      edge_type_quality: 1,
      author_concentration: 0.7222,
      test_instability: 0,
      hidden_risk: 0,
      new_file_boost: 0,
    },
  });
  equal(rowFor("shop/mail.py", map).breakdown.coverage_gap, 0.88);
  equal(
    rowFor("shop/mail.py", await tools.call("risk_map", { proximity_adjustment: false })).breakdown.coverage_gap,
    1,
  );
  deepStrictEqual(Object.keys(map._meta.uniform_components), ["test_instability"]);
  deepStrictEqual(column(map.files, "risk_score"), column(map.files, "risk_score").sort((a, b) => b - a));
  equal((await tools.call("risk_map", { exclude_tests: false, directory: "tests" })).files.length, 2);
});

Deno.test("untracked files count only when asked for, and then get the new-file boost", async () => {
  using repo = Repo.create(SHOP).write({ "shop/new.py": "def fresh():\n    pass\n", "shop/staged.py": "" });
  repo.git("add", "shop/staged.py");
  using tools = await openTools(repo);
  const without = await tools.call("risk_map");
  deepStrictEqual([rowFor("shop/new.py", without), rowFor("shop/staged.py", without).new_file_boost], [undefined, 0.5]);
  match(without._meta.warnings[0], /1 untracked source file/);
  equal(rowFor("shop/new.py", await tools.call("risk_map", { working_tree: true })).risk_score, 0.85);
  equal(
    rowFor("shop/new.py", await tools.call("risk_map", { working_tree: true, exclude_new_file_boost: true }))
      .risk_score,
    0.35,
  );
  deepStrictEqual(gapIds(await tools.call("test_gaps", { file_path: "shop/new.py" })), ["shop/new.py:fresh:function"]);
});

Deno.test("the first rows of a ranking are those of the whole", async () => {
  const body = (at: number, by: number) =>
    `def a():\n    return ${at % 3 >= by ? by : 0}\n\n\ndef b():\n    return ${at % 5 >= by ? by : 0}\n`;
  using repo = Repo.create();
  for (const by of [0, 1, 2, 3]) {
    const files = Array.from({ length: 30 }, (_, at) => [`m${at}.py`, body(at, by)]);
    repo.commit(Object.fromEntries(files), {
      author: `A${by} <${by}@example.com>`,
      date: `2026-01-0${2 * by + 1}T00:00:00Z`,
    });
  }
  using tools = await openTools(repo);
  const [risks, gaps] = [
    await tools.answer("risk_map", { limit: 3, offset: 2 }),
    await tools.answer("test_gaps", { limit: 4 }),
  ];
  const whole = await tools.call("risk_map");
  deepStrictEqual(risks.result, { ...whole, files: whole.files.slice(2, 5) });
  deepStrictEqual(gaps.result, (await tools.call("test_gaps")).slice(0, 4));
  deepStrictEqual([risks.page.files, gaps.page.result], [{ total: 30, offset: 2, returned: 3 }, {
    total: 60,
    offset: 0,
    returned: 4,
  }]);
});

Deno.test("coupling has a logarithmic threshold, skips sweeping commits, and risk counts the branch", async () => {
  deepStrictEqual([0, 1, 15, 16, 1000, 60_000].map(couplingThreshold), [2, 2, 2, 3, 5, 8]);
  using repo = Repo.create({ "a.py": "import b\n", "b.py": "import c\n", "c.py": "import a\n", "d.py": "" });
  repo.commit({ "a.py": "import b\nA = 1\n", "d.py": "D = 1\n" });
  const sweep = Object.fromEntries(Array.from({ length: 50 }, (_, at) => [`docs/${at}.md`, ""]));
  repo.commit({ ...sweep, "a.py": "import b\nA = 2\n", "b.py": "import c\nB = 2\n" });
  using tools = await openTools(repo);
  deepStrictEqual(await tools.call("coupling", { file_path: "d.py" }), {
    co_change_partners: [{
      file_a: "a.py",
      file_b: "d.py",
      co_commit_count: 2,
      last_co_commit: "2026-01-01T00:00:00+00:00",
    }],
    import_partners: [],
    co_change_breadth: 1,
    import_breadth: 0,
    cochange_coupling: 0.1,
    import_coupling: 0,
    effective_coupling: 0.1,
  });
  const breadth = async (min_count?: number) =>
    (await tools.call("coupling", { file_path: "a.py", min_count })).co_change_breadth;
  deepStrictEqual([await breadth(), await breadth(1), await breadth(3)], [1, 3, 0]);

  repo.git("switch", "--quiet", "--create", "topic");
  repo.commit({ "c.py": "import a\nC = 1\n", "e.py": "" });
  const map = await tools.call("risk_map");
  const { cochange_global, cochange_branch } = rowFor("e.py", map).breakdown;
  deepStrictEqual([cochange_global, cochange_branch, map._meta.branch_coupling_commits], [0, 0.1, 1]);
  deepStrictEqual(map._meta.cycles, [{ files: ["a.py", "b.py", "c.py"], length: 3 }]);
  const { co_changes, branch_co_changes, import_edges, commits } = await tools.call("stats");
  deepStrictEqual([co_changes, branch_co_changes, import_edges, commits], [1, 1, 3, 4]);
});

Deno.test("a gap is a unit that no test, helper or fixture refers to, and a resolved class beats a namesake", async () => {
  using repo = Repo.create({
    ...SHOP,
    "shop/order.py":
      "class Base:\n    def ship(self):\n        pass\n\n\nclass Order(Base):\n    def total(self):\n        pass\n",
    "tests/conftest.py":
      "import pytest\nfrom shop.order import Order\n\n\n@pytest.fixture\ndef order():\n    return Order()\n",
    "tests/helpers.py": "from shop import mail\n\n\ndef notify():\n    mail.send(1)\n",
    "tests/test_order.py":
      "from tests.helpers import notify\n\n\ndef test_ship(order):\n    order.ship()\n    notify()\n",
  });
  edit(repo, "shop/price.py", "0.9", "0.8");
  repo.commit({}, { date: "2026-01-10T00:00:00Z" });
  const gaps = await callOnce(repo, "test_gaps");
  deepStrictEqual(column(gaps, "id"), ["shop/price.py:discount:function", "shop/order.py:Order.total:method"]);
  const { line_start, line_end, churn_score, commit_count } = gaps[0];
  deepStrictEqual([line_start, line_end, churn_score, commit_count], [5, 6, 0.5909, 2]);
});

Deno.test("a computed import is hidden risk, and a test with no edge is tied to its namesake", async () => {
  using repo = Repo.create({
    "package.json": '{"devDependencies": {"vitest": "3"}}',
    "src/plugins/pay.js": "export function pay() {}\nexport const run = (code) => new Function(code);\n",
    "src/clock.js": "export function tick() {}\n",
    "test/load.test.js": 'test("loads", async () => { await import(`../src/plugins/${globalThis.name}.js`); });\n',
    "test/clock.test.js": 'test("ticks", () => {});\n',
  });
  const map = await callOnce(repo, "risk_map");
  const { dynamic_edge_count, hidden_risk_factor, unknown_require_count } = rowFor("src/plugins/pay.js", map);
  deepStrictEqual([dynamic_edge_count, hidden_risk_factor, unknown_require_count], [2, 0.015, 1]);
  const { shadow_edge_count, breakdown } = rowFor("src/clock.js", map);
  deepStrictEqual([shadow_edge_count, breakdown.coverage_fraction], [1, 1]);
});

const STALE = (rows: Json[]) => rows.map((row) => `${row.test_id} ${row.missing_code_id}`);

Deno.test("a renamed function, a renamed method and a deleted file are stale, on a fresh index too", async () => {
  using repo = Repo.create({
    ...SHOP,
    "util.py": "def slug():\n    pass\n",
    "tests/test_mail.py": "import json\nimport requests\nfrom shop.mail import send\nfrom util import slug\n\n\n" +
      "def test_send():\n    send(len(json.dumps(requests.nothing)))\n\n\ndef test_slug():\n    slug()\n",
  });
  const expected = [
    "tests/test_cart.py::TestCart::test_count shop/cart.py:Cart.count:method",
    "tests/test_mail.py::test_send shop/mail.py:send:function",
    "tests/test_mail.py::test_slug util.py:slug:function",
    "tests/test_price.py::test_gross shop/price.py:gross:function",
  ];
  {
    using tools = await openTools(repo);
    deepStrictEqual(await tools.call("stale_tests"), []);
    edit(repo, "shop/price.py", "def gross", "def with_tax");
    edit(repo, "shop/cart.py", "def count", "def size");
    repo.write({ "shop/mail.py": null, "util.py": null });
    deepStrictEqual(STALE(await tools.call("stale_tests")), expected);
  }
  repo.commit();
  removeStore(repo);
  deepStrictEqual(STALE(await callOnce(repo, "stale_tests")), expected);
  equal((await callOnce(repo, "triage")).summary.total_stale_tests, 4);
});

Deno.test("a function that went from a Go package is stale, and a built-in is not", async () => {
  using repo = Repo.create({
    "go.mod": "module example.com/shop\n\ngo 1.22\n",
    "price/price.go": "package price\n\nfunc Gross() int { return 1 }\nfunc Net() int { return 1 }\n",
    "price/price_test.go":
      'package price\n\nimport "testing"\n\nfunc TestGross(t *testing.T) { _ = Gross() + len("") }\n' +
      "func TestNet(t *testing.T) { Net() }\n",
  });
  edit(repo, "price/price.go", "Gross", "WithTax");
  deepStrictEqual(STALE(await callOnce(repo, "stale_tests")), [
    "price/price_test.go::TestGross price/price.go:Gross:function",
  ]);
});

Deno.test("with no edge at all, stale_tests says so", async () => {
  using repo = Repo.create({ "a.py": "def a():\n    pass\n" });
  equal((await callOnce(repo, "stale_tests")).status, "no_edges");
});

Deno.test("triage has the gaps of its top files only", async () => {
  using repo = Repo.create(SHOP);
  const { top_risk_files, test_gaps, summary } = await callOnce(repo, "triage", { top_n: 2 });
  deepStrictEqual(column(top_risk_files, "file_path"), ["shop/__init__.py", "shop/mail.py"]);
  deepStrictEqual([gapIds(test_gaps), summary.files_triaged, summary.total_test_gaps], [
    ["shop/mail.py:send:function"],
    2,
    1,
  ]);
});

Deno.test("a warm checkout answers as a new one does after each kind of edit", async () => {
  using repo = Repo.create({
    ...SHOP,
    "tests/test_late.py": "from shop import mail\n\n\ndef test_late(thing):\n    mail.post()\n    thing.weigh()\n",
  });
  using warm = await openTools(repo);
  const edits: Record<string, string | null>[] = [
    {},
    { "shop/mail.py": "def send(to):\n    return to\n\n\ndef post():\n    pass\n" },
    { "shop/scale.py": "class Scale:\n    def weigh(self):\n        pass\n" },
    {
      "tests/conftest.py":
        "import pytest\nfrom shop import price\n\n\n@pytest.fixture\ndef thing():\n    price.discount(1)\n",
    },
    {
      "tests/conftest.py":
        "import pytest\nfrom shop import mail\n\n\n@pytest.fixture\ndef thing():\n    mail.send(1)\n",
    },
    { "shop/cart.py": `${SHOP["shop/cart.py"]}\n    def __len__(self):\n        return 0\n` },
    { "tests/test_price.py": null },
  ];
  let last = "";
  for (const files of edits) {
    repo.write(files);
    using cold = await openTools(repo);
    const [a, b] = await Promise.all([warm, cold].map((tools) => tools.call("triage", { working_tree: true })));
    deepStrictEqual(a, b, Object.keys(files)[0]);
    ok(JSON.stringify(a) !== last);
    last = JSON.stringify(a);
  }
});

Deno.test("a test that uses many classes and unknown members keeps one loose end a member", async () => {
  const numbers = Array.from({ length: 40 }, (_, at) => at);
  using repo = Repo.create({
    "shapes.py": numbers.map((at) => `class Shape${at}:\n    pass\n`).join(""),
    "test_all.py": `import shapes\n\n\ndef test_all(x):\n${
      numbers.map((at) => `    x.m${at}(shapes.Shape${at}())\n`).join("")
    }`,
  });
  using tools = await openTools(repo);
  const context = { checkout: tools.checkout, progress() {}, warn() {} };
  const { surveys: [[, survey]] } = await (await CodeView.open(context as Json, {})).testEdges();
  equal(survey.looseEnds.length, 40);
});

Deno.test("stats tells imports in evaluated code and through a variable from the rest", async () => {
  using repo = Repo.create({
    "package.json": '{"devDependencies": {"jest": "30"}}',
    "a.js": "exports.a = () => 1;\n",
    "b.js": "exports.b = () => 1;\n",
    "a.test.js": `test("a", () => eval("require('./a')").a());\n`,
    "b.test.js": `const path = "./b";\ntest("b", () => require(path).b());\n`,
  });
  const { eval_import_edges, tainted_import_edges, dynamic_import_edges } =
    (await callOnce(repo, "stats")).shadow_graph;
  deepStrictEqual([eval_import_edges, tainted_import_edges, dynamic_import_edges], [1, 1, 1]);
  deepStrictEqual(rowFor("a.js", await callOnce(repo, "risk_map")).dynamic_edge_count, 1);
});

Deno.test("units that only stand in for routes, packages and modules are in no gap, count or plan", async () => {
  using repo = Repo.create({ "pytest.ini": "[pytest]\n" }).write({
    "site/urls.py":
      'from django.urls import path\n\n\ndef home(request):\n    pass\n\n\nurlpatterns = [path("", home)]\n',
    "go.mod": "module shop\n",
    "stock/stock.go": "package stock\n\nfunc Left() int { return 1 }\n",
    "Cargo.toml": '[package]\nname = "till"\nversion = "0.1.0"\n',
    "src/lib.rs": "mod sums;\n",
    "src/sums.rs": "pub fn total() {}\n",
  });
  using tools = await openTools(repo);
  deepStrictEqual(column(await tools.call("test_gaps", { working_tree: true }), "name"), ["home", "total", "Left"]);
  equal((await tools.call("analyze")).code_units_found, 3);
  const { changed_units } = await tools.call("test_plan", { working_tree: true });
  deepStrictEqual(column(changed_units, "name").filter(Boolean), ["home", "urlpatterns", "total", "Left"]);
});
