import { deepStrictEqual } from "node:assert";
import { CaseLocator, type NamedCase } from "../../src/evidence/locate_cases.ts";
import { PathMatcher } from "../../src/evidence/path_matcher.ts";
import type { Unit } from "../../src/model/facts.ts";

const ORIGIN = { root: "/home/shop", near: "" };

function matched(paths: string[], names: string[], near = "") {
  return [...new PathMatcher(paths).match(names, { ...ORIGIN, near }).values()];
}

Deno.test("PathMatcher finds a file however the report spells it", () => {
  const spellings = [
    "api/shop/größe.py",
    "./shop/größe.py",
    "../shop/größe.py",
    "/home/shop/api/shop/größe.py",
    "/app/shop/größe.py",
    "D:\\a\\shop\\api\\shop\\größe.py",
    "file:///ci/api/shop/gr%C3%B6%C3%9Fe.py",
    "/venv/lib/site-packages/shop/größe.py",
  ];
  for (const name of spellings) {
    deepStrictEqual(matched(["api/shop/größe.py", "x.py"], [name]), [["api/shop/größe.py"]], name);
  }
});

Deno.test("PathMatcher takes no other project's file for a namesake", () => {
  deepStrictEqual(matched(["src/index.js"], ["/ci/node_modules/ms/src/index.js", "lib/index.js", "/usr/index.js"]), [
    [],
    [],
    [],
  ]);
});

Deno.test("of namesakes, the report's other paths decide, then where the report lies", () => {
  const paths = ["a/src/index.js", "b/src/index.js", "b/src/cart.js"];
  deepStrictEqual(matched(paths, ["src/index.js", "src/cart.js"]), [["b/src/index.js"], ["b/src/cart.js"]]);
  deepStrictEqual(matched(paths, ["src/index.js"], "a/coverage"), [["a/src/index.js"]]);
  deepStrictEqual(matched(paths, ["src/index.js"]), [["a/src/index.js", "b/src/index.js"]]);
  deepStrictEqual(matched([...paths, "src/index.js"], ["src/index.js"]), [["src/index.js"]]);
});

/** The ids of each file's tests. An id with a dot is a method. */
const TESTS: Record<string, string[]> = {
  "tests/test_cart.py": [],
  "web/a.test.js": ["cart > is empty", "works"],
  "web/b.test.js": ["works"],
  "src/test/java/com/shop/CartTest.java": ["CartTest.total"],
  "Shop.Tests/Checks.cs": ["TillTests.Opens"],
  "depot/stock/a_test.go": ["TestLeft"],
  "depot/stock/b_test.go": ["TestEmpty"],
  "depot/other/a_test.go": ["TestLeft"],
  "crates/till/src/coins.rs": ["tests::adds"],
  "crates/till/src/notes.rs": ["tests::adds"],
};

async function locate(test: Partial<NamedCase>) {
  const unitsOf = (ids: string[]) =>
    ids.flatMap((id): Partial<Unit>[] => {
      const [holder, method] = id.split(".");
      return method
        ? [{ name: holder, kind: "class" }, { name: method, test: id, parent: 0 }]
        : [{ name: id, test: id }];
    }) as Unit[];
  const locator = new CaseLocator({
    files: Object.keys(TESTS),
    goModules: new Map([["example.com/v2", "depot"]]),
    factsOf: (paths) =>
      Promise.resolve(new Map(paths.map((path) => [path, { units: unitsOf(TESTS[path]), imports: [] }]))),
  });
  const [{ files, idInFile }] = await locator.locate([{ name: "", classname: "", suite: "", ...test }], ORIGIN);
  return files.length === 1 ? [files[0], idInFile ?? []].flat().join("::") : files;
}

const CASES: [string, Partial<NamedCase>, string | string[]][] = [
  ["pytest", { classname: "tests.test_cart.TestA.B", name: "t[a.b]" }, "tests/test_cart.py::TestA::B::t[a.b]"],
  ["pytest below the root", { classname: "test_cart", name: "t" }, "tests/test_cart.py::t"],
  ["pytest, a file that does not load", { name: "tests.test_cart" }, "tests/test_cart.py"],
  ["pytest, a file that is gone", { classname: "tests.test_gone", name: "works" }, []],
  ["jest-junit", { classname: "cart is empty", name: "cart is empty" }, "web/a.test.js::cart > is empty"],
  ["jest-junit, a common title", { classname: " works", name: " works" }, ["web/a.test.js", "web/b.test.js"]],
  ["jest-junit with files", { file: "b.test.js", classname: " works", name: " works" }, "web/b.test.js::works"],
  ["Mocha", { suite: "cart", classname: "is empty", name: "cart is empty" }, "web/a.test.js::cart > is empty"],
  ["Vitest, a computed title", { classname: "web/a.test.js", name: "adds 2" }, "web/a.test.js::adds 2"],
  ["Vitest, a file that does not load", { classname: "web/a.test.js", name: "web/a.test.js" }, "web/a.test.js"],
  ["Vitest, a file that is gone", { classname: "web/c.test.js", name: "cart > is empty" }, []],
  [
    "Surefire, nested and with parameters",
    { classname: "com.shop.CartTest$Full", name: "total(int)[2]" },
    "src/test/java/com/shop/CartTest.java::CartTest.total",
  ],
  [
    "a class in a file of another name",
    { classname: "Shop.TillTests", name: "Opens(1)" },
    "Shop.Tests/Checks.cs::TillTests.Opens",
  ],
  ["a Go subtest", { classname: "example.com/v2/stock", name: "TestLeft/none" }, "depot/stock/a_test.go::TestLeft"],
  [
    "a Go package that does not build",
    { suite: "example.com/v2/stock", name: "TestMain" },
    ["depot/stock/a_test.go", "depot/stock/b_test.go"],
  ],
  ["nextest", { classname: "till", name: "notes::tests::adds" }, "crates/till/src/notes.rs::tests::adds"],
];

for (const [title, test, expected] of CASES) {
  Deno.test(`CaseLocator: ${title}`, async () => deepStrictEqual(await locate(test), expected));
}
