import { deepStrictEqual, doesNotMatch, match, ok, rejects, strictEqual } from "node:assert";
import { openWorkspace, testPlan } from "../../mod.ts";
import { runCli, spawnCli } from "../support/cli.ts";
import { runInProcess } from "../support/in_process.ts";
import { Folder, Repo } from "../support/repo.ts";
import { EDIT_GROSS, planOf, run, SHOP } from "./shop.ts";

const GROSS_TESTS = ["tests/test_cart.py", "tests/test_price.py"];
const DECLARED = "tests:\n  - {id: a, command: [a], paths: [a/**]}\n  - {id: b, command: [b], paths: [b/**]}\n";

Deno.test("a push to the default branch never runs nothing, but an explicit empty change may", async () => {
  using repo = Repo.create(SHOP).write({ "README.md": "# The shop\n" });
  strictEqual((await planOf(repo)).verdict, "full_suite");
  const explicit = await planOf(repo, "--working-tree");
  deepStrictEqual([explicit.verdict, explicit.commands], ["safe_subset", []]);
  deepStrictEqual((await planOf(repo.write(EDIT_GROSS))).selected_tests, GROSS_TESTS);
});

Deno.test("a target that always runs does not make an unknown change known", async () => {
  using repo = Repo.create({ "impactweave.yaml": `${DECLARED}  - {id: c, command: [c], always: true}` });
  strictEqual((await planOf(repo)).verdict, "full_suite");
});

Deno.test("a change that git cannot name is the full suite", async () => {
  using repo = Repo.create(SHOP);
  const { verdict, selected_test_files, fallback_reasons } = await planOf(repo, `--base ${"0".repeat(40)} --head HEAD`);
  deepStrictEqual([verdict, selected_test_files.length, fallback_reasons.length], ["full_suite", 3, 1]);
});

Deno.test("changed paths come from standard input as git lists them", async () => {
  using repo = Repo.create({ "impactweave.yaml": DECLARED });
  for (const list of ['"a/gr\\303\\266\\303\\237e\\t.py"\r\n\r\n./a/x y\r\n', "a/größe\t.py\0a/x y\0"]) {
    deepStrictEqual((await planOf(repo, "--changed b/1 - --changed b/2", list)).changed_paths, [
      "a/größe\t.py",
      "a/x y",
      "b/1",
      "b/2",
    ]);
  }
  deepStrictEqual((await planOf(repo, "--changed -", "")).selected_tests, []);
  match((await run(repo, "test-plan --changed -", "a\0/\0x\0\n\0")).stderr, /NUL/);
  match((await run(repo, "test-plan - --changed -")).stderr, /both the manifest and the changed paths/);
});

Deno.test("editing or deleting the manifest, under any name, runs everything", async () => {
  using repo = Repo.create({ ...SHOP, "impactweave.yml": "links: []", "ci/plan.yaml": "links: []" });
  repo.write({ "ci/plan.yaml": "links: [] # none" });
  deepStrictEqual((await planOf(repo, `${repo.path("ci/plan.yaml")} --working-tree`)).fallback_reasons, [
    "The manifest changed: ci/plan.yaml",
  ]);
  repo.commit();
  repo.write({ "impactweave.yml": null });
  deepStrictEqual((await planOf(repo, "--working-tree")).fallback_reasons, ["The manifest changed: impactweave.yml"]);
});

Deno.test("a manifest that is only in the head's commit is read from there", async () => {
  using repo = Repo.create(SHOP);
  const first = repo.git("rev-parse", "HEAD");
  const base = repo.commit({ "impactweave.yaml": DECLARED });
  const head = repo.commit({ "b/new": "" });
  repo.git("checkout", "--quiet", first);
  deepStrictEqual((await planOf(repo, `--base ${base} --head ${head}`)).selected_tests, ["b"]);
});

Deno.test("on-error full turns a failure into the full suite, but not a bad manifest or option", async () => {
  using repo = Repo.create(SHOP);
  strictEqual((await run(repo, "test-plan --base nope")).code, 2);
  const { verdict, selected_tests, commands, fallback_reasons } = await planOf(
    repo,
    "--base nope --first 1 --on-error full",
  );
  deepStrictEqual([verdict, selected_tests.length, commands.length], ["full_suite", 3, 1]);
  match(fallback_reasons[0], /^Planning failed: .*nope/);
  for (
    const options of ["--suite nope", "--now nope", "--part 1", "--full=", "--part-seconds 0", "missing.yaml", "-"]
  ) {
    const { code, stdout } = await run(repo, `test-plan ${options} --on-error full`, "tets: []");
    deepStrictEqual([code, stdout], [2, ""], options);
  }
});

Deno.test("when even discovery fails, a suite's own command still runs, and the whole plan cannot pass", async () => {
  const manifest = 'suites: {unit: {tests: [tests/**], command: [tox, "{files}"]}}';
  using repo = Repo.create({ ...SHOP, "impactweave.yaml": manifest }).write(EDIT_GROSS);
  const parser = { parse: () => Promise.reject(new Error(`no room in ${repo.root}/.impactweave`)) };
  const workspace = await openWorkspace({ repo: repo.root, parser });
  try {
    await rejects(testPlan({ workspace }), /no room/);
    const scoped = await testPlan({ workspace }, { onError: "full", suite: "unit" });
    deepStrictEqual([scoped.verdict, scoped.runnable, scoped.commands], ["full_suite", true, [{
      cwd: ".",
      argv: ["tox"],
    }]]);
    ok(!JSON.stringify(scoped).includes(repo.root));
    strictEqual((await testPlan({ workspace }, { onError: "full" })).runnable, false);
  } finally {
    workspace.close();
  }
});

Deno.test("the same change gives the same bytes in another checkout, from any folder, cold or warm", async () => {
  using repo = Repo.create(SHOP);
  using clone = repo.clone();
  for (const format of ["json", "shell"]) {
    const reports = [];
    for (const folder of [repo.write(EDIT_GROSS).root, repo.root, clone.write(EDIT_GROSS).path("shop")]) {
      reports.push((await runInProcess(["test-plan", "--repo", folder, "--working-tree", "--format", format])).stdout);
    }
    strictEqual(new Set(reports).size, 1);
    match(reports[0], /test_cart/);
  }
});

Deno.test("a terminal gets coloured text, and a pipe or a file plain Markdown", async () => {
  using repo = Repo.create(SHOP).write(EDIT_GROSS);
  const argv = ["test-plan", "--repo", repo.root];
  ok((await runInProcess(argv, { isTerminal: true })).stdout.startsWith("\x1b[1m\x1b[32mSafe subset"));
  const piped = (await runInProcess(argv)).stdout;
  match(piped, /^## Safe subset/);
  strictEqual(
    (await runInProcess([...argv, "-o", repo.path(".impactweave/plan.md")], { isTerminal: true })).stdout,
    "",
  );
  strictEqual(repo.read(".impactweave/plan.md"), piped);
});

Deno.test("validate warns of globs that match nothing, ignored output aside, and lists faults as JSON", async () => {
  const manifest = "links:\n  - when: [shop/*.py, shpo/**]\n    affects: [out/api/**, '**/*_pb2.py', gen/**]\n";
  using repo = Repo.create({ ...SHOP, ".gitignore": "out/\n*_pb2.py\n", "impactweave.yaml": manifest });
  deepStrictEqual((await run(repo, "validate")).stdout.split("\n"), [
    'warning: impactweave.yaml:2: links[0].when[1]: "shpo/**" matches no file (did you mean "shop/**"?)',
    'warning: impactweave.yaml:3: links[0].affects[2]: "gen/**" matches no file',
    "impactweave.yaml is valid: 1 link, 2 warnings",
    "",
  ]);
  deepStrictEqual([(await run(repo, "validate")).code, (await run(repo, "validate --strict")).code], [0, 1]);
  const { code, stdout } = await run(repo, "validate - --json", "\nlnks: []");
  deepStrictEqual([code, JSON.parse(stdout).faults], [2, [
    { file: "(standard input)", line: 2, key: "lnks", message: 'unknown key (did you mean "links"?)' },
  ]]);
  match((await run(repo.write({ "impactweave.yaml": null }), "validate")).stderr, /there is no impactweave.yaml/);
});

Deno.test("with its three permissions the program plans declared targets outside a repository", async () => {
  using folder = new Folder().write({ "plan.yaml": DECLARED });
  const done = await runCli(["test-plan", "plan.yaml", "--changed", "-", "--json"], {
    cwd: folder.root,
    stdin: "b/x\n",
  });
  deepStrictEqual([done.code, done.stderr, JSON.parse(done.stdout).selected_tests], [0, "", ["b"]]);

  const refused = await runCli(["test-plan", "plan.yaml", "--changed", "a", "-o", "plan.md"], { cwd: folder.root });
  deepStrictEqual([refused.code, refused.stdout], [2, ""]);
  doesNotMatch(refused.stderr, /\| at /);
});

Deno.test("a reader that goes away is no error", async () => {
  using folder = new Folder().write({ "plan.yaml": DECLARED });
  const child = spawnCli(["test-plan", "plan.yaml", "--changed", "a/x"], { cwd: folder.root });
  await Promise.all([child.stdout.cancel(), child.stdin.close()]);
  deepStrictEqual([await new Response(child.stderr).text(), (await child.status).code], ["", 0]);
});

Deno.test("a plan loads no library for manifests, globs or hashes until it needs one", async () => {
  const info = await new Deno.Command(Deno.execPath(), {
    args: ["info", "--json", import.meta.resolve("../../mod.ts")],
  }).output();
  const modules: { specifier: string; dependencies?: { isDynamic?: boolean; code?: { specifier: string } }[] }[] =
    JSON.parse(new TextDecoder().decode(info.stdout)).modules;
  const entries = [
    "mod.ts",
    "src/cli/run_cli.ts",
    "src/cli/commands/test_plan_command.ts",
    "src/app/load_plan_evidence.ts",
  ];
  const loaded = new Set(entries.map((path) => import.meta.resolve(`../../${path}`)));
  for (const specifier of loaded) {
    for (const { isDynamic, code } of modules.find((module) => module.specifier === specifier)?.dependencies ?? []) {
      if (code && !isDynamic) loaded.add(code.specifier);
    }
  }
  ok(loaded.has(import.meta.resolve("../../src/plan/make_plan.ts")));
  deepStrictEqual([...loaded].filter((specifier) => /^npm:|^node:crypto/.test(specifier)), []);
});

Deno.test("--limit cuts the lists of the JSON but not its commands, and never a script", async () => {
  using repo = Repo.create(SHOP);
  const plan = (...more: string[]) =>
    runInProcess(["--limit", "1", "test-plan", "--repo", repo.root, "--changed", "shop/price.py", ...more]);
  const { stdout, stderr } = await plan("--json");
  const { selected_tests, commands } = JSON.parse(stdout);
  deepStrictEqual([selected_tests.length, commands[0].argv.filter((word) => word.endsWith(".py")).length], [1, 3]);
  deepStrictEqual(JSON.parse(stderr).page.selected_tests, { total: 3, offset: 0, returned: 1 });
  strictEqual((await plan("--format", "shell")).code, 2);
});

Deno.test("with --json, a mistyped command and a store that Deno denies are JSON errors", async () => {
  using repo = Repo.create(SHOP);
  strictEqual(JSON.parse((await runInProcess(["--json", "test-pan"])).stdout).status, "error");
  const { code, stdout } = await runCli(["test-plan", "--json", "--storage-dir", "elsewhere"], { cwd: repo.root });
  strictEqual(code, 2);
  match(JSON.parse(stdout).message, /--allow-read and --allow-write/);
});

Deno.test("a plan names the runners of languages that it does not read, for as long as they are there", async () => {
  using repo = Repo.create({ ...SHOP, "chat/test/test_helper.exs": "", "vendor/lib/a.bats": "" });
  const unplanned = async () => (await planOf(repo, "--working-tree")).unplanned_runners;
  deepStrictEqual(await unplanned(), ["mix test"]);
  repo.write({ "shop/price.py": "def other():\n    pass\n" });
  deepStrictEqual(await unplanned(), ["mix test"]);
  repo.write({ "chat/test/test_helper.exs": null, "cli.bats": "" });
  deepStrictEqual(await unplanned(), ["bats"]);
});
