// Small programs in which each value is computed from earlier ones, each time by another way of reaching code.
import { type Pen, Program, type Random } from "../support/selection_property.ts";

const MODULES = 4;

/** Each gives top-level code, and an expression for its value. */
const FEATURES: ((pen: Pen) => [code: string, value: string])[] = [
  ({ body }) => [`function f$() ${body()}`, "[0].map(f$)[0]"],
  ({ body, site }) => [`const f$ = (n = ${site("signature", "1", "2")}) => ${body("n")};`, "f$()"],
  ({ site }) => [`const A$ = ${site("constant", "1", "2")};\nconst B$ = { n: A$ * 2 };`, "B$.n"],
  ({ body, random }) => [
    `class C$ { m() ${body()} static s() ${body()} get g() ${body()} f = () => ${body()}; }\nconst id$ = (x) => x;`,
    random.pick(["new C$().m()", "id$(new C$()).m()", "C$.s()", "id$(new C$()).g", "(({ f }) => f())(new C$())"]),
  ],
  ({ body, site }) => [
    `class A$ { m() ${body("this.hook()")} hook() ${body()} }\nclass B$ { m() ${body()} }
class C$ extends ${site("base", "A$", "B$")} { ${site("deletion", "hook() { return 50; }", "")} ${
      site("base", "", "m() { return 9; }")
    } }`,
    "new C$().m()",
  ],
  ({ body, random }) => [
    `class C$ { valueOf() ${body()} toJSON() ${body()} *[Symbol.iterator]() { yield (() => ${body()})(); } }`,
    random.pick(["+new C$()", "+JSON.stringify(new C$())", "[...new C$()][0]"]),
  ],
  ({ body }) => [`class C$ extends Set { add() { this.n = (() => ${body()})(); } }`, "new C$([1]).n"],
  ({ body }) => [`class C$ { get() ${body()} }\nconst p$ = new Proxy({}, new C$());`, "p$.anything"],
  (
    { body },
  ) => [
    `const mix$ = (B) => class extends B { m() { return this.n(); } };\nclass A$ { n() ${body()} }\nclass C$ extends mix$(A$) {}`,
    "new C$().m()",
  ],
  ({ body, random }) => [
    `function f$() ${body()}\n` + random.pick([
      "const n$ = f$();",
      "const { n: n$ } = { n: f$() };",
      "let n$ = 0;\nif (f$) n$ = f$();",
      "class C$ { static n = f$(); }\nconst n$ = C$.n;",
      "const n$ = (() => { const g = () => f$(); return g(); })();",
      "const o$ = { get n() { return f$(); } };\nconst n$ = { ...o$ }.n;",
      "const o$ = { get n() { return f$(); } };\nconst n$ = o$.n;",
      "let n$;\n[1].forEach(() => { n$ = f$(); });",
    ]),
    "n$",
  ],
  ({ site }) => [`let n$ = 1;\n${site("order", "n$ += 1;\nn$ *= 3;", "n$ *= 3;\nn$ += 1;")}`, "n$"],
  (
    { site },
  ) => [
    `const f$ = () => K$;\n${site("order", "const K$ = 1;\nconst n$ = f$();", "const n$ = f$();\nconst K$ = 1;")}`,
    "n$",
  ],
  ({ body, random }) => [
    `function f$() ${body()}\nfunction wrap$(g) { ${
      random.pick([
        "return () => g();",
        "const n = g(); return () => n;",
        "const inner = () => g(); return inner;",
        "const inner = () => g(); inner(); return inner;",
        "const api = { g }; api.g(); return api.g;",
        "const api = {}; api.run = () => g(); return () => api.run();",
        "const api = Object.assign({}, { g }); [api].forEach((each) => each.g()); return g;",
        "if (typeof g !== 'function') throw 0; return g;",
        "return g.bind(null);",
      ])
    } }\nconst w$ = ${random.pick(["wrap$(f$)", "wrap$(wrap$(f$))", "wrap$(() => f$())"])};`,
    "w$()",
  ],
  ({ body, random, site }) => [
    `const all$ = [];\nfunction add$(g) { ${
      random.pick(["all$.push(g);", "all$[all$.length] = g;", "all$.push(() => g());", "g(); all$.push(g);"])
    } }
function f$() ${body()}\nadd$(f$);\n${random.pick(["add$", "all$.push"])}(() => ${body()});\n${
      site("deletion", "add$(() => 7);", "")
    }
${random.pick(["", "all$.map((g) => g());"])}`,
    "all$.reduce((sum, g) => sum + g(), 0)",
  ],
  (
    { body },
  ) => [
    `const kinds$ = new Map();\nconst tag$ = (C) => { kinds$.set(1, C); return C; };\ntag$(class { m() ${body()} });`,
    "new (kinds$.get(1))().m()",
  ],
  ({ body, random }) => [
    `class C$ { constructor(job) { this.job = job; ${
      random.pick(["", "this.job();", "this.run();", "job();"])
    } } run() ${body("this.job()")} }
class D$ extends C$ { ${random.pick(["", "constructor(job) { super(job); }", "run() { return super.run(); }"])} }
const c$ = new ${random.pick(["C$", "D$"])}(() => ${body()});`,
    "c$.run()",
  ],
  ({ body, random }) => [
    `const o$ = { a() ${
      body("this.b()")
    }, b() ${body()}, c: () => ${body()} };\nconst extend = Object.assign;\nconst e$ = extend({}, o$);`.replaceAll(
      "extend",
      "extend$",
    ),
    random.pick(["o$.a()", "o$.c()", "Object.values(o$)[1]()", "e$.a()"]),
  ],
  ({ body }) => [`function P$() {}\nP$.prototype.m = function () ${body()};`, "new P$().m()"],
  ({ body, random }) => [
    `class C$ { onPay() ${body()} }\nconst call$ = (o, k) => o[k]();\nconst on$ = (o, k) => o[\`on\${k}\`]();`,
    random.pick([
      'call$(new C$(), "onPay")',
      'on$(new C$(), "Pay")',
      'call$(new C$(), "yaPno".split("").reverse().join(""))',
    ]),
  ],
  ({ body, file, random }) => {
    file("plugins$/one.js", `export default () => ${body("1")};`);
    return [
      `const name$ = ["one"][0];\nconst { default: p$ } = await import(${
        random.pick(["`./plugins$/${name$}.js`", '"./plugins$/one.js"'])
      });`,
      "p$()",
    ];
  },
  ({ body, file, random }) => {
    file(
      "old$.cjs",
      random.pick([
        `exports.a = () => ${body("1")};\nexports.b = () => exports.a();`,
        `function a() ${body("1")}\nmodule.exports = { a, b() { return this.a(); } };`,
      ]),
    );
    return ['import old$ from "./old$.cjs";', "old$.b()"];
  },
  ({ site, file }) => {
    file("data$.txt", site("data", "1", "2"));
    return [
      'import { readFileSync as read$ } from "node:fs";',
      '+read$(new URL("./data$.txt", import.meta.url), "utf8")',
    ];
  },
  ({ site, file }) => {
    file("data$.json", site("data", "1", "2"));
    return ['import n$ from "./data$.json" with { type: "json" };', "n$"];
  },
  ({ body, file }) => {
    file("../setup.js", `globalThis.given$ = () => ${body("1")};`);
    return ["", "given$()"];
  },
];

export function generateProgram(random: Random): Program {
  const program = new Program();
  const values: { name: string; module: number }[] = [];
  let count = 0;

  /** An expression for a value in the file `path`, with any import that it needs. */
  const reach = (path: string, { name, module }: typeof values[number], source: string) => {
    const local = `i${count++}`;
    const from = random.pick([`${source}/m${module}.js`, `${source}/upto${module}.js`]);
    const [statement, call] = random.pick([
      [`import { ${name} as ${local} }`, `${local}()`],
      [`import * as ${local}`, `${local}.${name}()`],
      [`import * as ${local}`, `${local}["v" + ${name.slice(1)}]()`],
    ]);
    program.append(path, `${statement} from "${from}";`);
    return call;
  };

  const features = random.shuffled(FEATURES).slice(0, 12);
  features.forEach((feature, index) => {
    const module = Math.floor(index * MODULES / features.length);
    const path = `src/m${module}.js`;
    const unique = (text: string) => text.replace(/(?<=\w)\$(?!\{)/g, String(index));
    const body = (value?: string) => {
      const earlier = value === undefined && random.below(3) > 0 ? random.pick(values) : undefined;
      const call = earlier && (earlier.module === module ? `${earlier.name}()` : reach(path, earlier, "."));
      const mark = String(count++);
      return `{ marks.push(${mark}); return ${value ?? call ?? 0} + ${program.site("body", "1", "2", mark)}; }`;
    };
    const [code, value] = feature({
      random,
      body,
      site: (kind, before, after) => program.site(kind, unique(before), unique(after)),
      file: (name, text) => {
        const file = name.startsWith("../") ? name.slice(3) : `src/${unique(name)}`;
        program.append(file, unique(text));
        if (file.startsWith("src/")) program.mayDelete(file);
      },
    });
    const name = `v${index}`;
    program.append(
      path,
      unique(`${code}\n${program.site("deletion", "export ", "")}function ${name}() { return ${value}; }`),
    );
    values.push({ name, module });
  });

  for (let module = 0; module < MODULES; module++) {
    program.append(
      `src/upto${module}.js`,
      `export * from "./m${module}.js";${module > 0 ? `\nexport * from "./upto${module - 1}.js";` : ""}`,
    );
  }
  random.shuffled(values).slice(0, 6).forEach((value, index) => {
    const path = `test/t${index}.test.js`;
    program.append(path, `test("value", () => ${reach(path, value, "../src")});`);
  });
  if (random.below(3) === 0) {
    program.append("bin/run.js", `globalThis.marks = [];\nconsole.log(${reach("bin/run.js", values[0], "../src")});`);
    program.append(
      "test/process.test.js",
      `import { spawnSync } from "node:child_process";
test("process", () => String(spawnSync(process.execPath, ["-A", \`\${import.meta.dirname}/../bin/run.js\`]).stdout));`,
    );
  }
  program.append("setup.js", "");
  program.append("vitest.config.js", 'export default { test: { setupFiles: ["./setup.js"] } };');
  program.append("package.json", '{ "type": "module", "devDependencies": { "vitest": "*" } }');
  return program;
}
