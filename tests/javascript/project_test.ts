import { deepStrictEqual, equal, ok } from "node:assert";
import { javascript } from "../../src/languages/javascript/javascript.ts";
import { openFiles } from "../support/open_files.ts";

const manifest = (test, more = {}) => JSON.stringify({ scripts: { test }, ...more });

async function commandsOf(files, picks = /a\.test/) {
  const { commands } = await openFiles(javascript, files);
  return commands(picks ?? undefined).map(({ cwd, argv }) => `${cwd}: ${argv.join(" ")}`);
}

/** The tests that Vitest collects among a few files, with this configuration. */
async function collectedWith(config) {
  const files = {
    "package.json": manifest("vitest"),
    "vitest.config.ts": config,
    "a/1.js": "",
    "b/1.js": "",
    "c/1.test.js": "",
  };
  return (await openFiles(javascript, files)).project.runners.flatMap(({ tests }) => tests).join(" ");
}

Deno.test("javascript: commands go through the package manager that the repository uses", async () => {
  for (
    const [files, start] of [
      [{}, "npx --no-install"],
      [{ "pnpm-lock.yaml": "" }, "pnpm exec"],
      [{ "yarn.lock": "" }, "yarn run"],
      [{ "yarn.lock": "", ".yarnrc.yml": "" }, "yarn run -T"],
      [{ "bun.lock": "" }, "bun x"],
      [{ "yarn.lock": "", "package.json": '{ "packageManager": "pnpm@9.0.0" }' }, "pnpm exec"],
    ]
  ) {
    const commands = await commandsOf({ ...files, "web/package.json": manifest("vitest"), "web/a.test.js": "" });
    deepStrictEqual(commands, [`web: ${start} vitest run a.test.js`]);
  }
});

Deno.test("javascript: a script's settings are kept, and its filters and watchers are not", async () => {
  for (
    const [script, command] of [
      [
        "cross-env TZ=UTC vitest --watch --project unit --mode ci src",
        "env TZ=UTC npx --no-install vitest run --mode ci test/a.test.js",
      ],
      [
        "tsc && c8 -r lcov mocha -t 500 -r ./start.js 'test/*.js' > log",
        "npx --no-install mocha -t 500 -r ./start.js test/a.test.js",
      ],
      [
        "node --experimental-vm-modules node_modules/jest/bin/jest.js --coverage -u",
        "env NODE_OPTIONS=--experimental-vm-modules npx --no-install jest --runTestsByPath test/a.test.js",
      ],
      ["node tools/flags.js mocha test", "npx --no-install mocha test/a.test.js"],
      ["yarn jest --ci", "npx --no-install jest --ci --runTestsByPath test/a.test.js"],
      ["node --import tsx --test --watch test/", "node --import tsx --test test/a.test.js"],
      ["deno test --allow-net=localhost --coverage=out test", "deno test --allow-net=localhost test/a.test.js"],
    ]
  ) {
    deepStrictEqual(await commandsOf({ "package.json": manifest(script), "test/a.test.js": "" }), [`.: ${command}`]);
  }
});

Deno.test("javascript: Mocha is always given the files with root hooks", async () => {
  const files = {
    "package.json": manifest("mocha"),
    "test/a.test.js": "",
    "test/b.test.js": "",
    "test/hooks.js": "before(() => {});",
  };
  deepStrictEqual(await commandsOf(files), [".: npx --no-install mocha test/hooks.js test/a.test.js"]);
  deepStrictEqual(await commandsOf(files, null), [".: npx --no-install mocha"]);
});

Deno.test("javascript: a long selection is split, and each file is in one command", async () => {
  const tests = Array.from({ length: 600 }, (_, index) => `test/${index}-of-many/a.test.js`);
  const { commands } = await openFiles(javascript, {
    "package.json": manifest("jest"),
    ...Object.fromEntries(tests.map((path) => [path, ""])),
  });
  ok(commands(/./).length > 1 && commands(/./).every(({ argv }) => argv.join(" ").length < 8191));
  deepStrictEqual(commands(/./).flatMap(({ argv }) => argv.slice(4)), tests.sort());
});

Deno.test("javascript: a file that is written for one runner is not given to another", async () => {
  const { project } = await openFiles(javascript, {
    "package.json": JSON.stringify({ scripts: { test: "jest", e2e: "playwright test" } }),
    "a.spec.js": "",
    "b.spec.js": 'import { test } from "@playwright/test";',
    "c.test.js": 'import test from "node:test";',
    "fixtures/app/package.json": manifest("mocha"),
  });
  deepStrictEqual(project.runners.map(({ id, tests }) => `${id} ${tests}`), [
    "jest:. a.spec.js",
    "playwright:. b.spec.js",
    "node:.:unscripted c.test.js",
  ]);
});

Deno.test("javascript: runners that cannot be planned for are named", async () => {
  const { project } = await openFiles(javascript, {
    "package.json": manifest("ava && bun test"),
    "web/cypress.config.ts": "",
    "old/package.json": '{ "devDependencies": { "karma": "6" } }',
  });
  deepStrictEqual(project.unplannedRunners, ["ava", "bun test", "cypress (web)", "karma (old)"]);
});

Deno.test("javascript: configuration code is evaluated as far as it is constant", async () => {
  const exporting = (include, before = "") => `${before}\nexport default { test: { include: ${include} } };`;
  for (
    const [config, tests] of [
      [exporting('["a", "b"].map((name) => name + "/*.js")'), "a/1.js b/1.js"],
      [exporting('[["a", "*.js"].join("/")].concat([]).filter(Boolean)'), "a/1.js"],
      [exporting('process.env.CI ? ["a/*"] : ["b/*"]'), "a/1.js b/1.js"],
      [exporting('false ? ["a/*"] : undefined ?? ["b/*"]'), "b/1.js"],
      [
        exporting("[first, second]", 'const { x: [first], second = "x/*".replace("x", "b") } = { x: ["a/*"] };'),
        "a/1.js b/1.js",
      ],
      [exporting("list", 'let list = ["a/*"];\ntry { list = ["b/*"]; } catch {}'), "a/1.js b/1.js"],
      [exporting('pick("a")', "function pick(...names) { if (names) return [`${names[0]}/*`]; }"), "a/1.js"],
      ['module.exports = async () => Object.assign({}, { test: { include: ["b/*"] } });', "b/1.js"],
      ['const config = { test: { include: ["a/*"] } };\nexport { config as default };', "a/1.js"],
      ['export default { test: { exclude: process.env.CI ? ["c"] : [] } };', "c/1.test.js"],
      ['export default { test: { include: ["*/*.js"], exclude: ["c"] } };', "a/1.js b/1.js"],
      ['export default { test: { include: ["nothing"] } };', "c/1.test.js"],
    ]
  ) equal(await collectedWith(config), tests, config);
});

Deno.test("javascript: configuration that is broken, endless or hostile is not run, and widens", async () => {
  for (
    const config of [
      "export default {",
      "const again = () => [again(), again()];\nexport default { test: { include: again() } };",
      'let text = "aaaaaaaa";\nconst grow = () => { text = text + text; return [grow(), grow()]; };\nexport default grow()[0][0].x;',
      'export default { test: { include: [].constructor.constructor("Deno.exit(3)")() } };',
      'const test = {};\ntest.test = test;\nwhile (true) Deno.exit(3);\nexport default { test, x: new RegExp("(") };',
    ]
  ) equal(await collectedWith(config), "c/1.test.js", config);
});

Deno.test("javascript: malformed manifests and cycles of extends are ordinary", async () => {
  const { project } = await openFiles(javascript, {
    "package.json":
      '{ "scripts": { "test": "jest", "x": 1 }, "exports": [null], "bin": 3, "jest": { "testRegex": "(", "roots": 1 } }',
    "a/package.json": "<<<<<<<",
    "b/package.json": "null",
    "tsconfig.json":
      '{ "extends": "./tsconfig.json", "references": [1], "compilerOptions": { "paths": { "x": ["./lib.js"], "y": 1 } } }',
    "lib.js": "",
  });
  deepStrictEqual(project.resolve("x", "a/index.js"), [{ kind: "module", path: "lib.js" }]);
});

Deno.test("javascript: dependencies are named as lockfiles name them", async () => {
  const { project } = await openFiles(javascript, {
    "deno.json": '{ "imports": { "yaml": "npm:js-yaml@4", "@std/path": "jsr:@std/path@1" } }',
  });
  const packages = ["yaml", "@std/path/join", "npm:@scope/name@2/sub", "ms/index.js", "node:fs", "fs"]
    .map((specifier) => project.resolve(specifier, "a.ts")[0].package);
  deepStrictEqual(packages, ["npm:js-yaml", "npm:@jsr/std__path", "npm:@scope/name", "npm:ms", undefined, undefined]);
});
