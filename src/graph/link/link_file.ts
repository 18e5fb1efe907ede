import { dialectOf } from "../../languages/registry.ts";
import { remember } from "../../model/collections.ts";
import type { Chain, References } from "../../model/facts.ts";
import { folderOf, joinPaths, nameOf } from "../../model/paths.ts";
import { isInTestFolder } from "../diff/file_kinds.ts";
import { Kind, NONE } from "../node_table.ts";
import { canLive, type Definition, type FileScope, isClass } from "./file_scope.ts";
import type { Fragment } from "./fragment.ts";
import { linkClass, linkMember, selfUse } from "./link_classes.ts";
import { placesOf } from "./places_of.ts";
import type { Meaning } from "./name_resolver.ts";
import type { Module } from "./scopes.ts";

/** Writes the edges of one source file. */
export function linkFile(scope: FileScope, fragment: Fragment): void {
  new FileLinker(scope, fragment).link();
}

class FileLinker {
  readonly #file: number;
  readonly #load: number;
  readonly #whole: number;
  readonly #meanings = new Map<Chain, Meaning>();
  readonly #uses = new Map<Chain, number>();
  readonly #mentions = new Map<Chain, number>();
  readonly #imports = new Map<number, number[]>();

  constructor(readonly scope: FileScope, readonly fragment: Fragment) {
    this.#file = fragment.nodes.file(scope.path);
    this.#load = this.#own(Kind.Load);
    this.#whole = this.#own(Kind.Whole);
  }

  link(): void {
    const { scope, fragment } = this;
    fragment.edge(this.#whole, this.#load);
    this.#linkReferences(scope.facts.units[0], this.#load, this.#load);
    for (const chain of scope.facts.evaluates ?? []) this.#breaksLoadIfMissing(this.#meaningOf(chain));
    for (const definition of scope.definitions.values()) this.#linkDefinition(definition);
    this.#linkBindings();
    this.#linkTypes();
    this.#markImported();
    const name = nameOf(scope.path);
    fragment.edge(fragment.global(Kind.Script, name), this.#whole);
    if (name !== scope.path) fragment.edge(fragment.global(Kind.Script, scriptName(scope.path)), this.#whole);
  }

  #linkDefinition(definition: Definition): void {
    const { fragment, fragment: { resolver, nodes } } = this;
    const named = resolver.nodeOf(Kind.Unit, definition);
    const used = resolver.usedNode(definition);
    nodes.setLine(named, definition.units[0].line);
    nodes.setLine(used, definition.units[0].line);
    fragment.edge(used, named);
    if (definition.holder) linkMember(definition, [definition.holder], fragment);
    else {
      fragment.edge(named, this.#load);
      if (this.scope.topLevel.has(definition.name) && !definition.units[0].hidden) fragment.edge(this.#whole, used);
      if (canLive(definition) && !isClass(definition)) {
        fragment.edge(this.#whole, resolver.nodeOf(Kind.AllMembers, definition));
      }
    }
    for (const owner of new Set(definition.units.flatMap((unit) => unit.owner ?? []))) {
      const meaning = this.#meaningOf(owner);
      const holders = [...meaning.definitions].filter(canLive);
      linkMember(definition, holders, fragment);
      for (const { scope } of this.scope.facts.linked ? [] : holders) {
        fragment.edge(fragment.inFile(Kind.Types, scope.path), this.#own(Kind.Types));
      }
    }
    if (canLive(definition)) linkClass(definition, fragment);
    for (const unit of definition.units) {
      this.#linkReferences(unit, named, used, definition);
      for (const base of unit.bases ?? []) {
        fragment.edge(named, this.#reference(base, false));
        fragment.edge(used, this.#reference(base, true));
        this.#breaksLoadIfMissing(this.#meaningOf(base));
      }
      if (unit.kind === "variable" && named !== used) this.#linkValue(unit, named);
      if (unit.eager) {
        const eager = resolver.nodeOf(Kind.Eager, definition);
        nodes.setLine(eager, unit.line);
        fragment.edge(eager, this.#load);
        fragment.edge(used, eager);
        this.#linkReferences(unit.eager, eager, eager, definition);
      }
      if (unit.onLoad) fragment.edge(this.#load, used);
      for (const signal of unit.listens ?? []) fragment.edge(fragment.global(Kind.Signal, signal), used, this.#load);
      if (unit.unlessAsked) fragment.edge(this.#load, used, -fragment.global(Kind.Signal, unit.listens![0]));
      for (const signal of unit.provides ?? []) fragment.edge(fragment.global(Kind.Signal, signal), used);
      if (unit.kind === "test" || unit.test !== undefined) fragment.edge(this.#own(Kind.Test), used);
    }
  }

  /** Whoever only asks about `ALLOWED = [ADMIN]`, without running what it holds, still depends on `ADMIN`. */
  #linkValue(variable: References, named: number): void {
    for (const chain of variable.uses ?? []) {
      const { definitions } = this.#meaningOf(chain);
      const isValue = definitions.size > 0 &&
        [...definitions].every((each) => isClass(each) || each.units.every(({ kind }) => kind === "variable"));
      if (isValue) this.fragment.edge(named, this.#reference(chain, false));
    }
  }

  #linkReferences(unit: References, named: number, used: number, definition?: Definition): void {
    const { scope, fragment, fragment: { resolver } } = this;
    for (const chain of unit.uses ?? []) fragment.edge(used, this.#reference(chain, true));
    for (const chain of unit.mentions ?? []) fragment.edge(named, this.#reference(chain, false));
    for (const chain of unit.calls ?? []) for (const node of this.#eagerNodes(chain)) fragment.edge(used, node);
    for (const name of unit.members ?? []) fragment.edge(used, fragment.memberUse(name));
    const holder = definition?.units[0].kind === "class" ? definition : definition?.holder;
    for (const name of unit.own ?? []) {
      fragment.edge(used, holder ? selfUse(holder, name, fragment) : fragment.memberUse(name));
    }
    for (const index of unit.loads ?? []) for (const node of this.#importNodes(index)) fragment.edge(used, node);
    for (const signal of unit.signals ?? []) fragment.edge(used, fragment.global(Kind.Signal, signal));
    for (const path of unit.paths ?? []) this.#linkPath(used, joinPaths(path).replace(/^(\.\.(\/|$))+/, ""));
    for (const path of unit.nearbyPaths ?? []) this.#linkPath(used, `/${joinPaths(folderOf(scope.path), path)}`);
    for (const chain of unit.subclassesOf ?? []) {
      const meaning = chain === "*" ? undefined : this.#meaningOf(chain);
      for (const base of meaning?.definitions ?? []) fragment.edge(used, resolver.nodeOf(Kind.Heirs, base));
      if (!meaning || meaning.unknown) fragment.edge(used, fragment.global(Kind.Heirs, ""));
    }
    for (const { value, to } of unit.handoffs ?? []) {
      // A library is only handed members of a class that is ours.
      if ("library" in to && this.#meaningOf(value).exact.length === 0) continue;
      const places = placesOf(to, value, scope, fragment);
      const node = this.#reference(value, true);
      if (places === "anywhere") fragment.edge(used, node);
      else for (const place of places) fragment.edge(place, node, used);
    }
    if (!definition || definition.units.some(({ kind }) => kind === "variable" || kind === "class")) {
      // These are evaluated as the file loads, so a name that goes missing breaks every test that loads it.
      const chains = [unit.uses, unit.calls, unit.mentions, unit.handoffs?.map(({ value }) => value)];
      for (const chain of chains.flatMap((list) => list ?? [])) this.#breaksLoadIfMissing(this.#meaningOf(chain));
    }
  }

  #eagerNodes(chain: Chain): number[] {
    const { resolver } = this.fragment;
    const { definitions, hops, holders, modules, unknown } = this.#meaningOf(chain);
    const ends = [...definitions].flatMap((end) => isClass(end) ? resolver.familyOf(end).lineage : end);
    for (const end of definitions) if (isClass(end)) this.fragment.ask(resolver.familyOf(end).questions);
    const isKnown = !unknown && holders.size === 0 && modules.length === 0 && ends.length > 0 &&
      ends.every((end) => end.units.every((unit) => unit.eager) && !(isClass(end) && resolver.familyOf(end).open));
    if (!isKnown) return [this.#reference(chain, true)];
    const whole = new Set(ends.map((end) => resolver.nodeOf(Kind.Unit, end)));
    return [...[...hops].filter((hop) => !whole.has(hop)), ...ends.map((end) => resolver.nodeOf(Kind.Eager, end))];
  }

  #linkPath(from: number, path: string): void {
    if (path === "" || path === "/" || path.startsWith("/..")) return;
    this.fragment.edge(from, this.fragment.global(Kind.Path, path));
    // Scripts in the file's own language are its resolver's to find, and more exactly.
    const language = dialectOf(path)?.language;
    if (language && language !== dialectOf(this.scope.path)!.language && !nameOf(path).includes("*")) {
      this.fragment.edge(from, this.fragment.global(Kind.Script, scriptName(path)));
    }
  }

  #linkBindings(): void {
    const { scope, fragment, fragment: { resolver, nodes } } = this;
    const self: Module = { kind: "module", path: scope.path };
    for (const [name, bindings] of scope.bindings) {
      const imports = bindings.map(({ from }) => scope.facts.imports[from]);
      if (!scope.definitions.has(name)) nodes.setLine(this.#own(Kind.Unit, name), imports[0].line);
      if (imports.some((entry) => entry.strict)) this.#breaksLoadIfMissing(this.#meaningOf(name));
    }
    // The detour makes a chain through one of the file's own units shorter, and that one says more.
    const [detour, shown] = [this.#own(Kind.Reference, " detour"), this.#own(Kind.Reference, " shown")];
    fragment.edge(this.#whole, detour);
    fragment.edge(detour, shown);
    for (const name of scope.shownNames()) {
      if (!scope.exports && !scope.bindings.has(name)) continue;
      const meaning = resolver.resolveIn(self, name === "*" ? "" : name, scope.path);
      // Whoever takes a module whole does not go through `import os` into all that it happens to import.
      const isPlainImport = !scope.exports && meaning.modules.length > 0 &&
        resolver.childOf(scope.path, scope.path, name).length === 0;
      for (const node of fragment.nodesOf(meaning, !isPlainImport)) fragment.edge(shown, node);
    }
    for (const index of scope.exportStars) {
      for (const node of fragment.nodesOf(resolver.importedBy(scope, index), true)) fragment.edge(this.#whole, node);
    }
  }

  #linkTypes(): void {
    const { scope, fragment } = this;
    const types = this.#own(Kind.Types);
    scope.facts.imports.forEach((_, index) => {
      for (const target of fragment.resolver.scopes.targets(scope, index)) {
        // Where importing runs nothing, a dependency is still built into all that compiles the file.
        if (target.kind !== "outside" || target.package === undefined) continue;
        const dependency = fragment.loadNode(target, scope.path);
        if (!this.#imports.has(index)) fragment.edge(types, dependency);
      }
      for (const module of fragment.resolver.scopes.modules(scope, index)) {
        if (module.kind === "module") fragment.namedFiles.add(module.path);
        // A group that is loaded as one is compiled as one. Of any other, only the files that supply names count.
        else if (this.#imports.has(index)) fragment.edge(types, fragment.moduleNode(Kind.Types, module));
      }
    });
    for (const path of fragment.namedFiles) fragment.edge(types, fragment.inFile(Kind.Types, path));
  }

  #markImported(): void {
    const { scope, fragment } = this;
    if (isInTestFolder(scope.path) || /^(test_|conftest\.)/.test(nameOf(scope.path))) return;
    const targets = scope.facts.imports.flatMap(({ whole }, index) =>
      whole ? [] : fragment.resolver.scopes.targets(scope, index)
    );
    const paths = new Set(
      targets.flatMap((target) => target.kind === "module" || target.kind === "parent" ? target.path : []),
    );
    for (const path of paths) fragment.edge(NONE, fragment.inFile(Kind.Imported, path));
  }

  #breaksLoadIfMissing(meaning: Meaning): void {
    for (const node of this.scope.facts.compiled ? [] : meaning.missing) this.fragment.edge(this.#load, node);
  }

  #importNodes(index: number): number[] {
    const { scope, fragment, fragment: { resolver } } = this;
    return remember(this.#imports, index, () => [
      ...resolver.scopes.targets(scope, index).map((target) => fragment.loadNode(target, scope.path)),
      ...scope.facts.imports[index].whole ? this.#wholeUse(resolver.importedBy(scope, index)) : [],
    ]);
  }

  /** A class that a string names is built by code that we may not see, which can call any member. */
  #wholeUse(meaning: Meaning): number[] {
    const classes = [...meaning.definitions].filter(isClass);
    return [...this.fragment.nodesOf(meaning, true), ...classes.map((each) => this.fragment.exactUse(each, "*"))];
  }

  #meaningOf(chain: Chain): Meaning {
    return remember(this.#meanings, chain, () => {
      const meaning = this.fragment.resolver.resolve(this.scope, chain);
      this.fragment.ask(meaning.questions);
      return meaning;
    });
  }

  /** One node for all that a chain reaches. */
  #reference(chain: Chain, isUse: boolean): number {
    return remember(isUse ? this.#uses : this.#mentions, chain, () => {
      const nodes = this.fragment.nodesOf(this.#meaningOf(chain), isUse);
      if (nodes.length <= 1) return nodes[0] ?? NONE;
      const reference = this.#own(Kind.Reference, isUse ? chain : `?${chain}`);
      for (const node of nodes) this.fragment.edge(reference, node);
      return reference;
    });
  }

  #own(kind: Kind, label = ""): number {
    return this.fragment.nodes.add(kind, this.#file, label);
  }
}

/** The last two segments, or the last alone when the one before it is computed. */
function scriptName(path: string): string {
  const folder = nameOf(folderOf(path));
  return folder === "" || folder.includes("*") ? nameOf(path) : `${folder}/${nameOf(path)}`;
}
