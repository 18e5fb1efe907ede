import { deepStrictEqual, match, ok, strictEqual } from "node:assert";
import { fileURLToPath } from "node:url";
import { load } from "js-yaml";
import { Clone } from "../../.github/actions/plan/clone.ts";
import { type Event, findBase } from "../../.github/actions/plan/find_base.ts";
import { EDIT_GROSS, PRICE, SHOP } from "../cli/shop.ts";
import { Folder, isolatedEnvironment, Repo } from "../support/repo.ts";

const ACTION = fileURLToPath(new URL("../../.github/actions/plan", import.meta.url));
const DEFINITION = load(Deno.readTextFileSync(`${ACTION}/action.yml`)) as {
  inputs: Record<string, { default?: string }>;
  outputs: Record<string, unknown>;
  runs: { steps: { run?: string }[] };
};
const ZEROS = "0".repeat(40);
const repository = { default_branch: "main" };

/** A host on which `main` has moved on, and changed `discount`, since `feature` left it to change `gross`. */
function createHost() {
  const repo = Repo.create({ ...SHOP, "shop/extra.py": "" });
  repo.git("config", "uploadpack.allowFilter", "true");
  const fork = repo.git("rev-parse", "HEAD");
  repo.git("checkout", "--quiet", "-b", "feature");
  const first = repo.commit(EDIT_GROSS);
  repo.commit({ "README.md": "# One\n" });
  const feature = repo.commit({ "README.md": "# Two\n" });
  repo.git("checkout", "--quiet", "main");
  const main = repo.commit({ "shop/price.py": PRICE.replace("/ 10", "/ 10.0") });
  repo.git("checkout", "--quiet", "--detach");
  repo.git("merge", "--quiet", "--no-ff", "--no-edit", "feature");
  const merge = repo.git("rev-parse", "HEAD");
  repo.git("update-ref", "refs/pull/1/merge", merge);
  const pull = { pull_request: { base: { ref: "main", sha: fork }, head: { sha: feature } }, repository };
  return { repo, fork, first, feature, main, merge, pull, [Symbol.dispose]: () => repo[Symbol.dispose]() };
}

/** As actions/checkout does it: one commit, detached, and no other ref. */
function checkOut(host: Repo, commit: string, options = ["--depth=1"]): Repo {
  const clone = Repo.create();
  clone.git("remote", "add", "origin", `file://${host.root}`);
  clone.git("fetch", "--quiet", "--no-tags", ...options, "origin", commit);
  clone.git("checkout", "--quiet", "--detach", commit);
  return clone;
}

/** Runs the step's own line from action.yml, with a runner's variables. */
async function runAction(clone: Repo, eventName: string, event: Event, given: Record<string, string> = {}) {
  using runner = new Folder().write({ event: JSON.stringify(event), output: "", summary: "", path: "" });
  const defaults = Object.entries(DEFINITION.inputs).map(([name, input]) => [name, input.default ?? ""]);
  const { code, stdout, stderr } = await new Deno.Command("bash", {
    args: ["-ec", DEFINITION.runs.steps.find(({ run }) => run)!.run!],
    cwd: clone.root,
    clearEnv: true,
    env: {
      ...isolatedEnvironment(),
      IMPACTWEAVE_INPUTS: JSON.stringify({ ...Object.fromEntries(defaults), ...given }),
      GITHUB_ACTION_PATH: ACTION,
      GITHUB_EVENT_NAME: eventName,
      GITHUB_EVENT_PATH: runner.path("event"),
      GITHUB_OUTPUT: runner.path("output"),
      GITHUB_STEP_SUMMARY: runner.path("summary"),
      GITHUB_PATH: runner.path("path"),
      RUNNER_TEMP: runner.root,
    },
  }).output();
  const entries = [...runner.read("output").matchAll(/^(\w+)<<(.+)\n([^]*?)\n\2$/gm)];
  const outputs = Object.fromEntries(entries.map(([, name, , value]) => [name, value]));
  const reports = Object.fromEntries(
    ["script", "sarif", "json"].filter((name) => name in outputs).map((
      name,
    ) => [name, Deno.readTextFileSync(outputs[name])]),
  );
  const log = new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr);
  return { code, log, outputs, reports, summary: runner.read("summary") };
}

Deno.test("the action finds each event's base in a clone of one commit", async (t) => {
  using host = createHost();
  const { fork, first, feature, main, merge, pull } = host;
  host.repo.git("checkout", "--quiet", "--detach", fork);
  const dropped = host.repo.commit({ "README.md": "# Rewritten\n" });
  host.repo.git("tag", "v1", first);
  const push = (ref: string, before: string) => ({ ref, before, repository });
  const cases: [title: string, head: string, eventName: string, event: Event, base: string | RegExp, named?: string][] =
    [
      ["a pull request's merge commit, whose payload lags", merge, "pull_request", pull, main],
      ["a pull request's own head", feature, "pull_request", pull, fork],
      ["the base branch of pull_request_target", main, "pull_request_target", pull, /adds no commit/],
      ["a merge queue", merge, "merge_group", { merge_group: { base_sha: main } }, main],
      ["a push of several commits to main", feature, "push", push("refs/heads/main", fork), fork],
      ["a later push to a branch", feature, "push", push("refs/heads/feature", first), fork],
      ["a new branch", feature, "push", push("refs/heads/feature", ZEROS), fork],
      ["main's first push", main, "push", push("refs/heads/main", ZEROS), /first push/],
      ["a forced push", main, "push", push("refs/heads/main", dropped), fork],
      [
        "a forced push whose old commit is gone",
        main,
        "push",
        push("refs/heads/main", "1".repeat(40)),
        /no merge base/,
      ],
      ["a tag", main, "push", push("refs/tags/v2", ZEROS), /tag/],
      ["a schedule", main, "schedule", {}, /names no change/],
      ["a named branch", feature, "workflow_dispatch", {}, fork, "origin/main"],
      ["a named tag", feature, "workflow_dispatch", {}, first, "v1"],
      ["a name that reads as an option", feature, "push", {}, /no merge base/, "--all"],
    ];
  for (const [title, head, eventName, event, expected, named] of cases) {
    await t.step(title, async () => {
      using clone = checkOut(host.repo, head);
      const base = await findBase(new Clone(clone.root, () => {}), eventName, event, named);
      if (typeof expected === "string") deepStrictEqual(base, { commit: expected });
      else match("reason" in base ? base.reason : base.commit, expected);
    });
  }
});

Deno.test("the action plans a pull request, and gives every output that it declares", async () => {
  using host = createHost();
  using clone = checkOut(host.repo, host.merge);
  const { code, log, outputs, reports, summary } = await runAction(clone, "pull_request", host.pull, { split: "2" });
  strictEqual(code, 0, log);
  deepStrictEqual(Object.keys(outputs).sort(), Object.keys(DEFINITION.outputs).sort());
  deepStrictEqual(
    [outputs.verdict, outputs.run, outputs.files, outputs.base, JSON.parse(outputs.matrix).include.length],
    ["safe_subset", "true", "tests/test_cart.py\ntests/test_price.py", host.main, 2],
  );
  match(reports.script, /pytest tests\/test_cart.py/);
  strictEqual(JSON.parse(reports.sarif).version, "2.1.0");
  match(summary, /^## Safe subset: run 2 of 3/);
  strictEqual(clone.git("rev-parse", "--is-shallow-repository"), "true");
});

Deno.test("the action fetches what a partial clone lacks in one batch", async () => {
  using host = createHost();
  host.repo.git("checkout", "--quiet", "feature");
  const head = host.repo.commit({ "shop/cart.py": `${SHOP["shop/cart.py"]}# A comment\n` });
  using clone = checkOut(host.repo, head, ["--depth=1", "--filter=blob:none"]);
  const { log, outputs, reports } = await runAction(clone, "push", {
    ref: "refs/heads/feature",
    before: ZEROS,
    repository,
  });
  strictEqual(log.match(/Fetching \d+ missing blobs/g)?.length, 1, log);
  deepStrictEqual([outputs.files, JSON.parse(reports.json).missing_blobs], [
    "tests/test_cart.py\ntests/test_price.py",
    [],
  ]);
});

Deno.test("the action runs everything when the host cannot be reached", async () => {
  using host = createHost();
  using clone = checkOut(host.repo, host.merge);
  clone.git("remote", "set-url", "origin", clone.path("gone"));
  const { code, log, outputs } = await runAction(clone, "pull_request", host.pull);
  deepStrictEqual([code, outputs.verdict, outputs.files.split("\n").length, outputs.base], [0, "full_suite", 3, ""]);
  match(log, /The fetch failed/);
});

Deno.test("the action gives suites, falls back on an error, and fails on a review or a bad input", async () => {
  const manifest = "test_policy: { fallback_on_unknown: false }\nsuites:\n  api: { tests: [tests/**] }\n";
  using host = Repo.create({ ...SHOP, "impactweave.yaml": manifest });
  const before = host.git("rev-parse", "HEAD");
  const prose = host.commit({ "README.md": "# New\n" });
  const event = { ref: "refs/heads/main", before, repository };
  using clone = checkOut(host, prose);

  const quiet = await runAction(clone, "push", event, { summary: "false" });
  deepStrictEqual([quiet.outputs.run, quiet.outputs.matrix, quiet.summary], ["false", '{"include":[]}', ""]);
  deepStrictEqual(JSON.parse(quiet.outputs.suites), { api: { verdict: "safe_subset", run: false, complete: false } });

  const failed = await runAction(clone, "push", event, { split: "2", timings: "absent.xml" });
  deepStrictEqual([failed.code, failed.outputs.verdict], [0, "full_suite"]);

  const mistyped = await runAction(clone, "push", event, { suite: "apy" });
  deepStrictEqual([mistyped.code, mistyped.outputs], [2, {}]);
  ok(mistyped.log.includes("api"));

  using unknown = checkOut(host, host.commit({ "mystery.bin": "" }));
  const review = await runAction(unknown, "push", event);
  deepStrictEqual([review.code, review.outputs.verdict, review.outputs.run], [1, "review", "true"]);
});
