import { compareText, remember, sortedUnique } from "../../model/collections.ts";
import { folderOf, joinPaths, relativePath } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { MacroIndex } from "./macro_index.ts";
import type { Module, ModuleTree } from "./module_tree.ts";

/** The tests that one `cargo test` command can run: those of one target under one set of features. */
export interface Batch {
  /** What picks the package, the target and the features. */
  readonly args: readonly string[];
  /** It needs features that are off by default, so plain `cargo test` leaves it out. */
  readonly isExtra: boolean;
  readonly files: BatchFile[];
}

export interface BatchFile {
  readonly file: string;
  /** What the names of its tests start with. Absent when they go by `filters` alone. */
  readonly prefix?: string;
  /** Parts of the names of tests that we cannot list. "" matches every test. */
  readonly filters: readonly string[];
}

/** Features that a stable compiler rejects. */
const UNSTABLE = /nightly|unstable/;

/** One runner for each workspace. `withExamples` holds the included Markdown files that have doctests. */
export function findRunners(tree: ModuleTree, macros: MacroIndex, withExamples: ReadonlySet<string>): Runner[] {
  const workspaces = new Map<string, Map<string, Batch>>();
  const add = (module: Module, flags: string[], needs: readonly string[], entry: Omit<BatchFile, "file">) => {
    const { owner, target, file } = module;
    const features = sortedUnique([...module.features, ...needs]).filter((feature) =>
      target.features.includes(feature) || (owner.features.has(feature) && !UNSTABLE.test(feature))
    ).filter((feature) => !owner.defaultFeatures.has(feature));
    const args = ["-p", owner.name, ...flags, ...features.length > 0 ? ["--features", features.join(",")] : []];
    const batches = remember(workspaces, owner.workspace, () => new Map<string, Batch>());
    const isExtra = features.length > 0 && !features.some((feature) => UNSTABLE.test(feature));
    remember(batches, args.join(" "), () => ({ args, isExtra, files: [] })).files.push({ file, ...entry });
  };

  const modules = [...tree.byFile.values()].flat().filter(({ owner }) => !owner.isFixture);
  for (const [target, members] of Map.groupBy(modules, ({ target }) => target)) {
    const flags = target.kind === "lib" ? ["--lib"] : [`--${target.kind}`, target.name];
    let hasTests = false;
    for (const module of members) {
      const { file } = module;
      if (target.hasDoctests && !module.forTests) {
        // A doctest's name starts with its file, and the harness splits a filter at spaces.
        const filters = [relativePath(module.owner.folder, file).split(" ").at(-1)!.replace(/^(\.\.\/)+/, "")];
        for (const { features } of tree.declared(file, "doctests")) add(module, ["--doc"], features, { filters });
        if (includedDocuments(tree, file).some((path) => withExamples.has(path))) {
          add(module, ["--doc"], [], { filters: [""] });
        }
      }
      if (!target.isTested) continue;
      for (const { features, ...entry } of testsIn(module, tree, macros)) {
        hasTests = true;
        add(module, flags, features, target.hasHarness ? entry : { filters: [""] });
      }
    }
    if (target.isTested && (!target.hasHarness || (target.kind === "test" && !hasTests))) {
      add(members.find(({ parent }) => !parent)!, flags, [], { filters: [""] });
    }
  }

  return [...workspaces].sort(([a], [b]) => compareText(a, b)).map(([cwd, byArgs]) => {
    const batches = [...byArgs].sort(([a], [b]) => compareText(a, b)).map(([, batch]) => batch);
    const tests = sortedUnique(batches.flatMap(({ files }) => files.map(({ file }) => file)));
    const id = `cargo:${cwd || "."}`;
    return {
      id,
      name: "cargo test",
      language: "rust",
      cwd,
      tests,
      checksTypes: true,
      inlineTests: true,
      settings: batches,
    };
  });
}

function testsIn(
  module: Module,
  tree: ModuleTree,
  macros: MacroIndex,
): (Omit<BatchFile, "file"> & { features: readonly string[] })[] {
  const { file, path, target, forTests } = module;
  const prefixOf = (words: readonly string[]) => words.map((word) => `${word}::`).join("");
  const prefix = prefixOf(path);
  if (tree.isOpaque(file)) return [{ features: [], filters: [prefix] }];
  return [
    ...tree.declared(file, "tests").map(({ features }) => ({ features, prefix, filters: [] })),
    ...tree.declared(file, "expands")
      .filter((expansion) => macros.makesTests(expansion, file, forTests || target.kind === "test"))
      .map(({ features, within }) => ({ features, filters: [prefix + prefixOf(within)] })),
  ];
}

/** The files that `#[doc = include_str!(...)]` names. */
export function includedDocuments(tree: ModuleTree, file: string): string[] {
  return tree.declared(file, "documented").flatMap(({ file: name }) =>
    name.startsWith("*")
      // It starts at `CARGO_MANIFEST_DIR`.
      ? tree.byFile.get(file)!.map(({ owner }) => joinPaths(owner.folder, name.slice(1)))
      : joinPaths(folderOf(file), name.replace("*", "README.md"))
  );
}
