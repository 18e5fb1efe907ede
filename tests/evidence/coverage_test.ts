import { deepStrictEqual, match } from "node:assert";
import { NARROWING, Project } from "./project.ts";
import { sampleFiles, sampleReport } from "./samples.ts";

const PRICE = "api/shop/price.py";
const GROSS = "api/tests/test_gross.py";
const LABEL = "api/tests/test_label.py";

/** The sample project with its real coverage. Both tests refer to `spelled`, and only test_label runs it. */
async function measured(manifest = NARROWING, report = "coverage-lines.sqlite") {
  const project = new Project({ ...sampleFiles("api"), "impactweave.yaml": manifest });
  await project.json("record", project.out(report, sampleReport(report)));
  return project;
}

const editSpelled = (project: Project) => project.edit(PRICE, "euros", "crowns");

Deno.test("coverage skips a test only where the manifest allows it", async () => {
  using cautious = await measured("");
  editSpelled(cautious);
  deepStrictEqual(await cautious.selected(), [GROSS, LABEL]);
  for (const report of ["coverage-lines.sqlite", "coverage-arcs.sqlite", "coverage-contexts.json"]) {
    using project = await measured(NARROWING, report);
    editSpelled(project);
    const { selected_test_files, decisions } = await project.plan();
    deepStrictEqual(selected_test_files, [LABEL], report);
    match(decisions[0].reason, /coverage/);
  }
});

Deno.test("coverage survives edits elsewhere, but not one that may lead a test somewhere new", async () => {
  using project = await measured();
  project.edit(PRICE, "RATE = 2", "# Prices\n\n\nRATE = 2");
  project.repo.commit();
  editSpelled(project);
  deepStrictEqual(await project.selected(), [LABEL]);

  project.edit(PRICE, "crowns", "euros");
  project.edit(PRICE, "if short:", "if not short:");
  project.repo.commit();
  editSpelled(project);
  deepStrictEqual(await project.selected(), [GROSS, LABEL]);
});

Deno.test("coverage narrows nothing once it is stale, or once something unknown has changed", async () => {
  using project = await measured();
  editSpelled(project);
  deepStrictEqual(await project.selected("--now", "2026-06-30"), [LABEL]);
  deepStrictEqual(await project.selected("--now", "2026-07-02"), [GROSS, LABEL]);
  project.edit(PRICE, "crowns", "euros");
  project.repo.commit({ "rates.dat": "2" });
  editSpelled(project);
  deepStrictEqual(await project.selected(), [GROSS, LABEL]);
});

Deno.test("coverage never narrows what a trace cannot show", async () => {
  using project = await measured();
  const original = project.repo.read(PRICE);
  const edits = {
    "a variable": ["RATE = 2", "RATE = 3"],
    "load-time code": ["RATE = 2", "RATE = 2\nprint()"],
    "a default": ["def spelled(amount)", "def spelled(amount=1)"],
    "a removed name": ["def spelled(", "def written("],
    "a syntax error": ['return f"{amount} euros"', "return ("],
  };
  for (const [what, [from, to]] of Object.entries(edits)) {
    project.repo.write({
      [PRICE]: original.replace("euros", what === "a syntax error" ? "euros" : "crowns").replace(from, to),
    });
    deepStrictEqual(await project.selected(), [GROSS, LABEL], what);
  }
});

Deno.test("a test that failed, or has no coverage, is not narrowed", async () => {
  using project = await measured();
  project.repo.commit({ "api/tests/test_new.py": project.repo.read(GROSS) });
  const failure = '<testsuite><testcase classname="tests.test_gross" name="t"><failure/></testcase></testsuite>';
  await project.json("record", project.out("junit.xml", failure));
  editSpelled(project);
  deepStrictEqual((await project.selected()).toSorted(), [GROSS, LABEL, "api/tests/test_new.py"]);
});

/** Lines that ran, by context, as `coverage json --show-contexts` writes them. */
function contexts(files: Record<string, Record<string, number[]>>): string {
  const entries = Object.entries(files).map(([path, traces]) => {
    const lines = [...new Set(Object.values(traces).flat())];
    const namesOn = (line: number) => Object.keys(traces).filter((name) => traces[name].includes(line));
    return [path, { executed_lines: lines, contexts: Object.fromEntries(lines.map((line) => [line, namesOn(line)])) }];
  });
  return JSON.stringify({ files: Object.fromEntries(entries) });
}

const ONE = "test_one.py::test_it|run";
const TWO = "test_two.py::test_it|run";
const CALLS_LIB = "import lib\n\ndef test_it():\n    lib.outer()\n";
const INNER = "def inner():\n    return 1\n";

// In each, both tests depend on `inner`, and the trace shows it for test_one alone, if at all.
const HIDDEN_RUNS: Record<string, { files: Record<string, string>; ran: Record<string, Record<string, number[]>> }> = {
  "a cache": {
    files: { "lib.py": `${INNER}from functools import cache\n@cache\ndef outer():\n    return inner()\n` },
    ran: { "lib.py": { "": [1, 3, 4, 5], [ONE]: [2, 6], [TWO]: [] }, "test_two.py": { [TWO]: [4] } },
  },
  "a global that is filled once": {
    files: { "lib.py": `${INNER}kept = None\ndef outer():\n    global kept\n    kept = kept or inner()\n` },
    ran: { "lib.py": { [ONE]: [2, 6], [TWO]: [6] } },
  },
  "an attribute that is filled once": {
    files: {
      "lib.py": `${INNER}class Box:\n    kept = None\n    def get(self):\n        if self.kept is None:\n` +
        "            self.kept = inner()\n    def show(self):\n        return self.kept or self.get()\nouter = Box().show\n",
    },
    ran: { "lib.py": { [ONE]: [2, 6, 7, 9], [TWO]: [9] } },
  },
  "a call at load": {
    files: { "lib.py": `${INNER}kept = inner()\ndef outer():\n    return kept\n` },
    ran: { "lib.py": { "": [1, 2, 3, 4], [ONE]: [5], [TWO]: [5] } },
  },
  "a late import": {
    files: { "lib.py": `${INNER}def outer():\n    import late\n`, "late.py": "import lib\nkept = lib.inner()\n" },
    ran: { "lib.py": { [ONE]: [2, 4], [TWO]: [4] }, "late.py": { [ONE]: [1, 2] } },
  },
  "a fixture that is set up once": {
    files: { "lib.py": `${INNER}def outer():\n    return inner()\n` },
    ran: { "lib.py": { "test_one.py::test_it|setup": [2, 4] }, "test_two.py": { [TWO]: [4] } },
  },
  "a session's fixture": {
    files: {
      "lib.py": `${INNER}def outer():\n    return 0\n`,
      "conftest.py":
        'import pytest, lib\n@pytest.fixture(scope="session", autouse=True)\ndef data():\n    lib.inner()\n',
    },
    ran: { "lib.py": { "test_one.py::test_it|setup": [2], "test_one.py::test_more|setup": [2], [TWO]: [4] } },
  },
  "a child process": {
    files: {
      "lib.py": `${INNER}def outer():\n    return inner()\n`,
      "helpers.py":
        'import subprocess\ndef start():\n    subprocess.run(["python", "-c", "import lib; lib.outer()"])\n',
      "test_two.py": "import lib\nfrom helpers import start\ndef test_it():\n    start()\n    assert lib.inner\n",
    },
    ran: { "lib.py": { [ONE]: [2, 4] }, "test_two.py": { [TWO]: [4] } },
  },
  "a file that was not measured": {
    files: { "lib.py": `${INNER}def outer():\n    return inner()\n` },
    ran: { "test_one.py": { [ONE]: [4] }, "test_two.py": { [TWO]: [4] } },
  },
};

for (const [what, { files, ran }] of Object.entries(HIDDEN_RUNS)) {
  Deno.test(`coverage keeps a test whose run is hidden by ${what}`, async () => {
    using project = new Project({
      "test_one.py": CALLS_LIB,
      "test_two.py": CALLS_LIB,
      ...files,
      "impactweave.yaml": NARROWING,
    });
    deepStrictEqual((await project.json("record", project.out("c.json", contexts(ran)))).reports[0].test_files, 2);
    project.edit("lib.py", "return 1", "return 2");
    deepStrictEqual(await project.selected(), ["test_one.py", "test_two.py"]);
  });
}

Deno.test("a cache keeps only the tests that ask it, and what its built-in types' methods are called counts for nothing", async () => {
  const lib =
    "from functools import cache\nclass Row:\n    def split(self):\n        return 1\n@cache\ndef words(text):\n" +
    "    return text.split()\ndef outer(text=None, row=None):\n    if text:\n        words(text)\n    if row:\n        Row().split()\n";
  const THREE = "test_three.py::test_it|run";
  const tests = Object.fromEntries(["one", "two", "three"].map((name) => [`test_${name}.py`, CALLS_LIB]));
  using project = new Project({ ...tests, "lib.py": lib, "impactweave.yaml": NARROWING });
  const ran = {
    [ONE]: [4, 7, 9, 10, 11, 12],
    "test_one.py::test_more|run": [7, 9, 10, 11],
    [TWO]: [9, 10, 11],
    [THREE]: [9, 11],
  };
  await project.json("record", project.out("c.json", contexts({ "lib.py": ran })));
  project.edit("lib.py", "return 1", "return 2");
  deepStrictEqual(await project.selected(), ["test_one.py"]);
  project.repo.write({ "lib.py": lib.replace("text.split()", "text.split(' ')") });
  deepStrictEqual(await project.selected(), ["test_one.py", "test_two.py"]);
});

Deno.test("coverage adds a test that the graph cannot link, until a newer run shows otherwise", async () => {
  using project = new Project({
    "lib.py": "RATE = 1\ndef used():\n    return RATE\ndef other():\n    return 2\n",
    "test_one.py": "def test_it():\n    pass\n",
  });
  const lcov = (line: number) =>
    project.out("lcov.info", `SF:lib.py\nDA:1,1\nDA:2,1\nDA:4,1\nDA:${line},1\nend_of_record\n`);
  await project.json("record", lcov(3), "--test", "test_one.py");
  project.edit("lib.py", "return 2", "return 3");
  deepStrictEqual(await project.selected(), []);
  project.edit("lib.py", "RATE = 1", "RATE = 2");
  const { decisions: [{ selected, evidence_sources, via }] } = await project.plan();
  deepStrictEqual([selected, evidence_sources, via.at(-1)!.unit], [true, ["coverage"], "used"]);

  project.edit("lib.py", "return 3", "return 2");
  await project.json("record", lcov(5), "--test", "test_one.py");
  deepStrictEqual(await project.selected(), []);
});

Deno.test("coverage can belong to a declared target", async () => {
  const tests = [{ id: "smoke", command: ["make"], paths: ["smoke/**"] }, {
    id: "unit",
    command: ["pytest"],
    paths: ["api/**"],
  }];
  using project = new Project({ ...sampleFiles("api"), "impactweave.yaml": JSON.stringify({ tests }) });
  await project.json("record", project.out("c.xml", sampleReport("coverage-cobertura.xml")), "--test", "smoke");
  editSpelled(project);
  deepStrictEqual((await project.plan()).selected_tests, ["smoke", "unit"]);
});

for (const report of ["jest.lcov", "jest-cobertura.xml"]) {
  Deno.test(`${report}: a function that was only defined did not run`, async () => {
    const files = sampleFiles("web");
    const total = `${files["web/test/total.test.js"]}test.skip("counts", () => require("../src/cart.js").count([]));\n`;
    using project = new Project({ ...files, "web/test/total.test.js": total, "impactweave.yaml": NARROWING });
    await project.json("record", project.out(report, sampleReport(report)), "--test", "test/total.test.js");
    project.edit("web/src/cart.js", "prices.length", "0");
    deepStrictEqual(await project.selected(), ["web/test/count.test.js"]);
  });
}

Deno.test("a Go profile is read by its module, and one test still compiles what none runs", async () => {
  const files = sampleFiles("depot");
  using project = new Project({
    ...files,
    "depot/stock/left_test.go": 'package stock\n\nimport "testing"\n\nfunc TestLeft(t *testing.T) {\n\t_ = Left\n}\n',
    "impactweave.yaml": NARROWING,
  });
  await project.json("record", project.out("go.cover", sampleReport("go.cover")), "--test", "left_test.go");
  project.edit("depot/stock/stock.go", "held - sold", "held + sold");
  deepStrictEqual(await project.selected(), ["depot/stock/left_test.go"]);
  project.edit("depot/stock/stock.go", "held + sold", "held - sold");
  project.edit("depot/stock/stock.go", "held == 0", "held < 1");
  deepStrictEqual(await project.selected(), ["depot/stock/empty_test.go", "depot/stock/left_test.go"]);
});

Deno.test("--coverage plans with a file, measured on the base or on the commit given", async () => {
  using project = new Project({ ...sampleFiles("api"), "impactweave.yaml": NARROWING });
  const file = project.out("c.json", sampleReport("coverage-contexts.json"));
  editSpelled(project);
  deepStrictEqual(await project.selected("--coverage", file), [LABEL]);
  project.edit(PRICE, "RATE = 2", "\n\n\n\n\n\nRATE = 2");
  project.repo.commit();
  project.edit(PRICE, "crowns", "pounds");
  deepStrictEqual(await project.selected("--coverage", file, "--coverage-commit", "HEAD~1"), [LABEL]);
});

Deno.test("an LCOV file of joined runs narrows each test by its own name", async () => {
  const files = sampleFiles("web");
  const total = `${files["web/test/total.test.js"]}test.skip("counts", () => require("../src/cart.js").count([]));\n`;
  using project = new Project({ ...files, "web/test/total.test.js": total, "impactweave.yaml": NARROWING });
  const run = (test: string, line: number) =>
    `TN:${test}.test.js\nSF:src/cart.js\nDA:${line},1\nDA:9,1\nend_of_record\n`;
  await project.json("record", project.out("lcov.info", run("total", 2) + run("count", 6)));
  project.edit("web/src/cart.js", "prices.length", "0");
  deepStrictEqual(await project.selected(), ["web/test/count.test.js"]);
});
