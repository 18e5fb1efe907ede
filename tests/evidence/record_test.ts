import { deepStrictEqual, match, notStrictEqual, ok, strictEqual } from "node:assert";
import { DatabaseSync } from "node:sqlite";
import type { RecordedReport } from "../../src/evidence/recorded.ts";
import { runCli } from "../support/cli.ts";
import { junit, modules, Project } from "./project.ts";
import { sampleFiles, sampleReport } from "./samples.ts";

function storedResults(project: Project): string[] {
  using database = new DatabaseSync(project.repo.path(".impactweave/records.db"));
  return database.prepare("SELECT test_id, passed FROM results ORDER BY test_id, id").all()
    .map(({ test_id, passed }) => `${passed ? "pass" : "fail"} ${test_id}`);
}

Deno.test("record finds the test of each case that the real runners wrote", async () => {
  using project = new Project(sampleFiles("admin", "api", "depot", "till", "web"));
  const names = ["pytest.xml", "jest.xml", "vitest.xml", "surefire.xml", "gotestsum.xml"];
  const { unmatched } = await project.json("record", ...names.map((name) => project.out(name, sampleReport(name))));
  strictEqual(unmatched, 0);
  deepStrictEqual(storedResults(project).map((line) => line.replace(/::.*\W(\w+)\W*$/, " $1").replace("::", " ")), [
    "fail admin/test/roles.test.js clerk",
    "pass admin/test/roles.test.js owner",
    "pass api/tests/test_gross.py 5",
    "pass api/tests/test_gross.py 1",
    "pass api/tests/test_label.py test_long",
    "fail api/tests/test_label.py test_singular",
    "pass depot/stock/empty_test.go TestEmpty",
    "fail depot/stock/left_test.go TestLeft",
    "fail till/src/test/java/com/example/TillTest.java closes",
    "fail till/src/test/java/com/example/TillTest.java opens",
    "pass till/src/test/java/com/example/TillTest.java opens",
    "pass web/test/count.test.js prices",
    "pass web/test/total.test.js prices",
    "fail web/test/total.test.js cents",
  ]);
});

Deno.test("a computed title is in the file of the others in its suite", async () => {
  using project = new Project(sampleFiles("web"));
  const report = new TextDecoder().decode(sampleReport("jest.xml")).replaceAll("adds prices", "adds 1 and 2");
  await project.json("record", project.out("jest.xml", report));
  ok(storedResults(project).includes("pass web/test/total.test.js::total adds 1 and 2"));
});

Deno.test("importing a file twice changes nothing, and no output is stored", async () => {
  using project = new Project(modules("a", "b"));
  const report = project.out("junit.xml", junit({ test_a: -1, test_gone: 1 }));
  const summary = ({ reports: [report] }: { reports: RecordedReport[] }) => [report.status, report.unmatched_examples];
  deepStrictEqual(summary(await project.json("record", report)), ["recorded", ["tests.test_gone::test_it"]]);
  deepStrictEqual(summary(await project.json("record", report)), ["already_recorded", ["tests.test_gone::test_it"]]);
  deepStrictEqual(storedResults(project), ["fail tests/test_a.py::test_it"]);
  ok(!project.repo.read(".impactweave/records.db").includes("secret"));
});

Deno.test("if one file is refused, none is imported", async () => {
  using project = new Project(modules("a"));
  const whole = junit({ test_a: 1 });
  const good = project.out("good.xml", whole);
  const { code, stderr } = await project.run("record", good, project.out("cut.xml", whole.slice(0, -5)));
  strictEqual(code, 2);
  match(stderr, /cut\.xml": it is cut short/);
  strictEqual((await project.json("record", good)).reports[0].status, "recorded");
});

Deno.test("coverage that names no test is shown as unmatched until --test says whose it is", async () => {
  using project = new Project(modules("a"));
  const report = project.out(
    "lcov.info",
    "SF:a.py\nDA:2,1\nend_of_record\nSF:tests/test_a.py\nDA:99,1\nend_of_record\n",
  );
  match((await project.run("record", report)).stdout, /nothing recorded\n {2}Unmatched: 2 entries[^]*--test/);
  match(
    (await project.run("record", report, "--test", "tests/test_b.py")).stderr,
    /names no test\n.*tests\/test_a\.py/,
  );
  const { reports: [recorded] } = await project.json("record", report, "--test", "tests/test_a.py::test_it");
  // A line past a file's end shows that another version of it was measured.
  deepStrictEqual([recorded.status, recorded.source_files, recorded.unmatched_examples], ["recorded", 1, [
    "tests/test_a.py",
  ]]);
});

Deno.test("results give a plan its durations and put the last failures first", async () => {
  using project = new Project(modules("a", "b", "c"));
  const changed = ["--changed", "a.py", "b.py"];
  strictEqual((await project.plan(...changed)).evidence_digest, undefined);
  await project.json("record", project.out("1.xml", junit({ test_a: 2, test_b: -3, test_c: 5 })));
  const plan = await project.plan(...changed);
  deepStrictEqual(plan.selected_test_files, ["tests/test_b.py", "tests/test_a.py"]);
  deepStrictEqual([plan.summary.estimated_seconds_selected, plan.summary.estimated_seconds_saved], [5, 5]);

  await project.json("record", project.out("2.xml", junit({ test_b: 1 })));
  const next = await project.plan(...changed);
  deepStrictEqual([next.selected_test_files[0], next.summary.estimated_seconds_selected], ["tests/test_a.py", 3]);
  notStrictEqual(next.evidence_digest, plan.evidence_digest);
});

Deno.test("records that cannot be read are left alone, and a plan warns and goes on", async () => {
  using project = new Project(modules("a", "b"));
  const junk = "not a database, but somebody's data".repeat(50);
  project.repo.write({ ".impactweave/records.db": junk });
  const { code, stdout, stderr } = await project.run("test-plan", "--changed", "a.py", "--format", "files");
  deepStrictEqual([code, stdout], [0, "tests/test_a.py\n"]);
  match(stderr, /warning: Cannot use the records/);
  strictEqual((await project.run("record", project.out("1.xml", junit({ test_a: 1 })))).code, 2);
  strictEqual(project.repo.read(".impactweave/records.db"), junk);
});

Deno.test("record reads XML and coverage.py's database with the product's three permissions", async () => {
  using project = new Project(sampleFiles("api"));
  const names = ["pytest-xunit1.xml", "coverage-lines.sqlite"];
  for (const name of names) project.out(name, sampleReport(name));
  deepStrictEqual(await runCli(["record", ...names.map((name) => `out/${name}`)], { cwd: project.repo.root }), {
    code: 0,
    stderr: "",
    stdout: "out/pytest-xunit1.xml: recorded 4 results in 2 test files, 1 failed\n" +
      "out/coverage-lines.sqlite: recorded the coverage of 2 files by 2 test files\n",
  });
});
