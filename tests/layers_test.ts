// Holds the source to the layers in docs/architecture.md, by the graph that it makes of itself.
import { parse } from "@babel/parser";
import { deepStrictEqual, ok } from "node:assert";
import { CodeIndex } from "../src/app/code_index.ts";
import { LANGUAGES } from "../src/languages/registry.ts";
import { isUnder } from "../src/model/paths.ts";
import { MemoryRepository } from "./support/cases.ts";

/** Each may import only those before it. The command line is last, since it starts the servers. */
const LAYERS = "model languages graph manifest plan contracts insight evidence reports app adapters mcp http cli"
  .split(" ");
const PURE_LAYERS = LAYERS.slice(0, LAYERS.indexOf("app"));
const NEUTRAL_LAYERS = ["graph", "plan", "reports"];

/** They only compute. Any other built-in module can reach the world. */
const PURE_MODULES = /^node:(buffer|crypto|module|path|util)$/;
/** Globals are in no file's facts, so they are sought in the code's text. */
const WORLD =
  /(?<![\w.])(Deno\.\w+|process\.\w+|console\.\w+|navigator\.\w+|performance\.\w+|Date\.now|new Date\(\)|Math\.random|fetch\(|set(Timeout|Interval)\(|new Worker\()/g;
/** The clock is all that can stop a parser whose error recovery has run away. The file then widens the plan. */
const ALLOWED = ["src/languages/syntax/load_grammar.ts uses performance.now"];

function* sourcesUnder(folder: string): Generator<[string, string]> {
  for (const { name, isDirectory } of Deno.readDirSync(new URL(`../${folder}`, import.meta.url))) {
    const path = `${folder}/${name}`;
    if (isDirectory) yield* sourcesUnder(path);
    else if (/\.[jt]s$/.test(name)) yield [path, Deno.readTextFileSync(new URL(`../${path}`, import.meta.url))];
  }
}

const layerOf = (path: string) => path.split("/")[1];

/** Every rule that these files break. */
async function breachesIn(files: Record<string, string>): Promise<string[]> {
  const repository = new MemoryRepository();
  const graph = await new CodeIndex(repository.ports).graphAt(repository.snapshot(files));
  const breaches = new Set<string>();
  for (const [path, { source }] of graph.ledger().files) {
    const layer = layerOf(path);
    // A file directly in src/ is the library's front, which stands above them all.
    if (path.split("/").length === 2) continue;
    if (!LAYERS.includes(layer)) breaches.add(`${path} is in no layer`);
    const [isPure, isNeutral] = [PURE_LAYERS, NEUTRAL_LAYERS].map((layers) => layers.includes(layer));
    source!.specifiers.forEach((specifier, index) => {
      if (isPure && specifier.startsWith("node:") && !PURE_MODULES.test(specifier)) {
        breaches.add(`${path} imports ${specifier}`);
      }
      // The other specifiers are packages, or strings that might name a file.
      for (const target of specifier.startsWith(".") ? source!.targets[index] : []) {
        if (target.kind !== "module" || !(target.path in files)) continue;
        const isBelow = !LAYERS.slice(0, LAYERS.indexOf(layer) + 1).includes(layerOf(target.path));
        const isOfOneLanguage = LANGUAGES.some(({ name }) => isUnder(target.path, `src/languages/${name}`));
        if (isBelow || (isNeutral && isOfOneLanguage)) breaches.add(`${path} imports ${target.path}`);
      }
    });
    const { code, strings } = partsOf(files[path]);
    for (const [use] of isPure ? code.matchAll(WORLD) : []) breaches.add(`${path} uses ${use}`);
    for (const name of isNeutral ? strings.filter(namesLanguage) : []) breaches.add(`${path} names ${name}`);
  }
  return [...breaches].sort();
}

/** The source without its comments and literals, and its strings and identifiers. */
function partsOf(source: string): { code: string; strings: string[] } {
  const { tokens } = parse(source, {
    sourceType: "module",
    plugins: ["typescript", "sourcePhaseImports"],
    tokens: true,
    errorRecovery: true,
  });
  let code = "";
  const strings: string[] = [];
  for (const { type, start, end, value } of tokens!) {
    if (typeof type === "string") continue;
    if (typeof value === "string") strings.push(value);
    if (!/string|template|regexp|`/.test(type.label)) {
      code += source.slice(start, end).replace(/^(new|await|return)$/, " $& ");
    }
  }
  return { code, strings };
}

/** A language's own name, or an ending of its files. */
function namesLanguage(text: string): boolean {
  const isFileName = /^(?!\.\.?\/)[\w./]+$/.test(text);
  return LANGUAGES.some(({ name, dialects }) =>
    text === name || (isFileName && Object.keys(dialects).some((ending) => text.endsWith(ending)))
  );
}

Deno.test("the source keeps to its layers", async () => {
  const files = Object.fromEntries(sourcesUnder("src"));
  ok(Object.keys(files).length > 100);
  deepStrictEqual(await breachesIn(files), ALLOWED);
});

Deno.test("each kind of breach is noticed, and comments and strings are none", async () => {
  const breaches = await breachesIn({
    "src/adapters/disk.ts": 'import "../plan/lazy.ts";\nexport const disk = Deno.cwd();',
    "src/languages/go/go.ts": "export const go = 1;",
    "src/graph/picky.ts": 'import "../languages/go/go.ts";\nexport const picks = ["python", "/index.js"];',
    "src/model/clock.ts": 'import "node:fs";\nexport const now = () => { return new Date(); };',
    "src/model/quiet.ts": '// Deno.exit()\nexport const text = "Date.now()";',
    "src/plan/lazy.ts": 'export const load = () => import("../adapters/disk.ts");',
    "src/plan/typed.ts": 'import type { disk } from "../adapters/disk.ts";\nexport type Disk = typeof disk;',
    "src/other/stray.ts": "",
  });
  deepStrictEqual(breaches, [
    "src/graph/picky.ts imports src/languages/go/go.ts",
    "src/graph/picky.ts names /index.js",
    "src/graph/picky.ts names python",
    "src/model/clock.ts imports node:fs",
    "src/model/clock.ts uses new Date()",
    "src/other/stray.ts is in no layer",
    "src/plan/lazy.ts imports src/adapters/disk.ts",
    "src/plan/typed.ts imports src/adapters/disk.ts",
  ]);
});
