import { deepStrictEqual, notStrictEqual, strictEqual } from "node:assert";
import { tagsNeeded } from "../../src/languages/go/build_tags.ts";
import { go } from "../../src/languages/go/go.ts";
import { lines } from "../support/command_lines.ts";
import { factsOf, openFiles } from "../support/open_files.ts";

const testFile = (name, top = "") => `${top}package p\nimport "testing"\nfunc ${name}(t *testing.T) {}\n`;

Deno.test("Go's units have kinds, owners, lines and test ids", async () => {
  const { units } = await factsOf(
    go,
    "a.go",
    `package p
type (
	Tree[K comparable, V []map[K]int] struct {
		left *Tree[K, V]
	}
	Walker interface{ Walk() }
)
const A, B = 1, 2
func (t *Tree[K, V]) Walk() {
	_ = func() {}
}
func init() {}
func TestWalk(t *testing.T) {}
func Testify(t *testing.T) {}
func TestMain(m *testing.M) {}
func BenchmarkWalk(b *testing.B) {}
func ExampleTree() {}
func ExampleTree_Walk() {
	// Unordered output: a
}`,
  );
  deepStrictEqual(
    units.slice(1).map((u) =>
      [u.label ?? u.kind, u.owner, u.name, `${u.line}-${u.endLine}`, u.test].filter(Boolean).join(" ")
    ),
    [
      "struct Tree 3-5",
      "interface Walker 6-6",
      "constant A 8-8",
      "constant B 8-8",
      "method Tree Walk 9-11",
      "test TestWalk 13-13 TestWalk",
      "function Testify 14-14",
      "function TestMain 15-15",
      "function BenchmarkWalk 16-16",
      "function ExampleTree 17-17",
      "test ExampleTree_Walk 18-20 ExampleTree_Walk",
    ],
  );
});

Deno.test("a Go signature is its types, not its names, tags or values", async () => {
  const signature = async (code) => (await factsOf(go, "a.go", `package p\n${code}\n`)).units.at(-1).signature;
  const pairs = [
    ["func F(a, b int) {}", "func F(x int, y int) { x++ }", "func F(a int) {}"],
    ['type T struct{ A int `json:"a"` }', "type T struct{ A int }", "type T struct{ B int }"],
    ["const N = 1", "const N = 2", 'const N = "1"'],
    ["var V = T{A: 1}", "var V = T{}", "var V = &T{}"],
  ];
  for (const [code, same, other] of pairs) {
    strictEqual(await signature(code), await signature(same));
    notStrictEqual(await signature(code), await signature(other));
  }
});

Deno.test("build constraints give the fewest tags that are not a platform's", () => {
  const expected = {
    "linux && !race": [],
    "(e2e && db) || (slow && go1.21)": ["slow"],
    "!(a || !b) && c": ["b", "c"],
    "ignore": undefined,
    "a && !a": undefined,
    "((": [],
  };
  for (const [constraint, tags] of Object.entries(expected)) deepStrictEqual(tagsNeeded(constraint), tags, constraint);
});

Deno.test("go test collects what ./... does, module by module", async () => {
  const { project, commands } = await openFiles(go, {
    "go.mod": 'module "shop" // quoted\r\n',
    "a/a_test.go": testFile("TestA"),
    "a/b_test.go": testFile("TestB"),
    "a/helper_test.go": "package p\n",
    "a/_off_test.go": testFile("TestOff"),
    "a/old_test.go": testFile("TestOld", "// +build db,!short\n\n"),
    "a/testdata/x_test.go": testFile("TestX"),
    "_attic/x_test.go": testFile("TestX"),
    "bench/only_test.go": "package p\nfunc BenchmarkX(b *testing.B) {}\n",
    "-odd/c_test.go": testFile("TestC"),
    "_tools/go.mod": "module tools\n",
    "_tools/d_test.go": testFile("TestD"),
  });
  deepStrictEqual(project.runners.map(({ tests }) => tests), [
    ["-odd/c_test.go", "a/a_test.go", "a/b_test.go", "bench/only_test.go"],
    ["a/old_test.go"],
    ["_tools/d_test.go"],
  ]);
  deepStrictEqual(lines(commands(/^(?!a\/b)/)), [
    ".: go test ./-odd ./bench",
    ".: go test ./a -run ^(TestA)$",
    ".: go test -tags db ./a -run ^(TestOld)$",
    "_tools: go test .",
  ]);
  deepStrictEqual(lines(commands()), [".: go test ./...", ".: go test -tags db ./a", "_tools: go test ./..."]);
});

Deno.test("a long list of Go tests is split, and none is lost", async () => {
  const names = Array.from({ length: 600 }, (_, at) => `TestSomethingLong${at}`);
  const { commands } = await openFiles(go, {
    "go.mod": "module shop\n",
    "a_test.go": `package p\n${names.map((name) => `func ${name}(t *testing.T) {}\n`).join("")}`,
    "b_test.go": testFile("TestB"),
  });
  const patterns = commands(/a_test/).map(({ argv }) => argv.at(-1));
  strictEqual(patterns.length, 2);
  deepStrictEqual(patterns.flatMap((pattern) => pattern.slice(2, -2).split("|")), names.sort());
});
