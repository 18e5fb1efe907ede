import { deepStrictEqual, equal, notEqual, ok } from "node:assert";
import { csharp } from "../../src/languages/csharp/csharp.ts";
import { jvm } from "../../src/languages/jvm/jvm.ts";
import { factsOf } from "../support/open_files.ts";

const read = (path: string, source: string) => factsOf(path.endsWith(".cs") ? csharp : jvm, path, source);

/** Each unit as `kind name first-last`, indented by its depth, with its test id. */
async function outline(path: string, source: string): Promise<string[]> {
  const { units, broken } = await read(path, source);
  ok(!broken);
  const indent = (parent?: number): string => parent === undefined ? "" : ` ${indent(units[parent].parent)}`;
  return units.slice(1).map(({ kind, label, name, line, endLine, parent, test }) =>
    `${indent(parent)}${label ?? kind} ${name} ${line}-${endLine}${test ? ` = ${test}` : ""}`
  );
}

Deno.test("Java's units have their kinds, lines and test ids", async () => {
  const source = `package shop;
@Tag("}")
class CartTest<T extends Comparable<List<T>>> {
  static final int LOW = 1, HIGH = 2;
  static { load("{"); }
  CartTest() {}
  @ParameterizedTest
  void adds(Map<String, List<T>> items) {
  }
  @Nested class Empty { @Test void isFree() {} }
  enum Size { SMALL; int weight() { return 1; } }
  record Line(int count) { Line {} }
  @interface Slow { int limit() default 1; }
}`;
  deepStrictEqual(await outline("a.java", source), [
    "class CartTest 2-14",
    " variable LOW 4-4",
    " variable HIGH 4-4",
    " initialiser <clinit> 5-5",
    " constructor <init> 6-6",
    " method adds 7-9 = CartTest#adds",
    " class Empty 10-10",
    "  method isFree 10-10 = CartTest$Empty#isFree",
    " enum Size 11-11",
    "  variable SMALL 11-11",
    "  method weight 11-11",
    " record Line 12-12",
    "  constructor <init> 12-12",
    " annotation Slow 13-13",
    "  method limit 13-13",
  ]);
});

Deno.test("Kotlin's units keep their lines where the grammar needs the source rewritten", async () => {
  const source = `package shop
@Tag("x")
fun <T> List<Map<T, T>>.total(): Int = 1
class CartTest
internal constructor(val size: Int) {
  @Test fun \`is free\`() { println("}") }
  companion object { const val LOW = 1 }
  val weight: Int
    get() = 1
}
context(log: Log)
fun price() = $$"$"
typealias Carts = List<CartTest>
object Till`;
  deepStrictEqual(await outline("a.kt", source), [
    "function total 2-3",
    "class CartTest 4-10",
    " method is free 6-6 = CartTest#is free",
    " companion Companion 7-7",
    " variable LOW 7-7",
    " variable weight 8-9",
    "function price 11-12",
    "type Carts 13-13",
    "object Till 14-14",
  ]);
});

Deno.test("C#'s units have their kinds, lines and test ids, once for all branches of an #if", async () => {
  const source = `namespace Shop { namespace Tests {
public class CartTests<T>
{
    CartTests() { }
    ~CartTests() { }
    public int Count { get => 1; set { } }
    int this[int index] => 1;
    public static CartTests<T> operator +(CartTests<T> a, int b) => a;
    class Empty { [Xunit.FactAttribute] void IsFree() { } }
    [Theory]
#if FAST
    void Adds(Span<List<T>> items)
#else
    void Adds(T[] items)
#endif
    { Log($"{{{items}"); }
}
enum Size { Small }
delegate void Done();
} }`;
  deepStrictEqual(await outline("a.cs", source), [
    "class CartTests 2-17",
    " constructor <init> 4-4",
    " destructor <finalize> 5-5",
    " property Count 6-6",
    " indexer this[] 7-7",
    " operator operator 8-8",
    " class Empty 9-9",
    "  method IsFree 9-9 = Shop.Tests.CartTests+Empty.IsFree",
    " method Adds 10-16 = Shop.Tests.CartTests.Adds",
    "enum Size 18-18",
    " variable Small 18-18",
    "delegate Done 19-19",
  ]);
});

const SAMPLES = {
  "a.java": "package a;\npublic class A {\n  public int f(int n) {\n    return 1;\n  }\n}\n",
  "a.kt": "package a\nclass A {\n  fun f(n: Int): Int {\n    return 1\n  }\n}\n",
  "a.cs": "namespace N;\n#if X\npublic class A {\n  public int F(int n) {\n    return 1;\n  }\n}\n#endif\n",
};

for (const [path, source] of Object.entries(SAMPLES)) {
  const hashes = async (text: string) => (await read(path, text)).units.map(({ hash, signature }) => [hash, signature]);

  Deno.test(`${path}: a byte order mark, line ends, comments and layout change no hash`, async () => {
    const saved = `\uFEFF// Licence.\n${source.replace("return", "/* One. */\n\treturn  ")}`.replaceAll("\n", "\r\n");
    deepStrictEqual(await hashes(saved), await hashes(source));
  });

  Deno.test(`${path}: a body changes only its method's hash, and a parameter its signature too`, async () => {
    const [file, type, method] = await hashes(source);
    const edited = await hashes(source.replace("1", "2"));
    deepStrictEqual(edited.slice(0, 2), [file, type]);
    notEqual(edited[2][0], method[0]);
    equal(edited[2][1], method[1]);
    notEqual((await hashes(source.replace(/int n|n: Int/, "")))[2][1], method[1]);
  });

  Deno.test(`${path}: a file that is cut short keeps its namespace and its class`, async () => {
    const { broken, declares } = await read(path, `${source.slice(0, source.indexOf("return"))}@Cut`);
    ok(broken);
    deepStrictEqual(
      declares?.map((label) => label.replace(/ .*:/, " ")),
      /cs$/.test(path) ? ["namespace N", "type N.A"] : ["namespace a", "type a.A"],
    );
  });
}

Deno.test("an everyday using changes nothing in a C# file, and any other changes the file", async () => {
  const fileHash = async (usings: string) => (await read("a.cs", `${usings} namespace N; class A {}`)).units[0].hash;
  equal(await fileHash("using System.Linq;"), await fileHash(""));
  notEqual(await fileHash("using System.Timers;"), await fileHash(""));
});
