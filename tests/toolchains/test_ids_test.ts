import { deepStrictEqual, match, ok } from "node:assert/strict";
import { runInProcess } from "../support/in_process.ts";
import { Repo } from "../support/repo.ts";
import { callOnce, column, edit, SHOP } from "../tools/support.ts";
import { MODULES } from "./node_modules.ts";

const TESTS = `import unittest

import pytest

from shop.price import gross


@pytest.mark.parametrize("net", [1, "a b"])
def test_cases(net):
    assert gross(net) > 1


def test_größe():
    gross(1)


class Shared:
    def test_inherited(self):
        gross(1)


class TestOuter(Shared):
    class TestInner:
        def test_nested(self):
            gross(1)


class Legacy(unittest.TestCase):
    def test_unittest(self):
        gross(1)
`;

Deno.test("pytest runs every id that diff_impact gives, and run records them under the same ids", async () => {
  using repo = Repo.create({ ...SHOP, "tests/more tests/test_kinds.py": TESTS });
  edit(repo, "shop/price.py", "net * 1.2", "1.2 * net");
  const ids = column(await callOnce(repo, "diff_impact"), "test_id");
  const { stdout } = await new Deno.Command("python3", { args: ["-m", "pytest", "-v", ...ids], cwd: repo.root })
    .output();
  const stdin = new TextDecoder().decode(stdout);
  match(stdin, /1 failed, 7 passed/);

  await runInProcess(["run", "--repo", repo.root], { stdin });
  const rows = (await callOnce(repo, "suggest_tests", { file_path: "shop/price.py" }))
    .filter(({ test_id }: { test_id: string }) => ids.includes(test_id));
  deepStrictEqual(column(rows, "health").sort(), ["broken", ...ids.slice(1).map(() => "passing")]);
});

const TITLES = `const ran = (name) => process.getBuiltinModule("node:fs").appendFileSync("ran.log", name + "\\n");
const { tax } = require("../tax.cjs");
describe("Tax", () => {
  describe("at home", () => {
    it("is low", () => { ran("low"); tax(); });
    it("is idle", () => { ran("idle"); });
  });
  for (const land of ["de", "fr"]) it(\`abroad in \${land}\`, () => { ran(land); tax(); });
});
`;

for (const [runner, ...filter] of [["jest", "-t"], ["vitest", "run", "--globals", "-t"], ["mocha", "-g"]]) {
  Deno.test(`${runner} runs each test by the file and the name that impact gives`, async () => {
    using repo = Repo.create({
      "package.json": JSON.stringify({ scripts: { test: `${runner} test` }, devDependencies: { [runner]: "*" } }),
      "tax.cjs": "exports.tax = () => 1;\n",
      "test/tax.test.js": TITLES,
    });
    const rows = await callOnce(repo, "impact", { files: ["tax.cjs"], functions: ["tax"] });
    for (const { file_path, name } of rows) {
      const args = [...filter, name, file_path];
      const { success, stderr } = await new Deno.Command(`${MODULES}/.bin/${runner}`, { args, cwd: repo.root })
        .output();
      ok(success, new TextDecoder().decode(stderr));
    }
    deepStrictEqual(repo.read("ran.log").trim().split("\n").sort(), ["de", "fr", "low"]);
  });
}
