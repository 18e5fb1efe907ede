import { deepStrictEqual, match, strictEqual } from "node:assert";
import type { Plan } from "../../src/model/plan.ts";
import { junit, modules, Project } from "./project.ts";

const ALL = ["--changed", "a.py", "b.py", "c.py"];
const partsOf = ({ parts }: Plan) =>
  parts!.map((
    { test_files, estimated_seconds },
  ) => [test_files.map((file) => file.at(-4)).join(""), estimated_seconds]);

Deno.test("a split is balanced by size, or by timings in either format", async () => {
  const files = modules("a", "b", "c", "d");
  using project = new Project({ ...files, "tests/test_b.py": files["tests/test_b.py"] + "#\n".repeat(200) });
  deepStrictEqual(partsOf(await project.plan(...ALL, "--split", "2")), [["b", null], ["ac", null]]);
  const timings = [
    project.out("junit.xml", junit({ test_a: 1, test_b: 2, test_c: 4 })),
    project.out("timings.json", '{"tests/test_a.py": 1, "./tests/test_b.py": 2, "test_c.py::x": 3, "test_c.py::y": 1}'),
  ];
  for (const file of timings) {
    deepStrictEqual(partsOf(await project.plan(...ALL, "--timings", file, "--split", "2")), [["c", 4], ["ab", 3]]);
  }
  deepStrictEqual(partsOf(await project.plan(...ALL, "--timings", ...timings.slice(1), "--part-seconds", "60")), [[
    "abc",
    7,
  ]]);
});

Deno.test("a split never depends on the store", async () => {
  using project = new Project(modules("a", "b", "c", "d"));
  const before = await project.plan(...ALL, "--split", "2");
  const coverage = project.out("lcov.info", "TN:tests/test_d.py\nSF:a.py\nDA:2,1\nend_of_record\n");
  await project.json("record", project.out("junit.xml", junit({ test_a: 1, test_b: -50 })), coverage);
  strictEqual((await project.plan(...ALL)).selected_tests.length, 4);
  deepStrictEqual(await project.plan(...ALL, "--split", "2"), before);
  strictEqual((await project.plan(...ALL, "--coverage", coverage, "--split", "2")).selected_tests.length, 4);
});

Deno.test("there is a part a file at most, and one past the last is empty", async () => {
  using project = new Project(modules("a", "b", "c"));
  strictEqual((await project.plan(...ALL, "--split", "5")).parts!.length, 3);
  deepStrictEqual((await project.plan(...ALL, "--split", "5", "--part", "4")).commands, []);
  const { stdout } = await project.run("test-plan", ...ALL, "--split", "2", "--format", "matrix");
  strictEqual(JSON.parse(stdout).include.length, 2);
});

Deno.test("timings that are not seconds are refused, and those of other tests are warned of", async () => {
  using project = new Project(modules("a"));
  const plan = (text: string) =>
    project.run("test-plan", "--changed", "a.py", "--timings", project.out("t.json", text), "--part-seconds", "9");
  match((await plan('{"tests/test_a.py": "1s"}')).stderr, /error: .*"tests\/test_a.py" is not given a number/);
  match((await plan("[1]")).stderr, /error: .*it is a list/);
  match((await plan('{"other.py": 1}')).stderr, /warning: No duration[^]*warning: --part-seconds has no effect/);
});
