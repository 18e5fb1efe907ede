import { cpSync, readdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import config from "../../deno.json" with { type: "json" };
import { MAIN, PROJECT, run } from "./project.ts";

/** Grammar packages also hold C sources, native libraries and other languages: over 100 MB that nothing loads. */
const GRAMMAR_PACKAGE = /(^|\/)tree-sitter-[^/]+$/;
const KEPT_OF_A_GRAMMAR = /^(package\.json|licen[cs]e.*)$/i;

/** Copies the published files to `folder`, with just the packages that they import in its own `node_modules`. */
export function stagePackage(folder: string): void {
  for (const path of [...config.publish.include, "deno.lock", "scripts/bin"]) {
    cpSync(join(PROJECT, path), join(folder, path), { recursive: true });
  }
  const packages = importedPackages();
  const configure = (settings: object) => Deno.writeTextFileSync(join(folder, "deno.json"), JSON.stringify(settings));
  const { name, version, license, exports } = config;
  const imports = Object.fromEntries(Object.entries(config.imports).filter(([name]) => packages.names.has(name)));
  // Hoisted, it has no symlinks, which Windows could not unpack.
  configure({ name, version, license, exports, imports, nodeModulesDir: "manual", nodeModulesLinker: "hoisted" });
  run(Deno.execPath(), ["install", "--quiet"], { cwd: folder });

  const modules = join(folder, "node_modules");
  for (const name of packages.names) {
    if (GRAMMAR_PACKAGE.test(name)) pruneGrammar(join(modules, name), packages.grammars);
  }
  for (const name of [".bin", ".deno"]) rmSync(join(modules, name), { recursive: true, force: true });
  // The launchers take this as the sign that nothing may be fetched.
  Deno.mkdirSync(join(modules, ".bundled"));
}

/** From Deno's own module graph: the packages that run, and the names of the `.wasm` files that are loaded. */
function importedPackages(): { names: Set<string>; grammars: Set<string> } {
  const { modules } = JSON.parse(run(Deno.execPath(), ["info", "--quiet", "--json", MAIN], { cwd: PROJECT }));
  const specifiers = (modules as { dependencies?: { specifier: string; code?: unknown }[] }[])
    .flatMap(({ dependencies = [] }) => dependencies.filter(({ code }) => code).map(({ specifier }) => specifier));
  return {
    names: new Set(
      Object.keys(config.imports).filter((name) => specifiers.some((each) => `${each}/`.startsWith(`${name}/`))),
    ),
    grammars: new Set(specifiers.filter((each) => each.endsWith(".wasm")).map((each) => basename(each))),
  };
}

function pruneGrammar(folder: string, grammars: ReadonlySet<string>): void {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const isKept = entry.isDirectory() || grammars.has(entry.name) || KEPT_OF_A_GRAMMAR.test(entry.name);
    if (!isKept) rmSync(join(entry.parentPath, entry.name));
  }
}
