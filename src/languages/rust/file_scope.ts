import { append, remember } from "../../model/collections.ts";
import type { Chain, Import } from "../../model/facts.ts";
import { INCLUDERS } from "./labels.ts";
import { type Path, UNNAMED, type UseLeaf } from "./paths.ts";
import { PRELUDE, PRIMITIVES, STANDARD_CRATES } from "./standard_names.ts";

/**
 * A file's imports, and the chains that its paths become. Inline modules are flattened: their items and imports are
 * the file's, and their names are bound to the file itself. Names that then collide count as one, which only widens.
 */
export class FileScope {
  readonly #imports = new Map<string, Import>();
  /** The first word of the path behind each name that the file binds. */
  readonly #origins = new Map<string, string>();
  readonly #renamed = new Map<string, string[]>();
  /** The first word of every chain that code has used. */
  readonly named = new Set<string>();
  /** The macros that the file defines, and those that it invokes. */
  readonly macros = new Set<string>();
  readonly invoked = new Set<string>();
  /** Constants whose names could be taken for variables. */
  readonly constants = new Set<string>();
  /** The structs, enums and unions that the file defines. */
  readonly types = new Set<string>();

  constructor() {
    this.bind("crate", "crate", "", 1);
    this.open(INCLUDERS, 1);
  }

  get imports(): Import[] {
    return [...this.#imports.values()];
  }

  /** Puts `local` in scope, for `imported` in the module that `specifier` names. */
  bind(local: string, specifier: string, imported: Chain, line: number): void {
    const bindings = this.#import(specifier, line).bindings ??= [];
    if (!bindings.some(([name, chain]) => name === local && chain === imported)) bindings.push([local, imported]);
  }

  /** Even a private glob reaches other files, through their `use super::*`. */
  open(specifier: string, line: number): void {
    this.#import(specifier, line).star = "both";
  }

  /** The index of an import by which code may use anything in the module. */
  whole(specifier: string, line: number): number {
    const key = `whole ${specifier}`;
    remember(this.#imports, key, () => ({ specifier, line, whole: true as const }));
    return [...this.#imports.keys()].indexOf(key);
  }

  #import(specifier: string, line: number): Import {
    return remember(this.#imports, specifier, () => ({ specifier, line }));
  }

  addModule(name: string, specifier: string, line: number): void {
    this.#origins.set(name, "self");
    this.bind(name, specifier, "", line);
    this.#import(specifier, line).uncallable = true;
  }

  /** Adds one name of a `use` item that stands `depth` inline modules deep. */
  addUse({ path, name }: UseLeaf, depth: number, line: number): void {
    const words = fromFile(path, depth);
    if (name === "*") return words.join() === "self" ? undefined : this.open(words.join("::"), line);
    if (words.join() === `self,${name}`) return;
    this.#origins.set(name, words[0] || words[1]);
    if (name !== words.at(-1)) append(this.#renamed, name, words.at(-1)!);
    const isModule = words.length === 1 || (words.length === 2 && words[0] === "") || words.at(-1) === "super";
    if (isModule) this.bind(name, words.join("::"), "", line);
    else this.bind(name, words.slice(0, -1).join("::"), words.at(-1)!, line);
  }

  binds(name: string): boolean {
    return this.#origins.has(name);
  }

  /** The first word of the path that `name` was imported by, or else the name itself. */
  originOf(name: string): string {
    return this.#origins.get(name) ?? name;
  }

  /** What was imported `as name`. */
  originalNames(name: string): readonly string[] {
    return this.#renamed.get(name) ?? [];
  }

  isStandard(path: Path): boolean {
    const origin = this.originOf(path[0] || path[1]);
    return (STANDARD_CRATES.has(origin) && origin !== "test") || PRELUDE.has(origin) || PRIMITIVES.has(origin);
  }

  /** The chain for a path in code `depth` inline modules deep. None if it starts at no name. */
  chainOf(path: Path, depth: number, line: number): Chain | undefined {
    let words = fromFile(path, depth);
    if (words[0] === UNNAMED) return undefined;
    if (words[0] === "self") words = words.slice(1);
    else if (words[0] === "super") {
      const steps = words.findLastIndex((word) => word === "super") + 1;
      const parent = words.slice(0, steps).join("::");
      this.bind(parent, parent, "", line);
      words = [parent, ...words.slice(steps)];
    } else if (words[0] === "" || (words.length > 1 && this.#mayBeCrate(words[0]))) {
      if (words[0] === "") words = words.slice(1);
      this.bind(words[0], `::${words[0]}`, "", line);
    }
    this.named.add(words[0]);
    return words.join(".") || undefined;
  }

  /** A crate needs no `use`, and `use anyhow::anyhow` does not hide it. */
  #mayBeCrate(name: string): boolean {
    return name !== "crate" && this.originOf(name) === name && /^[a-z_]/.test(name) && !PRIMITIVES.has(name);
  }
}

/** The path as the file's outermost module would write it. */
function fromFile(path: Path, depth: number): Path {
  if (path[0] === "$crate") return ["crate", ...path.slice(1)];
  if (path[0] !== "self" && path[0] !== "super") return path;
  let start = path[0] === "self" ? 1 : 0;
  for (; depth > 0 && path[start] === "super"; depth--) start++;
  return path[start] === "super" ? path.slice(start) : ["self", ...path.slice(start)];
}
