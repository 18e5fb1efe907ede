import { append, remember, sortedUnique } from "../../model/collections.ts";
import { folderOf, joinPaths, nameOf } from "../../model/paths.ts";
import type { ProjectFiles } from "../language.ts";
import type { CargoPackage } from "./cargo_packages.ts";
import type { CargoTarget } from "./find_targets.ts";
import { type Declared, type DeclaredOf, type ModItem, modUnit } from "./labels.ts";

/** One file as one module of one crate. A file can be several, as `tests/common/mod.rs` is. */
export interface Module {
  readonly file: string;
  readonly owner: CargoPackage;
  readonly target: CargoTarget;
  /** From the crate's root. */
  readonly path: readonly string[];
  readonly features: readonly string[];
  /** It is compiled only for its own crate's tests. */
  readonly forTests: boolean;
  /** Where its `mod` items look. */
  readonly folder: string;
  readonly parent?: Module;
  /** It is pasted into its parent by `include!`. */
  readonly isIncluded?: boolean;
}

/** Where each file stands in the crates that `mod` items build. */
export class ModuleTree {
  readonly byFile = new Map<string, Module[]>();
  /** The files of each `mod` item, by the declaring file and then by the item's unit. */
  readonly declaredFiles = new Map<string, Map<string, string[]>>();
  readonly #declared = new Map<string, Declared[]>();

  constructor(readonly files: ProjectFiles, packages: Iterable<CargoPackage>) {
    for (const owner of packages) {
      for (const target of owner.targets) {
        const { root: file, features } = target;
        this.#add({ file, owner, target, path: [], features, forTests: false, folder: folderOf(file) });
      }
    }
    this.#adoptStrays();
  }

  declared<Kind extends Declared["kind"]>(file: string, kind: Kind): DeclaredOf<Kind>[] {
    const all = remember(this.#declared, file, () => this.files.declares(file).map((text) => JSON.parse(text)));
    return all.filter((entry): entry is DeclaredOf<Kind> => entry.kind === kind);
  }

  isOpaque(file: string): boolean {
    return this.declared(file, "parsed").length === 0;
  }

  #add(module: Module): void {
    const { file, target } = module;
    // Once a crate is enough, and keeps `#[path]` cycles and diamonds finite.
    if (!file.endsWith(".rs") || this.byFile.get(file)?.some((known) => known.target === target)) return;
    append(this.byFile, file, module);
    for (const item of this.declared(file, "mod")) this.#addDeclared(module, item);
    for (const { file: name, within } of this.declared(file, "include")) {
      const included = joinPaths(folderOf(file), name);
      const path = [...module.path, ...within];
      if (!this.files.has(included)) continue;
      this.#add({ ...module, file: included, path, folder: folderOf(included), parent: module, isIncluded: true });
    }
  }

  #addDeclared(parent: Module, item: ModItem): void {
    // Outside inline modules, `#[path]` starts beside the declaring file rather than in its module's folder.
    const usual = joinPaths(parent.folder, ...item.folders, item.path.at(-1)!);
    const base = item.folders.length > 0 ? folderOf(usual) : folderOf(parent.file);
    for (const stated of item.files) {
      const candidates = stated === null ? [`${usual}.rs`, `${usual}/mod.rs`] : [joinPaths(base, stated)];
      const found = candidates.filter((file) => this.files.has(file));
      const byItem = remember(this.declaredFiles, parent.file, () => new Map());
      for (const file of found.length > 0 ? found : candidates) append(byItem, modUnit(item.path), file);
      for (const file of found) {
        this.#add({
          file,
          owner: parent.owner,
          target: parent.target,
          path: [...parent.path, ...item.path],
          features: sortedUnique([...parent.features, ...item.features]),
          forTests: parent.forTests || item.forTests,
          folder: stated === null ? usual : folderOf(file),
          parent,
        });
      }
    }
  }

  /** A macro or an unparsed file can declare modules out of sight, so files in their usual places count as theirs. */
  #adoptStrays(): void {
    const strays = Map.groupBy(
      this.files.sources.filter((file) => !this.byFile.has(file)),
      (file) => nameOf(file) === "mod.rs" ? folderOf(folderOf(file)) : folderOf(file),
    );
    for (const [file, modules] of this.byFile) {
      if (!this.isOpaque(file) && this.declared(file, "expands").length === 0) continue;
      for (const module of modules) {
        for (const stray of strays.get(module.folder) ?? []) {
          const name = nameOf(stray.replace(/(\/mod)?\.rs$/, ""));
          this.#addDeclared(module, {
            kind: "mod",
            path: [name],
            folders: [],
            files: [null],
            features: [],
            forTests: false,
          });
        }
      }
    }
  }
}
