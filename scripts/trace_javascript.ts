// Holds the plans for a JavaScript repository against what its tests really execute.
//
//   deno run -A scripts/trace_javascript.ts REPOSITORY SOURCE_PATTERN COMMAND...
//
// It puts a recorder at the top of each function in the files whose paths fit the regular expression, runs the command,
// and puts the files back. With `{}` in the command it runs once for each test file. Otherwise the runner must be Jest
// or Vitest, which tell the recorder which file is running. Then it plans an edit of each function that ran.
import type * as t from "@babel/types";
import { resolve } from "node:path";
import { CodeIndex } from "../src/app/code_index.ts";
import { parseScript } from "../src/languages/javascript/extract/parse_script.ts";
import { eachChild } from "../src/languages/javascript/extract/syntax.ts";
import { MemoryRepository, selectionOf } from "../tests/support/cases.ts";

const [folder, pattern, program, ...args] = Deno.args;
const root = Deno.realPathSync(folder);
const log = Deno.makeTempFileSync();

const listed = new Deno.Command("git", { args: ["ls-files", "-z", "--format=%(objectmode) %(path)"], cwd: root })
  .outputSync();
const files = Object.fromEntries(
  new TextDecoder().decode(listed.stdout).split("\0").filter((entry) => entry.startsWith("100")).map((entry) =>
    entry.slice(7)
  )
    .map((path) => [path, Deno.readTextFileSync(resolve(root, path))]),
);
const repository = new MemoryRepository();
const index = new CodeIndex(repository.ports, { storesGraphs: false });
const base = repository.snapshot(files);
const { tests } = (await index.analyse({ base, head: base, files: [] })).impact;

const sources = Object.keys(files).filter((path) =>
  new RegExp(pattern).test(path) && /(?<!\.d)\.[cm]?[jt]sx?$/.test(path) && !tests.includes(path)
);
const probes = sources.flatMap((path) =>
  bodyStarts(path).map((offset) => ({ path, offset, tests: new Set<string>() }))
);
try {
  for (const path of sources) Deno.writeTextFileSync(resolve(root, path), withRecorders(path));
  for (const test of args.includes("{}") ? tests : [""]) {
    const options = { args: args.map((word) => word === "{}" ? test : word), cwd: root, env: { TRACED_TEST: test } };
    await new Deno.Command(program, options).output();
  }
} finally {
  for (const path of sources) Deno.writeTextFileSync(resolve(root, path), files[path]);
}
for (const [, probe, test] of Deno.readTextFileSync(log).matchAll(/^(\d+) (.+)$/gm)) {
  probes[Number(probe)].tests.add(test.replace(`${root}/`, ""));
}
Deno.removeSync(log);

const executed = probes.filter((probe) => probe.tests.size > 0);
const traced = new Set(executed.flatMap((probe) => [...probe.tests]));
let [misses, needed, planned] = [0, 0, 0];
for (const { path, offset, tests } of executed) {
  const edited = `${files[path].slice(0, offset)}throw new Error("probe");${files[path].slice(offset)}`;
  const [before, after] = [base, repository.snapshot({ [path]: edited })].map(({ tree }) =>
    repository.trees.get(tree)!.get(path)!
  );
  const head = { tree: base.tree, edits: new Map([[path, after]]) };
  const selected = selectionOf((await index.analyse({ base, head, files: [{ path, before, after }] })).impact);
  const lost = [...tests].filter((test) => !selected.includes(test));
  if (lost.length > 0) {
    console.log(`${path}:${files[path].slice(0, offset).split("\n").length} misses ${lost.join(" ")}`);
  }
  misses += Number(lost.length > 0);
  needed += tests.size;
  planned += selected.filter((test) => traced.has(test)).length;
}
const share = (count: number): string => `${(100 * count / executed.length / traced.size).toFixed(1)}%`;
console.log(
  `${traced.size} test files, ${executed.length} edits, ${misses} missed; executed ${share(needed)}, planned ${
    share(planned)
  }`,
);
Deno.exit(misses === 0 && executed.length > 0 ? 0 : 1);

/** Where the first statement of each function starts, in order. */
function bodyStarts(path: string): number[] {
  const starts: number[] = [];
  const visit = (node: t.Node): void => {
    const { params, body } = node as Partial<t.Function>;
    if (params && body?.type === "BlockStatement" && body.body.length > 0) starts.push(body.body[0].start!);
    eachChild(node, visit);
  };
  visit(parseScript(files[path], path.endsWith(".tsx") ? "tsx" : path.endsWith("ts") ? "ts" : "js").file.program);
  return starts.sort((a, b) => a - b);
}

function withRecorders(path: string): string {
  const text = probes.reduceRight(
    (text, probe, id) =>
      probe.path === path ? `${text.slice(0, probe.offset)}__record(${id});${text.slice(probe.offset)}` : text,
    files[path],
  );
  return `${text.startsWith("#!") ? "" : "// @ts-nocheck\n"}${text}
var __recorded;
function __record(id) {
  var { process, expect, __vitest_worker__ } = globalThis;
  if ((__recorded = __recorded || new Set()).has(id)) return;
  __recorded.add(id);
  var test = process.env.TRACED_TEST || (__vitest_worker__ ? __vitest_worker__.filepath : expect.getState().testPath);
  process.getBuiltinModule("fs").appendFileSync(${JSON.stringify(log)}, id + " " + test + "\\n");
}
`;
}
