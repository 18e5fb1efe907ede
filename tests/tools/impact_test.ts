import { deepStrictEqual, equal, ok } from "node:assert/strict";
import { type Files, Repo } from "../support/repo.ts";
import { callOnce, column, edit, type Json, openTools, SHOP } from "./support.ts";

const brief = (rows: Json[]) => rows.map((row) => `${row.name} ${row.source} ${row.score ?? row.relevance}`);
const filesOf = (rows: Json[]) => [...new Set(column(rows, "file_path"))].sort();

Deno.test("diff_impact names single tests, direct ones first, and leaves out their neighbours", async () => {
  using repo = Repo.create(SHOP);
  using tools = await openTools(repo);
  deepStrictEqual(await tools.call("diff_impact"), {
    status: "no_changes",
    ref: "HEAD",
    branch: "main",
    message: "Nothing differs from HEAD.",
  });
  edit(repo, "shop/price.py", "1.2", "1.3");
  const rows = await tools.call("diff_impact");
  deepStrictEqual(rows[0], {
    test_id: "tests/test_price.py::test_gross",
    file_path: "tests/test_price.py",
    name: "test_gross",
    reason: "reaches gross in shop/price.py",
    score: 0.4,
    source: "direct",
  });
  // 0.45 × 0.88 × 0.4
  deepStrictEqual(brief(rows.slice(1)), ["TestCart::test_total import_graph 0.1584"]);

  repo.write({ "shop/price.py": `# A comment\n${SHOP["shop/price.py"]}` });
  deepStrictEqual(await tools.call("diff_impact"), []);
});

Deno.test("an edit to a def line, a decorator or a method names the right unit", async () => {
  const source =
    "import functools\n\n\ndef first():\n    return 1\n\n\n@functools.wraps(int)\ndef second():\n    return 2\n\n\n" +
    "class Box:\n    def third(self):\n        return 3\n\n    def fourth(self):\n        return 4\n";
  const calls = { first: "m.first()", second: "m.second()", third: "m.Box().third()", fourth: "m.Box().fourth()" };
  const tests = Object.entries(calls).map(([name, call]) => `def test_${name}():\n    ${call}\n`).join("\n\n");
  using repo = Repo.create({ "m.py": source, "test_m.py": `import m\n\n\n${tests}` });
  using tools = await openTools(repo);
  const edits = [["def second()", "def second(x=0)", "second"], ["wraps(int)", "wraps(str)", "second"], [
    "return 4",
    "return 5",
    "fourth",
  ]];
  for (const [from, to, unit] of edits) {
    repo.write({ "m.py": source.replace(from, to) });
    const direct = (await tools.call("diff_impact")).filter((row: Json) => row.source === "direct");
    deepStrictEqual(brief(direct), [`test_${unit} direct 1`], to);
  }
});

Deno.test("an edit is seen in a linked worktree, in größe.py, and in a configuration file alone", async () => {
  using repo = Repo.create({
    ...SHOP,
    "größe.py": "def size():\n    return 1\n",
    "tests/test_size.py": "from größe import size\n\n\ndef test_size():\n    assert size()\n",
  });
  using linked = new Repo();
  repo.git("worktree", "add", "--quiet", "--detach", linked.root);
  edit(linked, "größe.py", "1", "2");
  deepStrictEqual(column(await callOnce(linked, "diff_impact"), "name"), ["test_size"]);
  equal((await callOnce(repo, "diff_impact")).status, "no_changes");

  edit(repo, "pytest.ini", "[pytest]", "[pytest]\naddopts = -x");
  const rows = await callOnce(repo, "diff_impact");
  deepStrictEqual([rows.length, new Set(rows.map((row: Json) => `${row.source} ${row.score}`))], [
    5,
    new Set(["plan 1"]),
  ]);
});

Deno.test("of 40 related and 40 unrelated tests, exactly the first 40 are named", async () => {
  const testsOf = (name: string) =>
    Array.from(
      { length: 40 },
      (_, at) => [`tests/test_${name}_${at}.py`, `from shop import ${name}\n\n\ndef test_it():\n    ${name}.run()\n`],
    );
  const run = "def run():\n    return 1\n";
  using repo = Repo.create({
    "shop/__init__.py": "from . import near, far\n",
    "shop/near.py": run,
    "shop/far.py": run,
    ...Object.fromEntries([...testsOf("near"), ...testsOf("far")]),
  });
  edit(repo, "shop/near.py", "1", "2");
  const expected = testsOf("near").map(([path]) => `${path}::test_it`).sort();
  deepStrictEqual(column(await callOnce(repo, "diff_impact"), "test_id"), expected);
});

Deno.test("diff_impact never omits a test file that test_plan would run", async () => {
  const manifest =
    "tests:\n  - {id: lint, command: [ruff], always: true}\ntest_policy: {discover: true, tracked_paths: [uv.lock]}\n";
  const conftest =
    "import pytest\nfrom shop.mail import send\n\n\n@pytest.fixture(autouse=True)\ndef mail():\n    send(1)\n";
  using repo = Repo.create({
    ...SHOP,
    "impactweave.yaml": manifest,
    "tests/conftest.py": conftest,
    "tests/test_empty.py": "import shop.price\n",
  });
  using tools = await openTools(repo);
  const changes: Files[] = [
    { "shop/mail.py": "def send(to):\n    return 0\n" },
    { "shop/price.py": "def gross(:\n" },
    { "shop/price.py": null },
    { "uv.lock": "" },
    { "mystery.bin": "" },
    { "tests/test_new.py": "def test_new():\n    pass\n" },
    { "tests/test_cart.py": SHOP["tests/test_cart.py"].replace("== 1\n", "== 2\n") },
  ];
  for (const change of changes) {
    repo.write(change);
    const plan = await tools.call("test_plan", { working_tree: true });
    const rows = await tools.call("diff_impact");
    ok(plan.selected_test_files.length > 0);
    deepStrictEqual(filesOf(rows), ["", ...plan.selected_test_files.toSorted()], Object.keys(change)[0]);
    ok(column(rows, "test_id").includes("lint"));
    repo.git("stash", "--quiet", "--include-untracked");
  }
});

Deno.test("a fixture or a class's set-up brings in just the tests that have it", async () => {
  using repo = Repo.create({
    ...SHOP,
    "tests/conftest.py":
      "import pytest\nfrom shop.mail import send\n\n\n@pytest.fixture\ndef sent():\n    return send(1)\n",
    "tests/test_mail.py": `import unittest
from shop.mail import send


def test_with(sent):
    pass


def test_without():
    pass


class TestSetUp(unittest.TestCase):
    def setUp(self):
        send(2)

    def test_in_class(self):
        pass
`,
  });
  edit(repo, "shop/mail.py", "return to", "return [to]");
  deepStrictEqual(column(await callOnce(repo, "diff_impact"), "name"), ["TestSetUp::test_in_class", "test_with"]);
});

Deno.test("on a branch the diff starts at the merge base, and ref names another start", async () => {
  using repo = Repo.create(SHOP);
  repo.git("switch", "--quiet", "--create", "topic");
  edit(repo, "shop/cart.py", "len(self.items)", "0");
  repo.commit();
  using tools = await openTools(repo);
  deepStrictEqual(column(await tools.call("diff_impact"), "name"), ["TestCart::test_count"]);
  equal((await tools.call("diff_impact", { ref: "HEAD" })).branch, "topic");
  equal((await tools.call("diff_impact", { ref: "nowhere" })).status, "git_error");
});

Deno.test("impact narrows to functions, and weighs a test by how near it lies", async () => {
  const test = "from a.b.code import f\n\n\ndef test_f():\n    f()\n";
  using repo = Repo.create({
    ...SHOP,
    "a/b/code.py": "def f():\n    pass\n",
    ...Object.fromEntries(["a/b", "a/c", "a/c/d", "z"].map((folder, at) => [`${folder}/test_${at}.py`, test])),
  });
  using tools = await openTools(repo);
  deepStrictEqual(column(await tools.call("impact", { files: ["a/b/code.py"] }), "score"), [1, 0.8, 0.6, 0.4]);
  const names = async (...functions: string[]) =>
    column(await tools.call("impact", { files: ["shop"], functions }), "name");
  deepStrictEqual(await names("count"), ["TestCart::test_count"]);
  deepStrictEqual(await names("gross"), ["test_gross", "TestCart::test_total"]);
  deepStrictEqual(await names("Cart"), ["TestCart::test_count", "TestCart::test_total"]);
  deepStrictEqual(await names("discount"), []);
  equal((await tools.call("impact", { files: ["shop"], functions: ["nope"] })).status, "not_found");
});

Deno.test("a file that changes with another brings in that one's tests", async () => {
  using repo = Repo.create(SHOP);
  repo.commit({
    "shop/mail.py": "def send(to):\n    return 1\n",
    "shop/price.py": SHOP["shop/price.py"].replace("0.9", "0.8"),
  });
  const rows = await callOnce(repo, "impact", { files: ["shop/mail.py"] });
  deepStrictEqual(brief(rows), ["test_gross co_change 0.2"]);
});

Deno.test("suggest_tests falls back on names, and answers for a folder", async () => {
  using repo = Repo.create({
    ...SHOP,
    "shop/cart_export.py": "def export():\n    pass\n",
    "tests/test_mail.py": "def test_by_name():\n    pass\n",
  });
  using tools = await openTools(repo);
  const suggest = (file_path: string, more = {}) => tools.call("suggest_tests", { file_path, ...more });
  deepStrictEqual(brief(await suggest("shop/mail.py")), ["test_by_name direct 0.2"]);
  deepStrictEqual(await suggest("shop/cart_export.py"), []);
  const fallback = await suggest("shop/cart_export.py", { fallback_to_all: true });
  deepStrictEqual(brief(fallback).slice(1, 3), ["TestCart::test_total fallback 0.5", "test_by_name fallback 0.1"]);

  repo.write({ "tests/test_export.py": "from shop.cart_export import export\n\n\ndef test_export():\n    export()\n" });
  deepStrictEqual(await suggest("shop/cart_export.py"), []);
  deepStrictEqual(column(await suggest("shop/cart_export.py", { working_tree: true }), "name"), ["test_export"]);

  const { result, page } = await tools.answer("suggest_tests", { directory: "shop", offset: 1, limit: 1 });
  deepStrictEqual(result, { "shop/cart.py": (await suggest("shop/cart.py")).slice(0, 1) });
  deepStrictEqual([page.result, page["shop/cart.py"].total], [{ total: 5, offset: 1, returned: 1 }, 2]);
});

Deno.test("why agrees with test_plan, for a ref or for files", async () => {
  using repo = Repo.create(SHOP);
  using tools = await openTools(repo);
  edit(repo, "shop/price.py", "1.2", "1.3");
  const reached = await tools.call("why", { test_id: "tests/test_cart.py", ref: "HEAD" });
  deepStrictEqual([reached.selected, reached.chain], [true, ["shop/price.py", "shop/cart.py", "tests/test_cart.py"]]);
  equal((await tools.call("why", { test_id: "tests/test_cart.py", files: ["shop/mail.py"] })).selected, false);
});

Deno.test("any partner of a busy file counts, but a hub keeps only its close ones", async () => {
  const others = Object.fromEntries(Array.from({ length: 10 }, (_, at) => [`shop/part_${at}.py`, "A = 1\n"]));
  using repo = Repo.create(SHOP);
  let edits = 0;
  const commitWithMail = (times: number, paths: string[]) => {
    for (let time = 0; time < times; time++) {
      const files = { ...SHOP, ...others };
      repo.commit(Object.fromEntries(["shop/mail.py", ...paths].map((path) => [path, `${files[path]}# ${edits++}\n`])));
    }
  };
  commitWithMail(2, ["shop/price.py"]);
  commitWithMail(10, []);
  deepStrictEqual(brief(await callOnce(repo, "impact", { files: ["shop/mail.py"] })), ["test_gross co_change 0.2"]);
  commitWithMail(4, ["shop/cart.py", ...Object.keys(others)]);
  deepStrictEqual(filesOf(await callOnce(repo, "impact", { files: ["shop/mail.py"] })), ["tests/test_cart.py"]);
});

Deno.test("a JavaScript test's name is what a runner's filter takes", async () => {
  using repo = Repo.create({
    "package.json": '{"devDependencies": {"jest": "30"}}',
    "sum.js": "exports.sum = (a, b) => a + b;\n",
    "sum.test.js": `const { sum } = require("./sum");
describe("sum", () => {
  test("adds", () => sum(1, 2));
  test.each([1, 2])("doubles %i", (n) => sum(n, n));
});
for (const n of [1, 2]) test(\`\${n} stays\`, () => sum(n, 0));
`,
  });
  const names = column(await callOnce(repo, "impact", { files: ["sum.js"] }), "name");
  deepStrictEqual(names.sort(), ["sum adds", "sum doubles", "sum.test.js"]);
});
