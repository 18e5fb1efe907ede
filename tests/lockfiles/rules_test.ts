import { deepStrictEqual, strictEqual } from "node:assert";
import { dependencyRuling } from "../../src/languages/lockfiles/dependency_ruling.ts";
import { affected, contextOf, judge, runner, type Setting } from "./judge.ts";

/** Judges a file in which `$` goes from 1 to 2. */
function bump(path: string, text: string, setting?: Setting) {
  return judge(path, text.replaceAll("$", "1"), text.replaceAll("$", "2"), setting);
}

function npmLock(packages: Record<string, unknown>) {
  return JSON.stringify({ lockfileVersion: 3, packages });
}

Deno.test("other files are left to the languages", async () => {
  for (const path of ["package.json", "notes.txt", "docs/prerequirements.txt", "requirements/README.md"]) {
    strictEqual(await judge(path, "a", "b"), undefined);
  }
});

Deno.test("a lockfile that we do not read affects its own language's tests under it", async () => {
  const runners = [runner("ruby", "api"), runner("ruby", "admin"), runner("python", "api")];
  deepStrictEqual(await judge("api/Gemfile.lock", "a", "b", { runners }), ["runner ruby:api"]);
  deepStrictEqual(await judge("api/composer.lock", "a", "b", { runners }), []);
  const shared = runner("javascript", "", { tests: ["a/x.test.js", "b/x.test.js"] });
  deepStrictEqual(await judge("a/bun.lock", "a", "b", { runners: [shared] }), ["test a/x.test.js"]);
});

Deno.test("a lockfile that comes or goes affects every test under it", async () => {
  deepStrictEqual(await judge("uv.lock", undefined, "version = 1"), ["runner python:"]);
  deepStrictEqual(await judge("uv.lock", "version = 1", undefined), ["runner python:"]);
});

Deno.test("a sample project's lockfile is data", async () => {
  strictEqual(await judge("tests/fixtures/app/package-lock.json", "a", "b"), undefined);
  strictEqual(await judge("tests/fixtures/app/requirements.txt", "a", "b"), undefined);
});

Deno.test("what a runner needs affects every test, however deep, and its types do not", async () => {
  const lock = (inner: string, types: string) =>
    npmLock({
      "": { devDependencies: { vitest: "*", "@types/node": "*" } },
      "node_modules/vitest": { version: "1", dependencies: { vite: "*" }, peerDependencies: { "@types/node": "*" } },
      "node_modules/vite": { version: inner },
      "node_modules/@types/node": { version: types },
    });
  const runners = [runner("javascript"), runner("javascript", "typed", { checksTypes: true })];
  deepStrictEqual(await bump("package-lock.json", lock("$", "1")), ["runner javascript:"]);
  deepStrictEqual(await bump("package-lock.json", lock("1", "$"), { runners }), ["runner javascript:typed"]);
});

Deno.test("a peer changes the package that takes it", async () => {
  const lock = npmLock({
    "": { dependencies: { graphql: "*", server: "*", other: "*" } },
    "node_modules/graphql": { version: "$" },
    "node_modules/server": { version: "1", peerDependenciesMeta: { graphql: { optional: true } } },
    "node_modules/other": { version: "1" },
  });
  const imported = ["npm:graphql", "npm:server", "npm:other"];
  deepStrictEqual(await bump("package-lock.json", lock, { imported }), ["npm:graphql", "npm:server"]);
});

Deno.test("classic Yarn records no peers, so a package named after another may take it", async () => {
  const entry = (name: string, version: string) => `${name}@*:\n  version "${version}"\n\n`;
  const lock = `# yarn lockfile v1\n\n${entry("brew", "$")}${entry("brew-timer", "1")}${entry("other", "1")}`;
  const imported = ["npm:brew", "npm:brew-timer", "npm:other"];
  deepStrictEqual(await bump("yarn.lock", lock, { imported }), ["npm:brew", "npm:brew-timer"]);
});

Deno.test("a new mirror, or a package that is only hoisted, affects nothing", async () => {
  const lock = (folder: string, host: string) =>
    npmLock({
      "": { dependencies: { a: "*" } },
      "node_modules/a": { version: "1", integrity: "x", resolved: host, dependencies: { b: "*" } },
      [`${folder}node_modules/b`]: { version: "1" },
    });
  deepStrictEqual(await judge("package-lock.json", lock("node_modules/a/", "one"), lock("", "two")), []);
});

Deno.test("a workspace's dependencies count, and a link to a workspace is no package", async () => {
  const lock = npmLock({
    "": {},
    "apps/web": { dependencies: { ms: "*", core: "*" } },
    "apps/web/node_modules/ms": { version: "$" },
    "libs/core": {},
    "node_modules/core": { link: true, resolved: "libs/core" },
  });
  deepStrictEqual(await bump("package-lock.json", lock, { imported: ["npm:ms"] }), ["npm:ms"]);
});

Deno.test("a linter affects only the tests that import it", async () => {
  const lock = npmLock({
    "": { devDependencies: { "eslint-plugin-jest": "*" } },
    "node_modules/eslint-plugin-jest": { version: "$" },
  });
  deepStrictEqual(await bump("package-lock.json", lock), []);
  deepStrictEqual(await bump("package-lock.json", lock, { imported: ["npm:eslint"] }), ["npm:eslint"]);
});

Deno.test("a project's own version affects the tests that read it", async () => {
  const locks = {
    "package-lock.json": npmLock({ "": { version: "$" } }),
    "uv.lock": 'version = 1\n[[package]]\nname = "shop"\nversion = "$"\nsource = { editable = "." }',
    "Cargo.lock": '[[package]]\nname = "shop"\nversion = "$"',
  };
  for (const [path, text] of Object.entries(locks)) deepStrictEqual(await bump(path, text), ["signal own-version"]);
});

Deno.test("a distribution is found by its modules, and by the libraries that pick it up", async () => {
  const imported = ["pypi:PIL", "pypi:yaml", "pypi:lxml", "pypi:bs4", "pypi:shop_kit"];
  deepStrictEqual(await bump("requirements.txt", "Pillow==$\nPyYAML==1", { imported }), ["pypi:PIL"]);
  deepStrictEqual(await bump("requirements.txt", "Shop.Kit[fast] == $  # ours", { imported }), ["pypi:shop_kit"]);
  deepStrictEqual(await bump("requirements.txt", "lxml==$", { imported }), ["pypi:bs4", "pypi:lxml"]);
});

Deno.test("without `via` comments, a well-known package may be needed by any that we do not know", async () => {
  const pins = "markupsafe==$\njinja2==1\ncachetools==1\nshopkit==1\npytest-cov==1";
  const imported = ["pypi:markupsafe", "pypi:jinja2", "pypi:cachetools", "pypi:shopkit"];
  deepStrictEqual(await bump("requirements.txt", pins, { imported }), [
    "pypi:jinja2",
    "pypi:markupsafe",
    "pypi:shopkit",
  ]);
});

Deno.test("`via` comments link pins, and a plug-in counts even when another package brings it", async () => {
  const pins = (name: string) =>
    `a==1\n    # via -r requirements.in\nb==1  # via -r requirements.in\n${name}==$\n    # via\n    #   -c all.txt\n    #   b\n`;
  const imported = ["pypi:a", "pypi:b"];
  deepStrictEqual(await bump("requirements.txt", pins("c"), { imported }), ["pypi:b"]);
  deepStrictEqual(await bump("requirements.txt", pins("pytest-c"), { imported }), ["runner python:", "pypi:b"]);
});

Deno.test("order, comments and hashes in a requirements file affect nothing, and an option affects all", async () => {
  deepStrictEqual(await judge("requirements.txt", "a==1\nb==1", "# pins\nB == 1 \\\n  --hash=sha256:0\na==1"), []);
  deepStrictEqual(await bump("requirements.txt", "-r base$.txt\na==1"), ["runner python:"]);
});

Deno.test("requirements serve the nearest tests above them, unless they are the docs'", async () => {
  for (const path of ["requirements/dev.txt", "ci/requirements-test.txt", "tests/requirements.txt"]) {
    strictEqual((await bump(path, "unheard-of==$"))!.length, 1, path);
  }
  deepStrictEqual(await bump("docs/requirements.txt", "unheard-of==$"), []);
});

Deno.test("go.mod: a module's packages are its own, but not those of its next major version", async () => {
  const mod = "module m\ngo 1.22\nrequire (\n  a.example/kit v$\n  b.example/other v1\n)\nrequire c.example/kit/v2 v2";
  const imported = ["go:a.example/kit/log", "go:a.example/kit/v2", "go:a.example/kitchen", "go:b.example/other"];
  deepStrictEqual(await bump("go.mod", mod, { imported }), ["go:a.example/kit/log"]);
});

Deno.test("go.mod: a replacement changes its module, and the language's version changes all", async () => {
  const start = "module m\nrequire a.example/kit v1\n";
  const imported = ["go:a.example/kit"];
  deepStrictEqual(await bump("go.mod", `${start}replace a.example/kit => b.example/fork v$`, { imported }), imported);
  deepStrictEqual(await bump("go.mod", `${start}replace a.example/kit => ./kit$`, { imported }), ["runner go:"]);
  deepStrictEqual(await bump("go.mod", `${start}go 1.2$`, { imported }), ["runner go:"]);
  deepStrictEqual(await bump("go.mod", `${start}retract v$ // withdrawn`, { imported }), []);
});

Deno.test("dependencyRuling() follows declared names, and what Python's libraries share", () => {
  const context = contextOf({ imported: ["pypi:numpy", "pypi:pandas", "pypi:yaml", "cargo:serde_json"] });
  deepStrictEqual(affected(dependencyRuling("pypi", ["NumPy"], "", context)), ["pypi:numpy", "pypi:pandas"]);
  deepStrictEqual(affected(dependencyRuling("cargo", ["serde-json"], "", context)), ["cargo:serde_json"]);
  deepStrictEqual(affected(dependencyRuling("npm", ["typescript"], "", context)), ["runner javascript:"]);
  deepStrictEqual(affected(dependencyRuling("npm", [], "", context)), []);
});
