// The workflows, scripts and commands that users copy.

import { deepStrictEqual, match, ok, strictEqual } from "node:assert";
import { homedir } from "node:os";
import { join } from "node:path";
import { load } from "js-yaml";
import { PROJECT, run as runProgram } from "../../scripts/ship/project.ts";
import { EDIT_GROSS, PRICE, run, SHOP } from "../cli/shop.ts";
import { MIXED } from "../ship/mixed_repository.ts";
import { runInProcess } from "../support/in_process.ts";
import { Folder, Repo } from "../support/repo.ts";
import { cloneProject } from "./project_copy.ts";

const LINTERS = join(Deno.env.get("XDG_CACHE_HOME") ?? join(homedir(), ".cache"), "impactweave/linters/bin");
const pathWith = (folder: string) => `${folder}:${Deno.env.get("PATH")}`;
const WITH_COMMAND = { PATH: pathWith(join(PROJECT, "scripts/bin")) };
const HARMLESS_EDIT = { "shop/price.py": PRICE.replace("net * 1.2", "1.2 * net") };

function blocksOf(page: string, language: string): string[] {
  const text = Deno.readTextFileSync(join(PROJECT, page));
  return [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, "gm"))].map(([, block]) => block);
}

Deno.test("the README's commands work, from a clone to a first plan", () => {
  using clone = cloneProject();
  clone.commit({ "docs/changelog.md": "" });
  using home = new Folder().write({ ".local/bin/.keep": "" });
  using repo = Repo.create(SHOP);
  repo.git("checkout", "--quiet", "-b", "feature");
  repo.write(HARMLESS_EDIT);
  // The test commands would run this test again.
  const script = blocksOf("README.md", "sh").join("").replaceAll("path/to/your/repo", repo.root)
    .replace(/^npx -y deno@\S+/gm, "deno")
    .replace(/^deno task (test\S*).*/gm, `grep -q '"$1":' ${clone.path("deno.json")}`)
    .replace(/^\.ci\/run.*/gm, `test -x ${clone.path(".ci/run")}`);
  const cache = JSON.parse(runProgram(Deno.execPath(), ["info", "--quiet", "--json"])).denoDir;
  const env = { HOME: home.root, DENO_DIR: cache, PATH: pathWith(home.path(".local/bin")) };
  match(runProgram("bash", ["-euo", "pipefail", "-c", script], { cwd: clone.root, env }), /run 2 of 3 test files/);
});

Deno.test("actionlint passes our workflows, init's and the manual's, and shellcheck our scripts", async () => {
  using clone = cloneProject();
  using repo = Repo.create(MIXED);
  // With the action in place, its inputs and outputs are checked too.
  const local = (text: string) =>
    text.replace(/uses: \S+\/\.github\/actions\/plan\S*/g, "uses: ./.github/actions/plan");
  const recipes = blocksOf("docs/ci.md", "yaml").filter((block) => block.includes("runs-on"));
  ok(recipes.length > 1);
  const workflows = [(await run(repo, "init --ci github")).stdout, ...recipes];
  clone.write(Object.fromEntries(workflows.map((text, at) => [`.github/workflows/${at}.yml`, local(text)])));
  const options = { cwd: clone.root, env: { PATH: pathWith(LINTERS) } };
  strictEqual(runProgram(join(LINTERS, "actionlint"), [], options), "");
  strictEqual(runProgram(join(LINTERS, "shellcheck"), ["scripts/install.sh", "scripts/bin/impactweave"], options), "");
});

Deno.test("the GitLab pipeline's scripts run what a merge request needs, and everything on a schedule", async () => {
  using repo = Repo.create(SHOP);
  const base = repo.git("rev-parse", "HEAD");
  repo.commit(HARMLESS_EDIT);
  const jobs = load((await run(repo, "init --ci gitlab")).stdout) as Record<string, { script: string[] }>;
  const pipeline = (variables: Record<string, string>) =>
    runProgram("sh", ["-ec", [...jobs.plan.script, ...jobs.test.script].join("\n")], {
      cwd: repo.root,
      env: { ...WITH_COMMAND, CI_COMMIT_BEFORE_SHA: "0".repeat(40), ...variables },
    });
  match(pipeline({ CI_MERGE_REQUEST_DIFF_BASE_SHA: base }), /\b2 passed/);
  match(pipeline({}), /\b3 passed/);
});

Deno.test("the manual's pre-push hook stops a push that breaks a test, and no other", () => {
  using origin = Repo.create({ ...SHOP, ".gitignore": "__pycache__\n" });
  using repo = origin.clone();
  repo.write({ ".git/hooks/pre-push": blocksOf("docs/ci.md", "sh").find((block) => block.startsWith("#!"))! });
  Deno.chmodSync(repo.path(".git/hooks/pre-push"), 0o755);
  const push = () =>
    runProgram("sh", ["-c", "git push origin HEAD:refs/heads/feature; echo exit $?"], {
      cwd: repo.root,
      env: WITH_COMMAND,
    });
  repo.commit(HARMLESS_EDIT);
  match(push(), /\b2 passed[^]*exit 0/);
  repo.commit(EDIT_GROSS);
  match(push(), /\b2 failed[^]*exit 1/);
});

Deno.test("fish and zsh complete an option's choices", async () => {
  const script = async (shell: string) => (await runInProcess(["completions", shell])).stdout;
  using folder = new Folder().write({ "complete.fish": await script("fish"), "_impactweave": await script("zsh") });
  const options = { cwd: folder.root, env: { ...WITH_COMMAND, HOME: folder.root } };
  const fish = runProgram(
    "fish",
    ["-c", "source complete.fish; complete -C 'impactweave test-plan --format s'"],
    options,
  );
  deepStrictEqual(fish.match(/^\w+/gm), ["sarif", "shell"]);

  // Zsh completes only on a terminal. Ctrl-A and `print` then show what the line became.
  const zsh = `zmodload zsh/zpty; zpty shell zsh -f -i
    zpty -w shell 'bindkey -e; fpath=($PWD $fpath); autoload compinit; compinit -u -D'
    zpty -w shell $'impactweave test-p\\t--format mat\\t\\C-aprint -r GOT: '
    zpty -w shell exit; zpty -r shell`;
  match(runProgram("zsh", ["-fc", zsh], options), /GOT: impactweave test-plan --format matrix\s/);
});
