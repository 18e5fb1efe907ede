import type { Anchor, ProjectEdge } from "../language.ts";
import type { CargoPackage } from "./cargo_packages.ts";
import { includedDocuments } from "./find_runners.ts";
import type { CargoTarget } from "./find_targets.ts";
import {
  binarySignal,
  expansionUnit,
  LINKED,
  macroSignal,
  READS_MANIFEST,
  STARTS_PROGRAM,
  USES_WHOLE_CRATE,
} from "./labels.ts";
import type { MacroIndex } from "./macro_index.ts";
import type { ModuleTree } from "./module_tree.ts";

/** Raised by every test whose program links this crate. */
export function linking({ root }: CargoTarget): Anchor {
  return { signal: `rust:links:${root}` };
}

/** Raised by the tests in this crate. */
function testing({ root }: CargoTarget): Anchor {
  return { signal: `rust:tests:${root}` };
}

/** Raised by tests that reach a use of this package's `CARGO_PKG_*` variables. */
export function describing({ folder }: CargoPackage): Anchor {
  return { signal: `rust:describes:${folder}` };
}

/** Raised by tests that may use anything in this package's library. */
function usingAll({ folder }: CargoPackage): Anchor {
  return { signal: `rust:all:${folder}` };
}

/** What links what, by the manifests. */
export function* packageEdges(packages: readonly CargoPackage[]): Generator<ProjectEdge> {
  const anyBinary = { signal: "rust:any-binary" };
  const dependedOn = new Set(packages.flatMap(({ dependencies }) => dependencies.map(({ local }) => local)));
  for (const owner of packages) {
    const binaries = owner.targets.filter(({ kind }) => kind === "bin" || kind === "example");
    const script = owner.targets.find(({ kind }) => kind === "build");
    const packageLinked = { signal: `rust:package:${owner.folder}` };
    const packageTested = { signal: `rust:package-tests:${owner.folder}` };
    for (const { local, forTests } of owner.dependencies) {
      if (local?.library) yield { from: forTests ? packageTested : packageLinked, to: linking(local.library) };
    }
    if (owner.isUnreadable) yield { from: packageLinked, to: { under: "" } };
    if (script) yield* running(packageLinked, script);
    yield { from: packageTested, when: { signal: USES_WHOLE_CRATE }, to: usingAll(owner) };
    for (const target of owner.targets) {
      yield { from: testing(target), to: linking(target) };
      yield { from: testing(target), to: packageTested };
      yield { from: linking(target), to: packageLinked };
      if (owner.library && target !== script && target !== owner.library) {
        yield { from: linking(target), to: linking(owner.library) };
      }
      if (!target.hasHarness) yield* running(testing(target), target);
    }
    for (const binary of binaries) {
      const started = { signal: binarySignal(binary.name) };
      yield* running(started, binary);
      yield { from: packageTested, when: { signal: STARTS_PROGRAM }, to: started };
      if (binary.kind === "bin") yield { from: anyBinary, to: started };
    }
    // A package of tests alone, or one with no binary for its integration tests to start, starts another's.
    if (binaries.some(({ kind }) => kind === "bin")) continue;
    for (const target of owner.targets) {
      if (target.kind !== "test" && dependedOn.has(owner)) continue;
      yield { from: testing(target), when: { signal: STARTS_PROGRAM }, to: anyBinary };
    }
  }
}

function running(from: Anchor, target: CargoTarget): ProjectEdge[] {
  return [{ from, to: linking(target) }, { from, to: { path: target.root, name: "main" } }];
}

/** What each file adds to its crate without being named, and what macros look up in it. */
export function* fileEdges(
  tree: ModuleTree,
  macros: MacroIndex,
  tests: ReadonlySet<string>,
  withExamples: ReadonlySet<string>,
): Generator<ProjectEdge> {
  for (const [path, modules] of tree.byFile) {
    const expansions = tree.declared(path, "expands");
    const hidden = expansions.filter((expansion) => macros.makesHiddenItems(expansion, path));
    const linked = new Set(hidden.map(({ macro }) => expansionUnit(macro)));
    if (tree.declared(path, "linked").length > 0) linked.add(LINKED);
    const included = includedDocuments(tree, path);
    const documents = included.filter((document) => withExamples.has(document));

    for (const { target, owner, forTests } of modules) {
      const from = forTests ? testing(target) : linking(target);
      for (const name of linked) yield { from, to: { path, name } };
      // Prose changes no test, but the crate does not compile without it.
      for (const file of included) if (!tree.files.has(file)) yield { from, to: { file } };
      for (const { member } of tree.declared(path, "attaches")) yield { from, to: { member } };
      if (tree.declared(path, "reads manifest").length > 0) {
        yield { from: { load: path }, when: { signal: READS_MANIFEST }, to: describing(owner) };
      }
      if (tree.isOpaque(path)) yield { from, to: { whole: path } };
      if (target.kind === "lib" && !forTests) yield { from: usingAll(owner), to: { whole: path } };
      if (!tests.has(path)) continue;
      yield { from: { test: path }, to: testing(target) };
      if (documents.length > 0) yield { from: { test: path }, to: usingAll(owner) };
    }
    if (tests.has(path)) {
      for (const file of documents) yield { from: { test: path }, to: { file } };
      const inTestCode = modules.some(({ forTests, target }) => forTests || target.kind === "test");
      for (const expansion of expansions) {
        if (!macros.makesTests(expansion, path, inTestCode)) continue;
        yield { from: { test: path }, to: { path, name: expansionUnit(expansion.macro) } };
      }
    }
    for (const macro of tree.declared(path, "calls").flatMap(({ macros }) => macros)) {
      for (const name of macros.freeNames(macro, path)) {
        yield { from: { load: path }, when: { signal: macroSignal(macro) }, to: { path, name } };
      }
    }
    // A module's attributes, such as `#[cfg]`, stand in its parent.
    for (const [name, files] of tree.declaredFiles.get(path) ?? []) {
      for (const file of files) if (tree.byFile.has(file)) yield { from: { load: file }, to: { path, name } };
    }
  }
}
