import { deepStrictEqual, equal, notEqual, ok } from "node:assert";
import { javascript } from "../../src/languages/javascript/javascript.ts";
import { factsOf } from "../support/open_files.ts";

async function outline(path, source) {
  const { units } = await factsOf(javascript, path, source);
  return units.slice(1).map(({ name, kind, label, parent, line, endLine }) =>
    `${label ?? kind} ${parent ? `${units[parent].name}.` : ""}${name} ${line}-${endLine}`
  );
}

Deno.test("javascript: units have kinds, holders and lines", async () => {
  const source = `import { tag } from "host";
export const RATE = 1;
export const tax = (n: number) => {
  return n * RATE;
};
export function gross(n: string): number;
export function gross(n: any) { return tax(n); }
@tag
export class Cart {
  items = [];
  static MAX = 3;
  constructor() {}
  @tag
  total() {}
}
export interface Item {}
type Id = string;
enum Size { Small }
export default { list() {}, RATE, n: 1 };`;
  deepStrictEqual(await outline("a.ts", source), [
    "variable RATE 2-2",
    "function tax 3-5",
    "function gross 7-7",
    "class Cart 8-15",
    "variable Cart.MAX 11-11",
    "constructor Cart.constructor 12-12",
    "method Cart.total 13-14",
    "interface Item 16-16",
    "type Id 17-17",
    "enum Size 18-18",
    "variable default 19-19",
    "method default.list 19-19",
    "variable default.RATE 19-19",
  ]);
  equal((await factsOf(javascript, "a.ts", source)).units[2].bodyLine, 4);
});

Deno.test("javascript: a component keeps the lines of its file", async () => {
  const source =
    `<template>\n  <!-- <script>no(</script> -->\n</template>\n<script lang="ts">\nexport const a: number = 1;\n</script>`;
  deepStrictEqual(await outline("a.vue", source), ["variable a 5-5", "component default 1-6"]);
});

Deno.test("javascript: tests have the ids that their runners report", async () => {
  const { units } = await factsOf(
    javascript,
    "a.test.js",
    `describe("cart", () => {
  it("adds", () => add());
  describe.each([1])("with %i", () => { test.concurrent.each\`a\`("v1.2", () => {}); });
});
Deno.test({ name: "named", fn() {} });
Deno.test(function plain() {});
function helper() { it("is no test until it is called", () => {}); }`,
  );
  deepStrictEqual(units.flatMap(({ test }) => test ?? []), ["cart > adds", "cart > with %i > v1.2", "named", "plain"]);
  deepStrictEqual(units[1].uses, ["add"]);
});

Deno.test("javascript: an edit of types changes a signature and no hash", async () => {
  for (
    const [before, after] of [
      ["function f(a: number) {}", "function f<T>(a?: T): void {}"],
      ["const a = b as One;", "const a = b satisfies Two;"],
      ["function f() { return g<One>(a!); }", "function f() { type Two = 2; return g<Two>(a); }"],
      ["class A { private m() {} }", "class A implements B { declare n: 1; protected m() {} }\ninterface B {}"],
      ["function f(a: 1): 1;\nfunction f(a) {}", "function f(a: 2): 2;\nfunction f(a) {}"],
      ["const a = 1;", "// @ts-expect-error\nconst a = 1;"],
    ]
  ) {
    const [old, current] = await Promise.all([before, after].map((source) => factsOf(javascript, "a.ts", source)));
    const part = ({ units }, key) => units.filter(({ kind }) => kind !== "type").map((unit) => unit[key]).join();
    equal(part(old, "hash"), part(current, "hash"), after);
    notEqual(part(old, "signature"), part(current, "signature"), after);
  }
});

Deno.test("javascript: small edits of code each change a hash", async () => {
  const bodies = ["a?.b", "a.b", "a[b]", "a?.b()", "a?.b?.()", "`x`", "`y`", "1n", "2n", "/x/g", "/x/i", "[, a]", "[a]"]
    .concat([
      "async () => a",
      "() => a",
      "<a>b c</a>",
      "<a>b  c</a>",
      "({ a })",
      "({ [a]: a })",
      "a++",
      "++a",
      "true",
      "false",
    ]);
  const facts = await Promise.all(bodies.map((body) => factsOf(javascript, "a.tsx", `const f = () => ${body};`)));
  equal(new Set(facts.map(({ units }) => units[1].hash)).size, bodies.length);
});

Deno.test("javascript: a file as Windows saves it has the same facts", async () => {
  const source = "#!/usr/bin/env node\nconst a = `x\ny`;\nexport const b = <p>\n  text\n</p>;\n";
  deepStrictEqual(
    await factsOf(javascript, "a.jsx", `\ufeff${source.replaceAll("\n", "\r\n")}`),
    await factsOf(javascript, "a.jsx", source),
  );
});

Deno.test("javascript: broken source is marked, and declarations are not broken", async () => {
  ok((await factsOf(javascript, "a.js", "let a; let a;")).broken);
  ok((await factsOf(javascript, "a.js", "export { missing };")).broken);
  ok((await factsOf(javascript, "a.js", "function (")).opaque);
  equal((await factsOf(javascript, "a.d.ts", "export const a: number;\nexport function f(): void;")).broken, undefined);
});
