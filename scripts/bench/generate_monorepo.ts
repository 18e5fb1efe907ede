import { run } from "./measure.ts";

const MODULES_PER_PACKAGE = 78;
const TESTS_PER_PACKAGE = 20;
/** With its entry point and its configuration. */
const FILES_PER_PACKAGE = MODULES_PER_PACKAGE + TESTS_PER_PACKAGE + 2;
const FUNCTIONS_PER_MODULE = 6;
const COMMITS = 60;
const EDITS_PER_COMMIT = 5;

type File = readonly [path: string, content: string];

/** One module calls one before it in its package, and every tenth also calls the package that its own depends on. */
interface Module {
  readonly pkg: number;
  readonly index: number;
  readonly version: number;
}

/** Packages alternate between the two languages, and each language's form a binary tree of dependencies. */
function dependencyOf(pkg: number): number | undefined {
  return pkg < 2 ? undefined : ((pkg >> 1) - 1 >> 1) * 2 + pkg % 2;
}

const times = <T>(count: number, make: (at: number) => T): T[] => Array.from({ length: count }, (_, at) => make(at));

/** The functions that one test calls. Together the tests call each module that no sibling calls, and so reach all. */
function testedBy(pkg: number, test: number): string[] {
  return [1, 2].map((back) => `f${pkg}_${MODULES_PER_PACKAGE - 2 * test - back}_0`);
}

/** What each function of a module calls, and where those names come from. */
function callsOf({ pkg, index }: Module) {
  const sibling = index === 0 ? undefined : index - 1 >> 1;
  const dependency = index % 10 === 9 ? dependencyOf(pkg) : undefined;
  const names = times(FUNCTIONS_PER_MODULE, (at) => `f${pkg}_${sibling}_${at}`);
  const outside = `f${dependency}_${index}_0`;
  const callees = names.map((
    name,
  ) => [...sibling === undefined ? [] : [name], ...dependency === undefined ? [] : [outside]]);
  return {
    sibling,
    dependency,
    names,
    outside,
    sums: callees.map((list) => list.map((name) => ` + ${name}(items)`).join("")),
  };
}

const TYPESCRIPT = {
  module(module: Module): File {
    const { pkg, index, version } = module;
    const { sibling, dependency, names, outside, sums } = callsOf(module);
    const lines = [
      sibling === undefined ? "" : `import { ${names.join(", ")} } from "./m${sibling}";`,
      dependency === undefined ? "" : `import { ${outside} } from "@mono/p${dependency}";`,
      ...sums.map((sum, at) => `
/** Adds up the items that pass step ${at}. */
export function f${pkg}_${index}_${at}(items: number[]): number {
  let total = ${at === 0 ? version % 9 + 1 : at};
  for (const item of items) {
    if (item > total) total += item;
  }
  return total${sum};
}`),
    ];
    return [`packages/p${pkg}/src/m${index}.ts`, `${lines.join("\n")}\n`];
  },
  others: (pkg: number): File[] => [
    [`packages/p${pkg}/package.json`, JSON.stringify({ name: `@mono/p${pkg}`, main: "src/index.ts" })],
    [`packages/p${pkg}/src/index.ts`, times(MODULES_PER_PACKAGE, (at) => `export * from "./m${at}";\n`).join("")],
    ...times(TESTS_PER_PACKAGE, (at): File => {
      const [a, b] = testedBy(pkg, at);
      const imports = `import { expect, test } from "vitest";\nimport { ${a}, ${b} } from "../src/index";\n`;
      return [
        `packages/p${pkg}/tests/m${at}.test.ts`,
        `${imports}\ntest("sums", () => expect(${a}([]) + ${b}([])).toBeTruthy());\n`,
      ];
    }),
  ],
};

const PYTHON = {
  module(module: Module): File {
    const { pkg, index, version } = module;
    const { sibling, dependency, names, outside, sums } = callsOf(module);
    const lines = [
      sibling === undefined ? "" : `from .m${sibling} import ${names.join(", ")}`,
      dependency === undefined ? "" : `from p${dependency} import ${outside}`,
      ...sums.map((sum, at) => `

def f${pkg}_${index}_${at}(items):
    """Adds up the items that pass step ${at}."""
    total = ${at === 0 ? version % 9 + 1 : at}
    for item in items:
        if item > total:
            total += item
    return total${sum}`),
    ];
    return [`python/p${pkg}/m${index}.py`, `${lines.join("\n")}\n`];
  },
  others: (pkg: number): File[] => [
    [`python/p${pkg}/py.typed`, ""],
    [
      `python/p${pkg}/__init__.py`,
      times(MODULES_PER_PACKAGE, (at) => `from .m${at} import f${pkg}_${at}_0\n`).join(""),
    ],
    ...times(TESTS_PER_PACKAGE, (at): File => {
      const [a, b] = testedBy(pkg, at);
      return [
        `python/tests/test_p${pkg}_${at}.py`,
        `from p${pkg} import ${a}, ${b}\n\n\ndef test_sums():\n    assert ${a}([]) + ${b}([])\n`,
      ];
    }),
  ],
};

const ROOT_FILES: File[] = [
  [
    "package.json",
    JSON.stringify({ workspaces: ["packages/*"], scripts: { test: "vitest run" }, devDependencies: { vitest: "*" } }),
  ],
  ["python/pyproject.toml", '[tool.pytest.ini_options]\npythonpath = ["."]\n'],
];

/** Makes a repository of about `size` files of TypeScript and Python in an empty folder, the same one each time. */
export async function generateMonorepo(root: string, size: number): Promise<void> {
  const packages = Math.max(2, Math.round(size / FILES_PER_PACKAGE));
  const languageOf = (pkg: number) => pkg % 2 === 0 ? TYPESCRIPT : PYTHON;
  const moduleFile = (module: Module) => languageOf(module.pkg).module(module);

  function* history(): Generator<string> {
    for (let version = 0; version < COMMITS; version++) {
      const date = 1_750_000_000 + version * 86_400;
      yield `commit refs/heads/main\ncommitter Bench <bench@example.com> ${date} +0000\ndata 6\nChange\n`;
      if (version > 0) {
        const edits = times(EDITS_PER_COMMIT, (at) => version * EDITS_PER_COMMIT + at);
        yield entries(
          edits.map((n) => moduleFile({ pkg: n * 7919 % packages, index: n * 31 % MODULES_PER_PACKAGE, version })),
        );
        continue;
      }
      yield entries(ROOT_FILES);
      for (let pkg = 0; pkg < packages; pkg++) {
        yield entries([
          ...times(MODULES_PER_PACKAGE, (index) => moduleFile({ pkg, index, version })),
          ...languageOf(pkg).others(pkg),
        ]);
      }
    }
  }

  run(["git", "init", "--quiet", "--initial-branch=main"], root);
  const git = new Deno.Command("git", { args: ["fast-import", "--quiet"], cwd: root, stdin: "piped" }).spawn();
  await ReadableStream.from(history()).pipeThrough(new TextEncoderStream()).pipeTo(git.stdin);
  if (!(await git.status).success) throw new Error("git fast-import failed");
  run(["git", "checkout", "--quiet", "--force"], root);
  // Git reads again, at every status, each file that is as new as its index.
  await new Promise((resume) => setTimeout(resume, 1100));
  run(["git", "status"], root);
}

/** In the language of `git fast-import`. The content is ASCII, so its length is its size. */
function entries(files: readonly File[]): string {
  return files.map(([path, content]) => `M 100644 inline ${path}\ndata ${content.length}\n${content}\n`).join("");
}
