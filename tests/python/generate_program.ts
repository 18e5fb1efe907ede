// Small programs in which each value is computed from earlier ones, each time by another way of reaching code.
import { type Pen, Program, type Random } from "../support/selection_property.ts";

const MODULES = 4;
const FEATURES_EACH = 3;
const TESTS = 6;

/** Each gives top-level code, and an expression for its value. */
const FEATURES: ((pen: Pen) => [code: string, value: string])[] = [
  ({ body }) => [`def f$(_): return ${body()}`, "sum(map(f$, [0]))"],
  ({ body, site }) => [`def f$(n=${site("signature", "1", "2")}): return ${body("n")}`, "f$()"],
  ({ site, random }) => [
    `A$ = ${site("constant", "1", "2")}\nB$ = {A$: 5}\nC$ = [A$]`,
    random.pick(["B$.get(1, 0)", "int(1 in B$)", "int(1 in C$)", "C$[0]"]),
  ],
  ({ body, random }) => [
    `class C$:
    def m$(self): return ${body()}
    @staticmethod
    def s$(): return ${body()}
    @classmethod
    def c$(cls): return cls().m$()
    @property
    def p$(self): return ${body()}
def same$(x): return x
def spare$(x): return x.m$() + x.s$() + x.p$`,
    random.pick([
      "C$().m$()",
      "same$(C$()).m$()",
      "C$.s$()",
      "C$.c$()",
      "same$(C$()).p$",
      'int("{0.p$}".format(C$()))',
    ]),
  ],
  ({ body, site }) => [
    `class A$:
    def m(self): return ${body("self.hook()")}
    def hook(self): return ${body()}
class B$:
    def m(self): return ${body()}
class C$(${site("base", "A$", "B$")}):
    pass
    ${site("deletion", "def hook(self): return 50", "")}
    ${site("base", "", "def m(self): return 9")}`,
    "C$().m()",
  ],
  ({ body, site }) => [
    `class A$:
    def m(self): return self.n()
class B$:
    def n(self): return ${body()}
class D$:
    def n(self): return ${body()}
class C$(A$, ${site("order", "B$, D$", "D$, B$")}): pass`,
    "C$().m()",
  ],
  ({ body, random }) => [
    `class C$:
    def __int__(self): return ${body()}
    def __iter__(self): yield ${body()}
    def __add__(self, other): return ${body()}`,
    random.pick(["int(C$())", "sum(C$())", "(C$() + 1)"]),
  ],
  ({ body }) => [
    `import json\nclass C$(json.JSONEncoder):\n    def default(self, value): return ${body()}`,
    "int(json.dumps(object(), cls=C$))",
  ],
  ({ body }) => [
    `class C$:\n    def write(self, text): self.n = ${body()}\ndef f$():\n    c = C$()\n    print(file=c)\n    return c.n`,
    "f$()",
  ],
  ({ body, random }) => [
    `def f$(): return ${body()}\n` + random.pick([
      "n$ = f$()",
      "n$, _ = f$(), 0",
      "for _ in [0]: n$ = f$()",
      "class C$:\n    n = f$()\nn$ = C$.n",
      "def g$(n=f$()): return n\nn$ = g$()",
      "n$ = [g() for g in [f$]][0]",
      "n$ = (lambda: f$())()",
      "n$ = sum(map(lambda _: f$(), [0]))",
      "n$ = max([0], key=lambda _: f$())",
      "T$ = {'f': f$}\nn$ = T$['f']()",
      "import functools\nn$ = functools.partial(f$)()",
      "class C$:\n    def __init__(self): self.n = f$()\nn$ = C$().n",
      "class C$:\n    @property\n    def n(self): return f$()\nn$ = C$().n",
      "class C$:\n    @property\n    def n(self): return f$()\nc$ = C$()\nn$ = c$.n",
      "class C$:\n    def __neg__(self): return f$()\nn$ = -C$()",
      "class C$:\n    def __getitem__(self, key): return f$()\nc$ = C$()\nn$ = c$[0]",
      "class C$:\n    def __str__(self): return str(f$())\nc$ = C$()\nn$ = int(f'{c$}')",
      "def g$(): yield f$()\nn$ = [*g$()][0]",
      "class A$:\n    def __init_subclass__(cls): cls.n = f$()\nclass B$(A$): pass\nn$ = B$.n",
      "class M$(type):\n    def __init__(cls, *a): cls.n = f$()\nclass B$(metaclass=M$): pass\nn$ = B$.n",
      "class D$:\n    def __set_name__(self, owner, name): owner.n = f$()\nclass B$:\n    d = D$()\nn$ = B$.n",
    ]),
    "n$",
  ],
  ({ site, random }) => [
    random.pick([
      () => `n$ = 1\n${site("order", "n$ += 1\nn$ *= 3", "n$ *= 3\nn$ += 1")}`,
      () => `def f$(): return K$\n${site("order", "K$ = 1\nn$ = f$()", "n$ = f$()\nK$ = 1")}`,
      () => `K$ = 1\n${site("order", "n$ = K$\nK$ = 2", "K$ = 2\nn$ = K$")}`,
      () => `L$ = []\n${site("order", "L$.append(1)\nn$ = len(L$)", "n$ = len(L$)\nL$.append(1)")}`,
      () => `L$ = []\n${site("order", "L$.append(1)\nM$ = [*L$]", "M$ = [*L$]\nL$.append(1)")}\nn$ = len(M$)`,
    ])(),
    "n$",
  ],
  ({ site }) => [
    `from dataclasses import dataclass\n@dataclass\nclass C$:\n    ${
      site("order", "a: int\n    b: int", "b: int\n    a: int")
    }`,
    "C$(1, 2).a",
  ],
  ({ body, random }) => [
    `import functools\ndef wrap$(g):\n    ${
      random.pick([
        () => `@functools.wraps(g)\n    def inner(*args): return ${body("g()")}\n    return inner`,
        () => "n = g()\n    return lambda: n",
        () => `def inner(*args, **more): return ${body("g()")}\n    inner()\n    return inner`,
        () => `def inner(): return ${body("g()")}\n    n = inner()\n    return lambda: n`,
        () => "alias = [g]\n    n = alias[0]()\n    return lambda: n",
        () => `class W:\n        def __call__(self): return ${body("g()")}\n    return W()`,
        () => `def inner(self, *args): return ${body("g()")}\n    n = list(map(inner, [0]))\n    return lambda: n[0]`,
        () => `def inner(*args): return ${body("g()")}\n    n = list(map(inner, [0]))\n    return lambda: n[0]`,
      ])()
    }\n@wrap$\ndef f$(): return ${body()}`,
    "f$()",
  ],
  ({ body, random }) => [
    random.pick([
      "R$ = []\ndef add$(g):\n    R$.append(g)\n    return g\ndef all$(): return R$\n@add$",
      "R$ = {}\ndef add$(key):\n    def put(g):\n        R$[key] = g\n        return g\n    return put\ndef all$(): return R$.values()\n@add$('k')",
      "class R$:\n    jobs = []\n    def __init__(self, g): self.jobs.append(g)\ndef all$(): return R$.jobs\n@R$",
      "class R$:\n    jobs = []\ndef add$(g): R$.jobs.append(g)\ndef all$(): return R$.jobs\n@add$",
      "R$ = []\nS$ = R$\ndef add$(g): S$.append(g)\ndef all$(): return R$\n@add$",
      "R$ = []\nS$ = R$\ndef add$(g): R$.append(g)\ndef all$(): return S$\n@add$",
      "R$ = {'a': []}\ndef add$(g): R$['a'] += [g]\ndef all$(): return R$['a']\n@add$",
      "R$ = None\ndef add$(g):\n    global R$\n    R$ = g\ndef all$(): return [R$]\n@add$",
      "R$ = []\ndef add$(g): R$.append(lambda: g())\ndef all$(): return R$\n@add$",
      "R$ = []\ndef add$(g):\n    def inner(*a, **k): return g()\n    R$.append(inner)\ndef all$(): return R$\n@add$",
    ]) + `\ndef f$(): return ${body()}`,
    "sum(g() for g in all$())",
  ],
  ({ body, random, site }) => [
    random.pick([
      "R$ = []\nclass A$:\n    def __init_subclass__(cls): R$.append(cls)\ndef all$(): return R$",
      "R$ = []\nclass M$(type):\n    def __init__(cls, name, bases, body): R$.extend([cls][:len(bases)])\nclass A$(metaclass=M$): pass\ndef all$(): return R$",
      "class A$: pass\ndef all$(): return A$.__subclasses__()",
    ]) +
    `\nclass B$(A$):\n    def go(self): return ${body()}\n${
      site("deletion", "class C$(A$):\n    def go(self): return 7", "")
    }`,
    "sum(each().go() for each in all$())",
  ],
  ({ body, random }) => [
    `class C$:
    def on_a(self): return ${body()}
    def run(self, key): return getattr(self, "on_" + key)()
def on_b$(): return ${body()}`,
    random.pick(['C$().run("a")', 'getattr(C$(), "ON_A".lower())()', 'globals()["on_%s$" % "b"]()', 'eval("on_b$()")']),
  ],
  ({ body, file, random }) => {
    file("plugins$/__init__.py", "");
    file("plugins$/a.py", `def go(): return ${body("0")}`);
    return [
      "import importlib, pkgutil",
      random.pick([
        'importlib.import_module("shop.plugins$.%s" % "A".lower()).go()',
        'pkgutil.resolve_name("shop.plugins$.a:go")()',
      ]),
    ];
  },
  ({ site, file, random }) => {
    file("data/n$.txt", site("data", "1", "2"));
    return [
      "import os, pathlib\nHERE$ = pathlib.Path(__file__).parent\nDATA$ = HERE$ / 'data'",
      random.pick([
        "int((DATA$ / 'n$.txt').read_text())",
        "int(open(os.path.join(os.path.dirname(__file__), 'data', 'n%d.txt' % $)).read())",
        "sum(int(path.read_text()) for path in DATA$.iterdir())",
      ]),
    ];
  },
];

/** Each takes the value of feature `$` from module `@`: a top-level line, and an expression. */
const IMPORTS = [
  ["from shop.m@ import v$", "v$()"],
  ["from shop.m@ import v$ as alias$", "alias$()"],
  ["import shop.m@", "shop.m@.v$()"],
  ["from shop import m@", "m@.v$()"],
  ["from shop.all@ import *", "v$()"],
  ["import importlib", 'importlib.import_module("shop.m@").v$()'],
];

/** Its tests call `report` with their values, and its bodies call `mark`. The runner supplies both. */
export function generateProgram(random: Random): Program {
  const program = new Program();
  const made: { module: number; id: number }[] = [];
  const take = (path: string, { module, id }: typeof made[number], from?: number) => {
    const [line, value] = random.pick(IMPORTS).map((text) =>
      text.replaceAll("@", `${module}`).replaceAll("$", `${id}`)
    );
    if (module === from) return `v${id}()`;
    program.append(path, line);
    return value;
  };
  program.append("pytest.ini", "[pytest]\npythonpath = .");
  program.append("shop/__init__.py", "");
  let marks = 0;
  for (let module = 0; module < MODULES; module++) {
    const path = `shop/m${module}.py`;
    program.append(`shop/all${module}.py`, `from .m${module} import *`);
    program.mayDelete(random.pick([path, `shop/all${module}.py`]));
    for (let count = 0; count < FEATURES_EACH; count++) {
      const id = made.length;
      const own = (text: string) => text.replaceAll("$", `${id}`);
      const [code, value] = random.pick(FEATURES)({
        random,
        site: (kind, before, after) => program.site(kind, own(before), own(after)),
        file: (name, text) => program.append(`shop/${own(name)}`, own(text)),
        body(value = made.length > 0 && random.below(3) === 0 ? take(path, random.pick(made), module) : "0") {
          const mark = `#${marks++}`;
          return `(mark("${mark}") + ${program.site("body", "1", "100", mark)} + ${value})`;
        },
      });
      program.append(path, own(`${code}\ndef v$(): return ${value}`));
      made.push({ module, id });
    }
  }

  const conftest = "tests/unit/conftest.py";
  program.append(conftest, "import pytest");
  program.append(conftest, `@pytest.fixture\ndef inner(): return ${take(conftest, random.pick(made))}`);
  program.append(conftest, `@pytest.fixture\ndef outer(inner): return inner + ${program.site("constant", "1", "2")}`);
  for (let test = 0; test < TESTS; test++) {
    const path = `tests/${test < 2 ? "unit/" : ""}test_${test}.py`;
    const value = test === 0 ? "outer" : take(path, random.pick(made));
    program.append(path, `def test_it(${test === 0 ? "outer" : ""}): report(${value})`);
  }
  return program;
}
