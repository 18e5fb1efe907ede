// Each way of getting ImpactWeave, tried from outside the checkout.

import { deepStrictEqual, match, ok, strictEqual } from "node:assert";
import { existsSync, readdirSync } from "node:fs";
import { permissionFlags } from "../../scripts/ship/permissions.ts";
import { PROJECT, run } from "../../scripts/ship/project.ts";
import { tryCommand } from "../../scripts/ship/try_command.ts";
import { VERSION } from "../../src/model/product.ts";
import { EDIT_GROSS, SHOP } from "../cli/shop.ts";
import { Folder, Repo } from "../support/repo.ts";
import { serveJsr } from "./jsr_mock.ts";
import { cloneProject } from "./project_copy.ts";

const DENO = Deno.execPath();

/** Unlike `run`, it lets a server in this process answer. */
async function start(program: string, args: string[], options: Deno.CommandOptions) {
  const { code, stdout, stderr } = await new Deno.Command(program, { ...options, args }).output();
  return { code, output: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr) };
}

Deno.test("a clone installs a command that plans anywhere", () => {
  using clone = cloneProject();
  using bin = new Folder();
  match(run(DENO, ["task", "install", bin.path("with space")], { cwd: clone.root }), /Add its folder to your PATH/);
  tryCommand([bin.path("with space", "impactweave")]);
  strictEqual(clone.git("status", "--short"), "");

  using repo = Repo.create(SHOP);
  run(bin.path("with space", "impactweave"), ["test-plan", "--changed", "price.py"], { cwd: repo.path("shop") });
  ok(existsSync(repo.path(".impactweave", "cache.db")), "a subfolder shares the root's store");
});

Deno.test("what is published has no slow types, and runs from the registry", async (t) => {
  using folder = new Folder();
  const registry = serveJsr(folder.root, VERSION);
  const host = `127.0.0.1:${registry.addr.port}`;
  const env = { JSR_URL: `http://${host}/`, NO_COLOR: "1" };
  const deno = ["run", "--quiet", "--no-config", `--allow-import=${host}`, ...permissionFlags()];
  using repo = Repo.create(SHOP).write(EDIT_GROSS);
  folder.write({
    "library.ts": `import { openWorkspace, testPlan } from "jsr:@impactweave/cli";
      const workspace = await openWorkspace();
      console.log((await testPlan({ workspace }, { workingTree: true })).selected_tests.join());
      workspace.close();`,
  });
  try {
    // This also checks types, as a dry run does.
    const publish = ["publish", "--token=mock", "--no-provenance", "--allow-dirty"];
    const published = await start(DENO, publish, { cwd: PROJECT, env });
    strictEqual(published.code, 0, published.output);
    const installed = await start(DENO, [...deno, "jsr:@impactweave/cli", "--version"], { cwd: repo.root, env });
    strictEqual(installed.output, `impactweave ${VERSION}\n`);
  } finally {
    await registry.shutdown();
  }
  const offline = [...deno, "--cached-only"];

  await t.step("it holds no tests", () => {
    const names = ["LICENSE", "README.md", "deno.json", "docs", "mod.ts", "src"];
    deepStrictEqual(readdirSync(folder.path("files")).sort(), names);
  });
  await t.step("the command plans, with the registry gone", () => {
    tryCommand([DENO, ...offline, "jsr:@impactweave/cli"], env);
  });
  await t.step("so does the library", () => {
    const output = run(DENO, [...offline, folder.path("library.ts")], { cwd: repo.root, env });
    strictEqual(output, "tests/test_cart.py,tests/test_price.py\n");
  });
  await t.step("a parser that crashed is loaded again", () => {
    using crashing = Repo.create({ "A.java": "a<".repeat(20_000), ...SHOP }).write(EDIT_GROSS);
    const args = [...offline, "jsr:@impactweave/cli", "test-plan", "--working-tree", "--format=files"];
    strictEqual(run(DENO, args, { cwd: crashing.root, env }), "tests/test_cart.py\ntests/test_price.py\n");
  });
});

Deno.test("a release's files", async (t) => {
  using dist = new Folder();
  // `true` stands in for the runtime that Deno would download, so the binary is whole but for it, and cannot be run.
  const env = { DENORT_BIN: run("sh", ["-c", "which true"]).trim() };
  const binary = `impactweave-${Deno.build.target}`;
  run(DENO, ["task", "build", "--out", dist.root, "offline", Deno.build.target], { cwd: PROJECT, env });

  await t.step("the binary holds the worker, the grammars and the permissions, and no unused package", () => {
    const bytes = new TextDecoder("latin1").decode(Deno.readFileSync(dist.path(binary)));
    const sources = run("git", ["grep", "-h", "--untracked", "import.source(", "--", "src/*.js"], { cwd: PROJECT });
    for (const name of ["parse_worker.ts", ...sources.match(/[\w-]+\.wasm/g)!]) {
      ok(bytes.includes(`"n":"${name}"`), name);
    }
    for (const name of ["playwright-core", "marked", "parser.c"]) ok(!bytes.includes(`"n":"${name}"`), name);
    const permissions = JSON.parse(/"permissions":(\{.*?\})/.exec(bytes)![1]);
    // Deno always lists its default hosts for imports.
    const granted = Object.entries(permissions).filter(([name, value]) => /^allow_(?!import)/.test(name) && value);
    deepStrictEqual(
      granted.map(([name, value]) => `--${name.replace("_", "-")}=${value}`).sort(),
      permissionFlags().sort(),
    );
  });

  await t.step("the offline archive plans and serves with an empty cache", async () => {
    using home = new Folder();
    run("tar", ["-xzf", dist.path("impactweave-offline.tar.gz"), "-C", home.root]);
    const [launcher, env] = [home.path("impactweave/scripts/bin/impactweave"), { DENO_DIR: home.path("cache") }];
    tryCommand([launcher], env);

    using repo = Repo.create(SHOP);
    await using server = new Deno.Command(launcher, {
      args: ["serve", "--port=0"],
      cwd: repo.root,
      env,
      stdout: "piped",
    }).spawn();
    for await (const line of server.stdout.pipeThrough(new TextDecoderStream())) {
      strictEqual((await (await fetch(`${/http:\S+/.exec(line)![0]}/health`)).json()).status, "ok");
      break;
    }
    deepStrictEqual(readdirSync(home.path("cache", "npm")), []);
  });

  await t.step("the install script takes the binary only if its checksum is right", async () => {
    using bin = new Folder();
    const install = (source = `file://${dist.root}`) => start("sh", [dist.path("install.sh"), source, bin.root], {});
    strictEqual((await install()).code, 0);
    run("cmp", [dist.path(binary), bin.path("impactweave")]);

    const size = Deno.statSync(bin.path("impactweave")).size;
    dist.write({ [binary]: "damaged" });
    match((await install()).output, /its checksum is wrong/);
    dist.write({ SHA256SUMS: "" });
    match((await install()).output, /does not list it/);
    match((await install(`file://${dist.path("absent")}`)).output, /Cannot download/);
    deepStrictEqual([readdirSync(bin.root), Deno.statSync(bin.path("impactweave")).size], [["impactweave"], size]);
  });
});
