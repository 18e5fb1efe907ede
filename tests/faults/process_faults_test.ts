import { deepStrictEqual, equal, match, ok, rejects } from "node:assert/strict";
import { openWorkspace } from "../../src/adapters/open_workspace.ts";
import { runCli, spawnCli } from "../support/cli.ts";
import { Folder, Repo } from "../support/repo.ts";
import { checkFresh, editedShop, PLAN, plan, shopSource, testOf } from "./shop.ts";

const shell = (script: string) =>
  new TextDecoder().decode(new Deno.Command("sh", { args: ["-c", script] }).outputSync().stdout).trim();

/** An environment whose git first runs `script`, when it is asked for `command`. */
function beforeGit(bin: Folder, command: string, script: string) {
  const wrapper = `#!/bin/sh\ncase " $* " in *" ${command} "*) ${script};; esac\nexec ${
    shell("command -v git")
  } "$@"\n`;
  Deno.chmodSync(bin.write({ git: wrapper }).path("git"), 0o755);
  return { PATH: `${bin.root}:${Deno.env.get("PATH")}` };
}

const pause = (ms: number) => new Promise((resume) => setTimeout(resume, ms));
const isRunning = (pid: string) => /^[^Z]/.test(shell(`ps -o stat= -p ${pid}`));

Deno.test("without git, the error says so", async () => {
  using repo = editedShop();
  const { code, stdout, stderr } = await plan(repo, { env: { PATH: repo.path("nowhere") } });
  deepStrictEqual({ code, stdout }, { code: 2, stdout: "" });
  match(stderr, /Cannot start git[^]*Install git/);
});

Deno.test("a git that hangs is ended, and the error says so", async () => {
  using repo = Repo.create();
  shell(`mkfifo ${repo.path("pipe")}`);
  const { git } = await openWorkspace({ repo: repo.root });
  await rejects(git.run(["hash-object", repo.path("pipe")], { timeoutMs: 100 }), /hash-object: it gave no answer/);
  equal(shell(`ps -A -o args= | grep '${repo.root}/[p]ipe'`), "");
});

for (const signal of ["SIGINT", "SIGTERM"] as const) {
  Deno.test(`${signal} ends the program, and a git that is stuck`, async () => {
    using repo = editedShop();
    using bin = new Folder().write({ pid: "" });
    const env = beforeGit(bin, "status", `sleep 1.5; echo $$ > ${bin.path("pid")}; exec sleep 60`);
    const child = spawnCli(PLAN, { cwd: repo.root, env });
    let ended = false;
    const output = child.output().finally(() => ended = true);
    while (!ended && bin.read("pid") === "") await pause(20);
    child.kill(signal);
    const { code, stdout, stderr } = await output;
    deepStrictEqual([code, stdout.length, stderr.length], [signal === "SIGINT" ? 130 : 143, 0, 0]);
    ok(!isRunning(bin.read("pid").trim()));
    await checkFresh(await plan(repo));
  });
}

Deno.test("a closed pipe ends the program quietly", async () => {
  using repo = editedShop();
  const child = spawnCli(PLAN, { cwd: repo.root });
  await Promise.all([child.stdout.cancel(), child.stdin.close()]);
  equal(await new Response(child.stderr).text(), "");
  equal((await child.status).code, 0);
});

Deno.test("a file that is edited or removed during a run spoils neither that plan nor the next", async () => {
  using repo = editedShop().write({ "editor.swp": "gone soon" });
  using bin = new Folder().write({ later: shopSource(1, "later") });
  const edited = repo.read("shop.js");
  // The file is hashed as it is after the edit, and has been read before it.
  const env = beforeGit(bin, "hash-object", `sleep 0.3; rm -f editor.swp; cp ${bin.path("later")} shop.js`);
  await checkFresh(await plan(repo, { env }));
  deepStrictEqual(JSON.parse((await plan(repo)).stdout).selected_tests, ["name.test.js"]);
  await checkFresh(await plan(repo.write({ "shop.js": edited })));
});

Deno.test("the variables of a hook, a CI runner or another repository change nothing", async () => {
  using repo = editedShop();
  using other = Repo.create({ other: "" });
  const env = {
    GIT_DIR: other.path(".git"),
    GIT_WORK_TREE: other.root,
    GIT_INDEX_FILE: other.path(".git/index"),
    GIT_OBJECT_DIRECTORY: other.path(".git/objects"),
    GIT_GLOB_PATHSPECS: "1",
    LD_LIBRARY_PATH: "/nowhere",
    DYLD_ANYTHING: "1",
  };
  await checkFresh(await plan(repo, { env }));
});

Deno.test(
  "a repository of another user's is refused until git is told to trust it",
  { ignore: Deno.uid() !== 0 },
  async () => {
    using repo = editedShop();
    using home = new Folder().write({ config: `[safe]\ndirectory = ${repo.root}\n` });
    shell(`chown -R 12345 ${repo.root}`);
    match((await plan(repo)).stderr, /another user owns it[^]*safe.directory/);
    await checkFresh(await plan(repo, { env: { GIT_CONFIG_GLOBAL: home.path("config") } }));
  },
);

Deno.test("planning an untrusted checkout runs none of its code", async () => {
  using outside = new Folder();
  const marker = outside.path("ran");
  const [python, script] = [`open("${marker}", "w")\n`, `require("fs").writeFileSync("${marker}", "");\n`];
  using repo = editedShop().write({
    ...Object.fromEntries(["conftest.py", "setup.py", "sitecustomize.py"].map((name) => [name, python])),
    ...Object.fromEntries(["vitest.config.js", "jest.config.js", "a.test.js"].map((name) => [name, script])),
    "package.json": JSON.stringify({ scripts: { test: "vitest", prepare: `touch ${marker}` } }),
    "impactweave.yaml":
      `tests: [{id: all, always: true, command: [touch, "${marker}"]}]\ntest_policy: {discover: true}\n`,
    ".gitattributes": "* filter=x diff=x\n",
    "git": `#!/bin/sh\ntouch ${marker}\n`,
  });
  Deno.chmodSync(repo.path("git"), 0o755);
  Deno.symlinkSync("loop.js", repo.path("loop.js"));
  Deno.symlinkSync(".", repo.path("here"));
  for (const key of ["core.fsmonitor", "filter.x.clean", "diff.x.textconv"]) repo.git("config", key, "./git");

  const { code, stdout, stderr } = await plan(repo);
  equal(code, 0, stderr);
  equal(JSON.parse(stdout).verdict, "full_suite");
  deepStrictEqual([...Deno.readDirSync(outside.root)], []);
});

Deno.test("a test file with an odd name is selected under that name", async () => {
  const name = "$(x) 'é'\t[1].test.js";
  using repo = editedShop().write({ [name]: testOf("name") });
  const { stdout } = await runCli(PLAN, { cwd: repo.root });
  deepStrictEqual(JSON.parse(stdout).selected_test_files, [name, "price.test.js"]);
});
