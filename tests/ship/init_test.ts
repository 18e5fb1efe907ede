import { deepStrictEqual, match, ok, strictEqual } from "node:assert";
import { Ajv } from "ajv";
import { load } from "js-yaml";
import { EDIT_GROSS, planOf, run, SHOP } from "../cli/shop.ts";
import { runInProcess } from "../support/in_process.ts";
import { Folder, Repo } from "../support/repo.ts";
import { pipeToShell } from "../support/shell.ts";
import { MIXED } from "./mixed_repository.ts";

const inProject = (path: string) => Deno.readTextFileSync(new URL(`../../${path}`, import.meta.url));

Deno.test("init's manifest names what is there, is valid, and selects no fewer tests", async () => {
  using repo = Repo.create(MIXED);
  const { stdout } = await run(repo, "init");
  match(stdout, /pytest at the root: 3 test files/);
  deepStrictEqual(load(stdout), {
    test_policy: { tracked_paths: [".github/workflows/**"], ignored_paths: null },
    suites: { javascript: { tests: ["web \\[new\\]/**/*.ts"] }, python: { tests: ["tests/**/*.py"] } },
  });

  repo.commit({ "impactweave.yaml": stdout });
  strictEqual((await run(repo, "validate --strict")).code, 0);
  repo.write(EDIT_GROSS);
  const plan = await planOf(repo, "--working-tree");
  deepStrictEqual([plan.selected_tests, plan.unassigned_tests], [["tests/test_cart.py", "tests/test_price.py"], []]);
});

Deno.test("the lines that init leaves as comments settle the files that they name", async () => {
  using repo = Repo.create(MIXED);
  const verdict = async () => (await planOf(repo, "--changed deploy/chart[1].tpl")).verdict;
  const { stdout } = await run(repo, "init");
  repo.commit({ "impactweave.yaml": stdout });
  strictEqual(await verdict(), "full_suite");
  repo.commit({ "impactweave.yaml": stdout.replace(/^ {4}# - /gm, "    - ") });
  strictEqual(await verdict(), "safe_subset");
});

Deno.test("init works before the first commit and without tests, and refuses what it cannot use", async () => {
  using repo = Repo.create();
  const { stdout } = await run(repo, "init");
  match(stdout, /No tests were found/);
  strictEqual((await run(repo, "validate -", stdout)).code, 0);
  match((await run(repo, "init --ci github --action nonsense")).stderr, /not OWNER\/NAME@REF/);
  match((await run(repo, "init --action a/b@c")).stderr, /without --ci github/);
  using folder = new Folder();
  match((await runInProcess(["init", "--repo", folder.root])).stderr, /not in one/);
});

Deno.test("init's workflows have the default branch and the repository's own install commands", async () => {
  using origin = Repo.create(MIXED, "--initial-branch=trunk");
  using repo = origin.clone();
  // deno-lint-ignore no-explicit-any
  const parsed = async (options: string): Promise<any> => load((await run(repo, `init ${options}`)).stdout);
  const installs = ["(cd './web [new]' && npm ci)", "python3 -m pip install pytest -r requirements.txt"];

  const github = await parsed("--ci github --action shop/tools@v1");
  deepStrictEqual(github.on.push.branches, ["trunk"]);
  deepStrictEqual(
    github.jobs.test.steps.map(({ uses, run }: Record<string, string>) => uses ?? run),
    ["actions/checkout@v7", "shop/tools/.github/actions/plan@v1", ...installs, 'sh "$SCRIPT"'],
  );
  deepStrictEqual((await parsed("--ci gitlab")).test.script, [...installs, "sh plan.sh"]);
});

Deno.test("the published schema is current, takes real manifests and refuses mistakes", async () => {
  const schema = JSON.parse((await runInProcess(["schema"])).stdout);
  deepStrictEqual(JSON.parse(inProject("docs/impactweave.schema.json")), schema, "Save `impactweave schema` again");
  const fits = new Ajv({ strict: false }).compile(schema);
  using repo = Repo.create(SHOP);
  const files = ["fixtures/test-plan.yaml", "fixtures/nexus.yaml", "fixtures/monorepo/impactweave.yaml"];
  for (const text of [...files.map(inProject), (await run(repo, "init")).stdout, "x-mine: 1\nlinks:"]) {
    ok(fits(load(text)), JSON.stringify(fits.errors));
  }
  for (const text of ["test_policy: { max_slected: 5 }", "tests: [{ id: a, command: pytest }]"]) ok(!fits(load(text)));
  match(schema.properties.suites.anyOf[0].additionalProperties.properties.drives.description, /whole suite/);
});

Deno.test("bash completes commands, options, choices and refs", async () => {
  using repo = Repo.create(SHOP);
  repo.git("branch", "x$(touch${IFS}ran)");
  repo.write({ "complete.bash": (await runInProcess(["completions", "bash"])).stdout });
  const complete = async (...words: string[]) => {
    const script = `. ./complete.bash; COMP_WORDS=(impactweave ${words.join(" ")}); COMP_CWORD=${words.length}; ` +
      '_impactweave; echo "${COMPREPLY[*]}"';
    return (await pipeToShell(`bash -c '${script}'`, repo.root)).stdout.trim();
  };
  strictEqual(await complete("test-p"), "test-plan");
  strictEqual(await complete("test-plan", "--wor"), "--working-tree");
  strictEqual(await complete("test-plan", "-f", "s"), "sarif shell");
  strictEqual(await complete("risk-map", "--format", "h"), "html");
  strictEqual(await complete("plan", "--base", "m"), "main");
  strictEqual(repo.git("status", "--short"), "?? complete.bash");
  match((await runInProcess(["completions", "bsah"])).stderr, /Did you mean "bash"/);
});
