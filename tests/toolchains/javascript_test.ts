// Plans a change, pipes `--format shell` into sh, and checks which test files the real runner then ran.
import { deepStrictEqual, equal } from "node:assert";
import { Repo } from "../support/repo.ts";
import { pipeToShell, planAsScript } from "../support/shell.ts";
import { MODULES } from "./node_modules.ts";

/** Names that a runner may take for a pattern or an option, and one that holds another. */
const USERS = ["test/tax.test.js", "test/[id] (new)+.test.js", "-dash.test.js"];
const OTHERS = ["test/idle.test.js", "old/test/tax.test.js", "test/i (new).test.js"];

async function checkRuns({ files, header = "", call = "test", folder = "", alsoRun = [] }) {
  const test = (name, body) =>
    `${header}const { appendFileSync } = process.getBuiltinModule("node:fs");
${call}("it", () => { appendFileSync(process.env.RAN, ${JSON.stringify(`${name}\n`)}); ${body} });`;
  const isModule = header.startsWith("import");
  const usesTax = (name) => {
    const from = `${"../".repeat(name.split("/").length - 1) || "./"}src/tax.cjs`;
    return isModule
      ? `import lib from "${from}";\n${test(name, "lib.tax();")}`
      : test(name, `require("${from}").tax();`);
  };
  const inFolder = (entries) => Object.fromEntries(entries.map(([path, text]) => [folder + path, text]));
  using repo = Repo.create({
    ".gitignore": "node_modules\nran.log\ntest-results\n",
    ...inFolder([
      ["src/tax.cjs", "exports.tax = () => 1;"],
      ...USERS.map((name) => [name, usesTax(name)]),
      ...OTHERS.map((name) => [name, test(name, "")]),
    ]),
    ...files,
  });
  Deno.symlinkSync(MODULES, repo.path(folder, "node_modules"));
  repo.write({ [`${folder}src/tax.cjs`]: "exports.tax = () => 2;" });

  for (const [options, expected] of [[[], [...USERS, ...alsoRun]], [["--full", "nightly"], [...USERS, ...OTHERS]]]) {
    repo.write({ "ran.log": "" });
    const plan = await planAsScript(repo.root, options);
    const environment = `export RAN='${repo.path("ran.log")}' PATH="$PATH:${MODULES}/.bin"\n`;
    const { code, stdout, stderr } = await pipeToShell(environment + plan.stdout, repo.root);
    equal(code, 0, plan.stdout + plan.stderr + stdout + stderr);
    deepStrictEqual(repo.read("ran.log").trim().split("\n").sort(), [...expected].sort(), plan.stdout);
  }
}

const manifest = (script, more = {}) => JSON.stringify({ scripts: { test: script }, ...more });

Deno.test("vitest runs exactly the selected files, from its package and through its package manager", () =>
  checkRuns({
    folder: "web/",
    header: 'import { test } from "vitest";\n',
    files: { "web/package.json": manifest("vitest --watch", { type: "module" }), "web/pnpm-lock.yaml": "" },
  }));

Deno.test("jest runs exactly the selected files, with the configuration that its script names", () =>
  checkRuns({
    files: {
      "package.json": manifest("jest -i --config ci/jest.json --coverage"),
      "ci/jest.json": '{ "rootDir": ".." }',
    },
  }));

Deno.test("mocha runs exactly the selected files, although its configuration lists them all", () =>
  checkRuns({
    files: {
      "package.json": manifest("mocha"),
      ".mocharc.json": '{ "spec": "**/*.test.js", "ignore": "node_modules/**", "ui": "tdd" }',
    },
  }));

Deno.test("node --test runs exactly the selected files", () =>
  checkRuns({
    header: 'const { test } = require("node:test");\n',
    files: { "package.json": manifest("node --test") },
  }));

Deno.test("deno test runs exactly the selected files, with its task's permissions", () =>
  checkRuns({
    header: 'import process from "node:process";\n',
    call: "Deno.test",
    files: { "deno.json": JSON.stringify({ tasks: { test: "deno test -A --no-lock" }, exclude: ["node_modules"] }) },
  }));

Deno.test("playwright runs the selected files, and those whose paths end alike", () =>
  checkRuns({
    header: 'const { test } = require("@playwright/test");\n',
    // Its filters see absolute paths, so one cannot say where a path starts.
    alsoRun: ["old/test/tax.test.js"],
    files: {
      "package.json": manifest("playwright test"),
      "server.js": 'console.log("ready");\nsetInterval(() => {}, 1000);',
      "playwright.config.js":
        'module.exports = { workers: 1, webServer: { command: "node server.js", wait: { stdout: /ready/ } } };',
    },
  }));
