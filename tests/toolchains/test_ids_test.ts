import { deepStrictEqual, match } from "node:assert/strict";
import { runInProcess } from "../support/in_process.ts";
import { Repo } from "../support/repo.ts";
import { callOnce, column, edit, SHOP } from "../tools/support.ts";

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
