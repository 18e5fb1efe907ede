import { append } from "../../model/collections.ts";
import { folderOf, foldersAbove, joinPaths } from "../../model/paths.ts";
import type { Target } from "../language.ts";
import { GUESS } from "../opaque_facts.ts";
import type { CargoPackage } from "./cargo_packages.ts";
import { INCLUDE, INCLUDERS, MOD } from "./labels.ts";
import type { Module, ModuleTree } from "./module_tree.ts";
import { STANDARD_CRATES } from "./standard_names.ts";

/** Finds the file where a path starts. The linker walks the rest, since any step may be a re-export. */
export class Resolver {
  readonly #libraries = new Map<string, string[]>();
  readonly #modulesByName = new Map<string, string[]>();

  constructor(readonly tree: ModuleTree, readonly packages: ReadonlyMap<string, CargoPackage>) {
    for (const { library } of packages.values()) if (library) append(this.#libraries, library.name, library.root);
    for (const [file, modules] of tree.byFile) {
      for (const name of new Set(modules.flatMap(({ path }) => path.slice(-1)))) {
        append(this.#modulesByName, name, file);
      }
    }
  }

  resolve(specifier: string, from: string): Target[] {
    const modules = this.tree.byFile.get(from) ?? [];
    if (specifier.startsWith(GUESS)) return this.#guess(specifier.slice(GUESS.length), from);
    if (specifier.startsWith(MOD)) return (this.tree.declaredFiles.get(from)?.get(specifier) ?? []).map(this.#fileAt);
    if (specifier.startsWith(INCLUDE)) {
      return [this.#fileAt(joinPaths(folderOf(from), specifier.slice(INCLUDE.length)))];
    }
    if (specifier === INCLUDERS) return modules.flatMap(({ isIncluded, parent }) => isIncluded ? at(parent!.file) : []);

    const [first, ...rest] = specifier.split("::");
    if (first === "self") return [at(from, rest)];
    if (first === "crate") return this.#rootsOf(from).map((root) => at(root, rest));
    if (first === "super") {
      const steps = rest.lastIndexOf("super") + 2;
      const files = new Set(modules.flatMap((module) => fileAbove(module, steps) ?? []));
      return [...files].map((file) => at(file, rest.slice(steps - 1)));
    }
    const path = first === "" ? rest : [first, ...rest];
    const targets = this.#crate(path, from);
    if (first !== "" && !STANDARD_CRATES.has(first)) targets.push(at(from, path));
    // In the first edition, paths in `use` and after `::` start at the crate's root.
    if (this.#ownersOf(from).some(({ isFirstEdition }) => isFirstEdition)) {
      targets.push(...this.#rootsOf(from).map((root) => at(root, path)));
    }
    return targets;
  }

  /** A module that a macro declares has no binding in its parent. */
  child(file: string, name: string): Target[] {
    if (this.tree.declared(file, "mod").some(({ path }) => path.at(-1) === name)) return [];
    const files = this.tree.declaredFiles.get(file)?.get(MOD + name) ?? [];
    return files.filter((path) => this.tree.files.has(path)).map((path) => at(path));
  }

  readonly #fileAt = (path: string): Target => ({ kind: this.tree.files.has(path) ? "module" : "missing", path });

  /** A file in no crate, such as a `trybuild` case, is compiled against the package around it. */
  #ownersOf(file: string): CargoPackage[] {
    const owners = this.tree.byFile.get(file)?.map(({ owner }) => owner) ??
      foldersAbove(file).flatMap((folder) => this.packages.get(folder) ?? []).slice(0, 1);
    return [...new Set(owners)];
  }

  /** In a build script, `crate::` also stands in the code that it writes for the package. */
  #rootsOf(file: string): string[] {
    const roots = this.tree.byFile.get(file)?.flatMap(({ owner, target }) =>
      target.kind === "build" ? owner.targets.filter(({ kind }) => /build|lib|bin/.test(kind)) : target
    );
    return [...new Set(roots?.map(({ root }) => root))];
  }

  #crate([name, ...rest]: readonly string[], from: string): Target[] {
    const aliases = this.#rootsOf(from).flatMap((root) =>
      this.tree.declared(root, "alias").filter(({ alias }) => alias === name).map((alias) => ({ root, ...alias }))
    );
    const targets = aliases.filter(({ name }) => name === "self").map(({ root }) => at(root, rest));
    const names = [name, ...aliases.map(({ name }) => name)];
    for (const { library, dependencies, isProcedural } of this.#ownersOf(from)) {
      if (library?.name === name) targets.push(at(library.root, rest));
      // What a procedural macro writes names crates that depend on it.
      if (isProcedural) targets.push(...(this.#libraries.get(name) ?? []).map((root) => at(root, rest)));
      for (const { name: declared, local } of dependencies) {
        if (!names.some((name) => isLibraryOf(declared, name))) continue;
        if (!local) targets.push({ kind: "outside", package: `cargo:${name}` });
        else if (local.library && names.includes(declared)) targets.push(at(local.library.root, rest));
      }
    }
    return targets.length === 0 && STANDARD_CRATES.has(name) ? [{ kind: "outside" }] : targets;
  }

  /** Each word of an unparsed file may be a crate or a module. */
  #guess(word: string, from: string): Target[] {
    if (!/^\w+$/.test(word) || word === "self") return [];
    const starts = this.resolve(/^(crate|super)$/.test(word) ? word : `::${word}`, from);
    // Using a crate whole does not enter the modules that it declares.
    const modules = (this.#modulesByName.get(word) ?? []).map((file) => at(file));
    return [...this.child(from, word), ...starts, ...modules].filter(({ kind }) => kind === "module");
  }
}

function at(path: string, chain: readonly string[] = []): Target {
  return chain.length > 0 ? { kind: "module", path, name: chain.join(".") } : { kind: "module", path };
}

/** An outside package's library may drop part of its name: `md-5` has `md5`, and `xml-rs` has `xml`. */
function isLibraryOf(dependency: string, name: string): boolean {
  return dependency === name || dependency.replace(/^rust_|_rs$|_(?=\d)/g, "") === name;
}

/** The file that holds the module `steps` above this one. */
function fileAbove(module: Module, steps: number): string | undefined {
  const depth = module.path.length - steps;
  let above: Module | undefined = module;
  while (above && above.path.length > depth) above = above.parent;
  return above?.file;
}
