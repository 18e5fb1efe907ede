import { deepStrictEqual, match, strictEqual } from "node:assert";
import { runInProcess } from "../support/in_process.ts";
import { junit, modules, Project } from "./project.ts";

/** A project whose saved plan runs test_a and skips the others. */
async function planned(files: Record<string, string> = {}, ...options: string[]) {
  const project = new Project({ ...modules("a", "b", "c"), ...files });
  const plan = project.out("plan.json", JSON.stringify(await project.plan("--changed", "a.py", ...options)));
  const audit = async (report: string, ...options: string[]) => {
    const { code, stdout } = await project.run("audit", plan, project.out("run.xml", report), "--json", ...options);
    return { code, ...JSON.parse(stdout) };
  };
  return Object.assign(project, { audit, saved: plan });
}

Deno.test("audit passes when the plan would have run every failure", async () => {
  using project = await planned();
  const { code, missed, caught, seconds_saved } = await project.audit(junit({ test_a: -1, test_b: 2, test_c: 0.5 }));
  deepStrictEqual({ code, missed, caught, seconds_saved }, { code: 0, missed: [], caught: 1, seconds_saved: 2.5 });
});

Deno.test("audit fails on a failure that the plan skipped, even once that run is recorded", async () => {
  using project = await planned();
  const report = junit({ test_a: 1, test_b: -1 });
  await project.json("record", project.out("run.xml", report));
  const { code, missed } = await project.audit(report);
  deepStrictEqual([code, missed], [1, ["tests/test_b.py"]]);

  const argv = ["audit", project.saved, project.repo.path("out/run.xml"), "--repo", project.repo.root];
  match((await runInProcess(argv)).stdout, /^## Audit failed[^]*- `tests\/test_b.py::test_it`/);
  match((await runInProcess(argv, { isTerminal: true })).stdout, /Missed.*\n {2}tests\/test_b.py::test_it/);
});

Deno.test("a flaky or already broken test is listed, and is no miss", async () => {
  using project = await planned();
  for (const [run, test_b] of [1, -1, 1].entries()) {
    await project.json("record", project.out("earlier.xml", junit({ test_b, test_c: -1 }, run)));
  }
  const { code, skipped_failures } = await project.audit(junit({ test_b: -1, test_c: -1 }, 9));
  deepStrictEqual([code, skipped_failures.map(({ excuse }: { excuse: string }) => excuse)], [0, ["flaky", "broken"]]);
});

Deno.test("--known-flaky takes a test's id, its file, or the report's own name for it", async () => {
  using project = await planned();
  for (const id of ["tests/test_b.py::test_it", "./tests/test_b.py", "tests.test_b.test_it"]) {
    const list = project.out("flaky.txt", `\uFEFF${id} \r\n\r\n`);
    deepStrictEqual((await project.audit(junit({ test_b: -1, test_c: -1 }), "--known-flaky", list)).missed, [
      "tests/test_c.py",
    ]);
  }
});

Deno.test("a failure that cannot be traced fails the audit, unless the plan runs everything", async () => {
  using subset = await planned();
  const { code, verdict } = await subset.audit(junit({ test_elsewhere: -1 }));
  deepStrictEqual([code, verdict], [1, "unclear"]);
  using full = await planned({}, "--full", "nightly");
  strictEqual((await full.audit(junit({ test_elsewhere: -1 }))).code, 0);
});

Deno.test("a suite's audit leaves other suites' failures alone", async () => {
  const files = { "impactweave.yaml": "suites:\n  fast:\n    tests: [tests/**]\n    exclude: [tests/test_c.py]\n" };
  const report = junit({ test_b: -1, test_c: -1 });
  using whole = await planned(files);
  deepStrictEqual((await whole.audit(report, "--suite", "fast")).missed, ["tests/test_b.py"]);
  using scoped = await planned(files, "--suite", "fast");
  const { missed, untraced_failures } = await scoped.audit(report);
  deepStrictEqual([missed, untraced_failures], [["tests/test_b.py"], []]);
});

Deno.test("a declared target runs the files that its command names, else those under its paths", async () => {
  const tests = [
    { id: "a", command: ["pytest", "tests/test_a.py"], paths: ["a.py", "tests/**"] },
    { id: "b", command: ["pytest", "tests/test_b.py"], paths: ["b.py"] },
    { id: "c", command: ["make", "check"], paths: ["a.py", "tests/test_c.py"] },
  ];
  using project = await planned({ "impactweave.yaml": JSON.stringify({ tests }) });
  deepStrictEqual((await project.audit(junit({ test_a: -1, test_b: -1, test_c: -1 }))).missed, ["tests/test_b.py"]);
});

Deno.test("audit refuses what would pass for the wrong reason", async () => {
  using project = await planned();
  const report = project.out("good.xml", junit({ test_a: 1 }));
  const part = project.out(
    "part.json",
    JSON.stringify(await project.plan("--changed", "a.py", "--split", "2", "--part", "1")),
  );
  const refusals: [string[], RegExp][] = [
    [[project.saved, project.out("empty.xml", "<testsuites/>")], /no test ran/],
    [[project.saved, project.out("lcov.info", "SF:a.py\nend_of_record")], /holds coverage, not results/],
    [[report, project.saved], /not valid JSON/],
    [[project.out("other.json", "{}"), report], /not a test plan/],
    [[part, report], /only a part/],
    [[project.saved, report, "--known-flaky", project.repo.path("none.txt")], /no such file/],
  ];
  for (const [argv, cause] of refusals) {
    const { code, stderr } = await project.run("audit", ...argv);
    strictEqual(code, 2);
    match(stderr, cause);
  }
});
