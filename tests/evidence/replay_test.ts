import { deepStrictEqual, match, strictEqual } from "node:assert";
import type { Replay } from "../../src/evidence/summarise_replay.ts";
import { callTool } from "../../src/app/tools/call_tool.ts";
import { toolNamed } from "../../src/app/tools/tool_table.ts";
import { runInProcess } from "../support/in_process.ts";
import { openTools } from "../tools/support.ts";
import { junit, modules, Project } from "./project.ts";

function withHistory(): Project {
  const project = new Project({ ...modules("a", "b"), "README.md": "" });
  const { repo } = project;
  repo.git("switch", "--quiet", "--create", "topic");
  repo.commit({ "a.py": "def value():\n    return 2\n" });
  repo.commit({ "a.py": "def value():\n    return 3\n" });
  repo.git("switch", "--quiet", "main");
  repo.commit({ "README.md": "Shop" }, { message: "Say <b>what</b> | it is" });
  repo.git("merge", "--quiet", "--no-ff", "--message=Merge", "topic");
  repo.commit(modules("c"));
  repo.commit({ "deploy/rates.dat": "1" });
  return project;
}

Deno.test("replay agrees with planning each first-parent commit alone", async () => {
  using project = withHistory();
  const { commits, summary }: Replay = await project.json("replay");
  deepStrictEqual(commits.map(({ verdict, selected, total }) => `${verdict} ${selected}/${total}`), [
    "full_suite 3/3",
    "safe_subset 1/3",
    "safe_subset 1/2",
    "safe_subset 0/2",
  ]);
  for (const { commit, selected } of commits) {
    strictEqual((await project.plan("--base", `${commit}^`, "--head", commit)).selected_tests.length, selected);
  }
  deepStrictEqual([summary.share_skipped, summary.seconds_saved], [0.5, null]);
});

Deno.test("the manifest line that replay gives does settle the path", async () => {
  using project = withHistory();
  const { summary: { forcing_paths: [forcing] } }: Replay = await project.json("replay");
  strictEqual(forcing.path, "deploy/rates.dat");
  project.repo.write({ "impactweave.yaml": forcing.settle[0].yaml });
  strictEqual((await project.json("replay")).summary.verdicts.full_suite, 0);
});

Deno.test("replay gives the time saved, from named or recorded durations", async () => {
  using project = withHistory();
  const report = project.out("junit.xml", junit({ test_a: 1, test_b: 10, test_c: 100 }));
  strictEqual((await project.json("replay", "--commits", "2", "--timings", report)).summary.seconds_saved, 11);
  await project.json("record", report);
  strictEqual((await project.json("replay", "--head", "HEAD~2")).summary.seconds_saved, 21);
});

Deno.test("replay is Markdown to paste, or text on a terminal", async () => {
  using project = withHistory();
  const { stdout } = await project.run("replay");
  match(
    stdout,
    /^## ImpactWeave would have skipped 50% of test files over 4 commits\n[^]*ignored_paths: \[deploy\/rates.dat\]/,
  );
  match(stdout, /Say &lt;b&gt;what&lt;\/b&gt; \\\| it is/);
  match(
    (await runInProcess(["replay", "--repo", project.repo.root], { isTerminal: true })).stdout,
    /░.* 1\/3 {2}Change/,
  );
});

Deno.test("replay says when a clone's history is cut short", async () => {
  using project = withHistory();
  using two = project.repo.clone("--depth=2");
  match((await runInProcess(["replay", "--repo", two.root])).stdout, /over 1 commit\n[^]*--unshallow/);
  using one = project.repo.clone("--depth=1");
  const { code, stderr } = await runInProcess(["replay", "--repo", one.root]);
  strictEqual(code, 2);
  match(stderr, /no commit here has a parent\n.*--unshallow/);
});

Deno.test("replay's progress counts commits, under its own name", async () => {
  using project = withHistory();
  using tools = await openTools(project.repo);
  const reports: string[] = [];
  const progress = (...report: unknown[]) => void reports.push(report.join(" "));
  await callTool(tools.checkout, toolNamed("replay")!, { commits: 2 }, { caller: "cli", progress });
  deepStrictEqual(reports, ["replay 0 2", "replay 1 2"]);
});
