import { deepStrictEqual, ok, strictEqual } from "node:assert";
import { normalizeGlob } from "../../src/manifest/glob_syntax.ts";
import { parseManifest } from "../../src/manifest/parse_manifest.ts";
import { compileGlob } from "../../src/plan/compile_glob.ts";
import { GlobIndex, isLiteral } from "../../src/plan/glob_index.ts";
import { Globs } from "../../src/plan/globs.ts";
import { settle } from "../../src/plan/settlements.ts";

const globs = new Globs(compileGlob);

function seeded(seed: number) {
  return <T>(choices: readonly T[]): T => choices[(seed = seed * 48271 % 0x7fffffff) % choices.length];
}

Deno.test("globs match as people mean them", () => {
  const cases: [string, string, boolean][] = [
    ["**/*.md", "README.md", true],
    ["**/*.md", ".github/.hidden.md", true],
    ["*.md", "docs/a.md", false],
    ["src/**", "src2/a", false],
    ["src/**/*.py", "src/a\nb/c.py", true],
    ["./src//billing/", "src/billing/a/b", true],
    ["src\\billing\\**", "src/billing/a", true],
    ["/.github/workflows", ".github/workflows/ci.yml", true],
    ["app/(shop)/**/*.tsx", "app/(shop)/page.tsx", true],
    ["app/[id]/*.tsx", "app/[id]/page.tsx", true],
    ["src/*.{js,ts}", "src/a.ts", true],
    ["src/!(a).ts", "src/a.ts", false],
    ["src/[!a].ts", "src/b.ts", true],
    ["c++/*.h", "c++/a.h", true],
    ["SRC/**", "src/a", false],
  ];
  for (const [glob, path, matches] of cases) {
    strictEqual(globs.matcher([normalizeGlob(glob)])(path), matches, `${glob} on ${path}`);
  }
});

Deno.test("a glob after ! takes paths away, and the last match decides", () => {
  const paths = ["docs/a", "docs/api/b", "docs/api/keep", "src/c"];
  const cases = [[["docs/**", "!docs/api/**", "**/keep"], ["docs/a", "docs/api/keep"]], [["!docs/**"], ["src/c"]]];
  for (const [list, expected] of cases) {
    deepStrictEqual(paths.filter(globs.matcher(list)), expected);
    deepStrictEqual(globs.among([list], paths).of(list), expected);
    deepStrictEqual([...globs.among([list], paths).ofAny([list])], expected);
  }
});

Deno.test("the index finds what trying every glob finds, and overlap is never denied wrongly", () => {
  const pick = seeded(7);
  const names = ["src", "lib", "api", "main.py", "main.ts", "test_api.py", ".env", "(shop)", "[id]"];
  const parts = [
    ...names,
    "*",
    "**",
    "*.py",
    "test_*",
    "{src,lib}",
    "ma?n.*",
    "[sl][ri][cb]",
    "*.{py,ts}",
    "@(api|lib)",
    "!(src)",
    "{api,}lib",
    "{a,{src,lib}}",
  ];
  const join = (from: string[]) => Array.from({ length: pick([1, 2, 3, 4]) }, () => pick(from)).join("/");
  const all = [...new Set(Array.from({ length: 400 }, () => join(parts)))];
  const tests = all.map((glob) => {
    const stem = glob.replace(/\/\*\*$/, "");
    return isLiteral(stem) ? (path: string) => `${path}/`.startsWith(`${stem}/`) : compileGlob(glob);
  });
  const index = new GlobIndex(all, compileGlob);
  for (let round = 0; round < 300; round++) {
    const path = join(names);
    const expected = all.filter((_, at) => tests[at](path));
    deepStrictEqual(index.matching(path).sort(), expected.sort(), path);
    const [a, b] = [pick(expected), pick(expected)];
    ok(globs.mayOverlap([a], [b]), `${a} and ${b} both match ${path}`);
  }
});

Deno.test("5,000 globs against 20,000 paths try few globs a path", () => {
  let tries = 0;
  const counting = new Globs((glob) => {
    const test = compileGlob(glob);
    return (path) => (tries++, test(path));
  });
  const shapes = ["pkg/mN/**", "pkg/mN/*.py", "**/mN/**", "pkg/{mN,xN}/*"];
  const lists = Array.from({ length: 5000 }, (_, n) => [shapes[n % 4].replaceAll("N", `${n}`)]);
  const paths = Array.from({ length: 20_000 }, (_, n) => `pkg/m${n % 5000}/f${"abcd"[Math.floor(n / 5000)]}.py`).sort();
  const matches = counting.among(lists, paths);
  ok(lists.every((list) => matches.of(list).length === 4));
  ok(tries < 20 * paths.length, `${tries} tries`);
});

Deno.test("the lines that settle paths are a valid manifest that matches just those", () => {
  const paths = [
    "!x",
    "a b/c: #d",
    "app/[id]/(x).json",
    "data/1.csv",
    "data/2.csv",
    "data/3.csv",
    "q*",
    "true",
    "{a,b}",
  ];
  const { manifest } = parseManifest(settle(paths).choices[0].yaml);
  const isIgnored = globs.matcher(manifest.test_policy.ignored_paths);
  deepStrictEqual([...paths, "a", "qq", "data/1.py"].filter(isIgnored), paths);
  ok(manifest.test_policy.ignored_paths.includes("data/*.csv"));
});
