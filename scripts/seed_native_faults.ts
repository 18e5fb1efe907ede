// Checks plans for a Go or Rust repository against seeded faults. It works on a copy, and needs the toolchain.
//
//   deno run -A scripts/seed_native_faults.ts REPOSITORY go|rust
//
// Every function is made to report the first time that it is entered, and each test file runs once, alone. A fault at
// the top of a function can break just the files that entered it. Then a panic is put into each function in turn, and
// the plan for that edit is compared with those files.
import { CodeIndex } from "../src/app/code_index.ts";
import { loadGrammar } from "../src/languages/syntax/load_grammar.ts";
import type { SyntaxNode } from "../src/languages/syntax/syntax_node.ts";
import { append } from "../src/model/collections.ts";
import { hashText } from "../src/model/hash.ts";
import { folderOf, foldersAbove, joinPaths } from "../src/model/paths.ts";
import { MemoryRepository, selectionOf } from "../tests/support/cases.ts";
import { Folder } from "../tests/support/repo.ts";

const SAMPLE = 30;
const [source, language] = Deno.args;
using copy = new Folder();
const log = copy.path("entered.log");

async function run(argv: readonly string[], cwd: string): Promise<string> {
  const { success, stdout, stderr } = await new Deno.Command(argv[0], { args: argv.slice(1), cwd }).output();
  if (!success) console.error(`Failed: ${argv.join(" ")}\n${new TextDecoder().decode(stderr).slice(-500)}`);
  return new TextDecoder().decode(stdout);
}

await run(["git", "clone", "--quiet", source, copy.root], ".");
const paths = (await run(["git", "ls-files", "-z"], copy.root)).split("\0").filter(Boolean);
const files = Object.fromEntries(
  paths.filter((path) => Deno.statSync(copy.path(path)).isFile).map((path) => [path, copy.read(path)]),
);

const RECIPES = {
  go: {
    isProduct: (path: string) => path.endsWith(".go") && !/_test\.go$|testdata\//.test(path),
    fault: `panic("fault");`,
    probe: (id: number) => `entered(${id});`,
    packageOf: folderOf,
  },
  rust: {
    isProduct: (path: string) => /(^|\/)src\/.*\.rs$/.test(path),
    fault: `if true { panic!("fault") }`,
    probe: (id: number) =>
      `{ static ONCE: std::sync::Once = std::sync::Once::new(); ONCE.call_once(|| std::io::Write::write_all(` +
      `&mut std::fs::File::options().append(true).open(${JSON.stringify(log)}).unwrap(), b"${id} ").unwrap()); }`,
    packageOf: (path: string) => foldersAbove(path).find((folder) => joinPaths(folder, "Cargo.toml") in files)!,
  },
};
const recipe = RECIPES[language as keyof typeof RECIPES];
const goProbe = (name: string) =>
  `package ${name}\nimport ("fmt"; "os"; "sync/atomic")\nvar seen [1 << 16]int32\nfunc entered(id int) {\n` +
  `if atomic.SwapInt32(&seen[id], 1) == 0 { f, _ := os.OpenFile(${JSON.stringify(log)}, os.O_APPEND|os.O_WRONLY, 0)\n` +
  `fmt.Fprint(f, id, " "); f.Close() } }\n`;
const insert = (text: string, at: number, code: string) => text.slice(0, at) + code + text.slice(at);

const parse = await loadGrammar((await import(`../src/languages/${language}/grammar.js`)).loadWasm);
const functions: { path: string; name: string; at: number }[] = [];
for (const path of Object.keys(files).filter(recipe.isProduct)) {
  const found: SyntaxNode[] = [];
  parse(files[path]).root.walk((node) => {
    if (node.type === "mod_item" && /^tests?$/.test(node.field("name")!.text)) return false;
    if (!/^(function_item|function_declaration|method_declaration)$/.test(node.type)) return true;
    if (node.field("body") && !node.child("function_modifiers")?.text.includes("const")) found.unshift(node);
    return false;
  });
  let text = files[path];
  for (const node of found) {
    // Inner attributes must stay first in a body.
    const { children } = node.field("body")!;
    const at = (children.findLast(({ type }) => type === "inner_attribute_item") ?? children[0]).end;
    text = insert(text, at, recipe.probe(functions.push({ path, name: node.field("name")!.text, at }) - 1));
  }
  copy.write({ [path]: text });
  if (language === "go" && found.length > 0) {
    copy.write({ [joinPaths(folderOf(path), "entered.go")]: goProbe(text.match(/^package (\w+)/m)![1]) });
  }
}

const repository = new MemoryRepository();
const index = new CodeIndex(repository.ports);
const { impact: { runners, tests }, commandsFor } = await index.analyse(repository.change(files, files));
const broken = new Map<number, string[]>();
for (const runner of runners.filter((runner) => runner.language === language)) {
  for (const test of runner.tests) {
    Deno.writeTextFileSync(log, "");
    for (const { cwd, argv } of commandsFor(runner, [test])) await run(argv, copy.path(cwd));
    for (const id of new Set(Deno.readTextFileSync(log).match(/\d+/g))) append(broken, Number(id), test);
  }
}

const planFor = async (path: string, text: string) =>
  selectionOf((await index.analyse(repository.change(files, { ...files, [path]: text }))).impact);
const keyOf = ({ path, name }: (typeof functions)[number]) => hashText(path + name);
const rows: { missed: number; broken: number; planned: number; byPackage: number }[] = [];
for (const [id, hit] of [...broken].sort(([a], [b]) => keyOf(functions[a]) - keyOf(functions[b]))) {
  const { path, name, at } = functions[id];
  const planned = await planFor(path, insert(files[path], at, recipe.fault));
  const missed = hit.filter((test) => !planned.includes(test));
  if (missed.length > 0) console.log(`MISSED for ${path} ${name}: ${missed.join(" ")}`);
  // A file that cannot be parsed stops every test that compiles it, and the packages of those are what a build tool picks.
  const packages = new Set((await planFor(path, `${files[path]}\n)`)).map(recipe.packageOf));
  const byPackage = tests.filter((test) => packages.has(recipe.packageOf(test))).length;
  rows.push({ missed: missed.length, broken: hit.length, planned: planned.length, byPackage });
  if (Deno.env.has("VERBOSE")) console.log(path, name, hit.length, planned.length, byPackage);
}

console.log(`${tests.length} test files; tests enter ${rows.length} of ${functions.length} functions`);
for (const sample of [rows.slice(0, SAMPLE), rows]) {
  const total = (key: keyof (typeof rows)[number]) => sample.reduce((sum, row) => sum + row[key], 0);
  const share = (key: keyof (typeof rows)[number]) =>
    `${(100 * total(key) / sample.length / tests.length).toFixed(1)}%`;
  console.log(
    `${sample.length} faults: ${total("missed")} missed; ${share("broken")} of test files broken, ` +
      `${share("planned")} planned, ${share("byPackage")} by package`,
  );
}
