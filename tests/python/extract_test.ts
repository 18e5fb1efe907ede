import { deepStrictEqual, ok } from "node:assert";
import { qualifiedNames } from "../../src/graph/link/file_scope.ts";
import { loadExtractor } from "../../src/languages/python/extract/extract_python.ts";
import { MemoryRepository, parseCases } from "../support/cases.ts";
import { damaged } from "../support/damage.ts";

const extract = await loadExtractor();

Deno.test("python: units have their kinds, lines and test ids", () => {
  const facts = extract(`RATE = 1
@cache
def rate():
    "Why."
    return RATE
class TestCart:
    size = 1
    class TestEmpty:
        async def test_total(self):
            pass
def test_rate(): pass
`);
  const names = qualifiedNames(facts);
  deepStrictEqual(facts.units.map((unit, at) => [names[at], unit.kind, unit.line, unit.endLine, unit.test]).slice(1), [
    ["RATE", "variable", 1, 1, undefined],
    ["rate", "function", 2, 5, undefined],
    ["TestCart", "class", 6, 10, undefined],
    ["TestCart.size", "variable", 7, 7, undefined],
    ["TestCart.TestEmpty", "class", 8, 10, undefined],
    ["TestCart.TestEmpty.test_total", "method", 9, 10, "TestCart::TestEmpty::test_total"],
    ["test_rate", "test", 11, 11, "test_rate"],
  ]);
  deepStrictEqual(facts.units[2].bodyLine, 5);
});

Deno.test("python: the extractor does not throw on damaged source", () => {
  const sources = new Set(
    ["python", "python_frameworks", "python_django"]
      .flatMap((name) => parseCases(Deno.readTextFileSync(new URL(`../cases/${name}.txt`, import.meta.url))))
      .flatMap(({ base }) => Object.entries(base).flatMap(([path, text]) => path.endsWith(".py") && text || [])),
  );
  const copies = Number(Deno.env.get("PROPERTY_SEEDS") ?? 8);
  let broken = 0;
  [...sources].forEach((source, seed) => {
    for (const bytes of damaged(new TextEncoder().encode(source), seed, copies)) {
      const text = new TextDecoder().decode(bytes);
      try {
        broken += Number(extract(text).broken ?? false);
      } catch (cause) {
        throw new Error(text, { cause });
      }
    }
  });
  ok(broken > sources.size);
});

Deno.test("python: commands go through the project's launcher, from its folder", async () => {
  const files = { "uv.lock": "", "api/pytest.ini": "", "api/test_a.py": "def test_a(): pass" };
  const { impact: { runners: [runner] }, commandsFor } = await new MemoryRepository().analyse(files, files);
  deepStrictEqual(commandsFor(runner, ["api/test_a.py"]), [
    { cwd: "api", argv: ["uv", "run", "python", "-m", "pytest", "test_a.py"] },
  ]);
});

Deno.test("python: each runner names files in its own way", async () => {
  const unit = "import unittest\nclass T(unittest.TestCase):\n    def test_it(self): pass";
  const commands = async (files) => {
    const { impact: { runners: [runner] }, commandsFor } = await new MemoryRepository().analyse(files, files);
    return [runner.tests, undefined].map((tests) =>
      commandsFor(runner, tests).map(({ argv }) => argv.slice(1).join(" "))
    );
  };
  deepStrictEqual(await commands({ "tests/pytest.ini": "", "tests/a/test_[b].py": unit, "tests/test_c.py": unit }), [
    ["-m pytest tests/a tests/test_c.py"],
    ["-m pytest tests"],
  ]);
  deepStrictEqual(await commands({ "test_a.py": unit, "checks/test_[b].py": unit }), [
    ["-m unittest test_a.py", "-m unittest discover -s checks -p test_[[]b].py"],
    ["-m unittest discover", "-m unittest discover -s checks"],
  ]);
  deepStrictEqual(await commands({ "manage.py": "", "shop/tests.py": unit }), [
    ["manage.py test shop.tests"],
    ["manage.py test"],
  ]);
});
