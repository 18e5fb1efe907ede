import { deepStrictEqual, equal, ok } from "node:assert";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { generateProgram } from "../python/generate_program.ts";
import { runInProcess } from "../support/in_process.ts";
import { Folder, Repo } from "../support/repo.ts";
import { checkNoMiss } from "../support/selection_property.ts";
import { pipeToShell } from "../support/shell.ts";

const BIN = `${Deno.env.get("XDG_CACHE_HOME") ?? `${Deno.env.get("HOME")}/.cache`}/impactweave/python/bin`;
/** `PROPERTY_SEEDS=200` searches further, and tries every edit of each program. */
const SEEDS = Number(Deno.env.get("PROPERTY_SEEDS") ?? 0);

Deno.test("python: no generated test that runs an edit, or that it changes, is skipped", async () => {
  const script = fileURLToPath(new URL("../python/run_test_files.py", import.meta.url));
  const python = spawn(`${BIN}/python`, [script], { stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  try {
    const { kinds, skippedShare } = await checkNoMiss({
      seeds: Array.from({ length: SEEDS || 4 }, (_, seed) => seed + 1),
      generate: generateProgram,
      editsEach: SEEDS ? undefined : 7,
      async run(files, tests) {
        using folder = new Folder().write(files);
        const runs = new Map();
        for (const test of tests) {
          python.stdin.write(`${JSON.stringify([folder.root, test])}\n`);
          runs.set(test, JSON.parse((await answers.next()).value));
        }
        return runs;
      },
    });
    deepStrictEqual(kinds, ["base", "body", "constant", "data", "deletion", "order", "signature"]);
    ok(skippedShare > 0.3, `only ${skippedShare} of the tests were skipped`);
  } finally {
    python.stdin.end();
    await once(python, "close");
  }
});

/** Plans an edit, pipes `--format shell` into sh, and checks which test files the real runner then ran. */
async function checkRuns({ files, users, others, folder = "", base = "unittest", imports = base }) {
  const test = (name, module) => [
    folder + name,
    `import os, ${imports}\nfrom shop import ${module}\nclass TestIt(${base}.TestCase):
    def test_it(self):
        with open(os.environ["RAN"], "a") as log: log.write(${JSON.stringify(`${name}\n`)})`,
  ];
  using repo = Repo.create({
    ".gitignore": "ran.log\n__pycache__\n",
    [`${folder}shop/__init__.py`]: "",
    [`${folder}shop/tax.py`]: "def rate(): return 1",
    [`${folder}shop/idle.py`]: "",
    ...Object.fromEntries([...users.map((name) => test(name, "tax")), ...others.map((name) => test(name, "idle"))]),
    ...files,
  });
  repo.write({ [`${folder}shop/tax.py`]: "print('loaded')" });

  for (const [options, expected] of [[[], users], [["--full", "nightly"], [...users, ...others]]]) {
    repo.write({ "ran.log": "" });
    const plan = await runInProcess(["test-plan", "--repo", repo.root, "--working-tree", "--format=shell", ...options]);
    const environment = `export RAN='${repo.path("ran.log")}' PATH="${BIN}:$PATH"\n`;
    const { code, stdout, stderr } = await pipeToShell(environment + plan.stdout, repo.root);
    equal(code, 0, plan.stdout + plan.stderr + stdout + stderr);
    deepStrictEqual(repo.read("ran.log").trim().split("\n").sort(), [...expected].sort(), plan.stdout);
  }
}

Deno.test("pytest runs exactly the selected files, from their project's folder and whatever their names", () =>
  checkRuns({
    folder: "api/",
    files: { "api/pytest.ini": "", "api/tests/test_helpers.py": "from shop import tax" },
    users: ["tests/test_tax.py", "tests/odd/test_[é] it's.py", "-dash_test.py"],
    others: ["tests/test_idle.py", "tests/old/test_tax_too.py"],
  }));

Deno.test("pytest runs from the root when its settings lie in the test folder", () =>
  checkRuns({ files: { "tests/pytest.ini": "" }, users: ["tests/test_tax.py"], others: ["tests/test_idle.py"] }));

Deno.test("unittest runs exactly the selected files of a package of tests", () =>
  checkRuns({
    files: { "tests/__init__.py": "" },
    users: ["tests/test_tax.py", "test_top.py"],
    others: ["tests/test_idle.py"],
  }));

Deno.test("unittest runs the files of a plain folder, which import their neighbours by bare names", () =>
  checkRuns({
    imports: "unittest, support",
    files: { "tests/support.py": "", "tests/eu/__init__.py": "" },
    users: ["tests/test_tax.py", "tests/eu/test_vat.py"],
    others: ["tests/test_idle.py"],
  }));

Deno.test("manage.py test runs exactly the selected files", () =>
  checkRuns({
    folder: "site/",
    base: "django.test",
    files: {
      "site/manage.py": `import os, sys
from django.core.management import execute_from_command_line
os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
execute_from_command_line(sys.argv)`,
      "site/settings.py": `INSTALLED_APPS = ["shop"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}`,
      "site/shop/checks/__init__.py": "",
    },
    users: ["shop/tests.py", "shop/checks/test_tax.py"],
    others: ["shop/checks/test_idle.py"],
  }));
