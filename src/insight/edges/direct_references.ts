import { type Definition, type FileScope, isClass } from "../../graph/link/file_scope.ts";
import type { Meaning, NameResolver } from "../../graph/link/name_resolver.ts";
import { type Module, moduleOf } from "../../graph/link/scopes.ts";
import { sortedUnique } from "../../model/collections.ts";
import { folderOf, nameOf } from "../../model/paths.ts";
import type { Chain, Unit } from "../../model/facts.ts";
import type { EdgeType, Reference, Supplier } from "./survey.ts";

/** What some units name, with no step through other code. */
export class DirectReferences {
  readonly definitions: Map<Definition, EdgeType> = new Map();
  /** Members used on receivers of unknown class. */
  readonly members: Set<string> = new Set();
  readonly signals: Set<string> = new Set();
  readonly loose: Reference[] = [];

  constructor(readonly resolver: NameResolver, readonly questions: Set<number>) {}

  addUnit(unit: Unit, scope: FileScope, holder?: Definition): this {
    const handed = unit.handoffs?.map(({ value }) => value);
    for (const chain of [unit.uses, unit.calls, unit.bases, handed].flatMap((list) => list ?? [])) {
      this.addChain(chain, scope, "call");
    }
    for (const chain of unit.mentions ?? []) this.addChain(chain, scope, "import");
    for (const name of unit.members ?? []) this.members.add(name);
    for (const name of unit.own ?? []) if (holder) this.#addMember(holder, name);
    for (const signal of unit.signals ?? []) this.signals.add(signal);
    for (const index of unit.loads ?? []) if (scope.facts.imports[index].whole) this.#addWholeImport(scope, index);
    return this;
  }

  addChain(chain: Chain, scope: FileScope, type: "call" | "import"): this {
    const meaning = this.resolver.resolve(scope, chain);
    const bindings = scope.bindings.get(chain.split(/[.(]/, 1)[0]);
    const isTainted = bindings?.some(({ from }) => scope.facts.imports[from].form === "variable");
    this.#addMeaning(meaning, chain.includes("*") ? "dynamic_import" : isTainted ? "tainted_import" : type);
    if (meaning.definitions.size + meaning.holders.size + meaning.modules.length === 0) {
      this.#addLoose(chain.replaceAll("()", "").split("."), meaning, scope, type);
    }
    return this;
  }

  #addWholeImport(scope: FileScope, index: number): void {
    const type = scope.facts.imports[index].form === "eval" ? "eval_import" : "dynamic_import";
    for (const target of this.resolver.scopes.targets(scope, index)) {
      const module = moduleOf(target, scope.path);
      if (!module) continue;
      const meaning = this.resolver.resolveIn(module, ("name" in target && target.name) || "", scope.path);
      // A string that names one thing, as for a patch, hides nothing.
      this.#addMeaning(meaning, "import");
      for (const path of meaning.modules.flatMap((module) => this.resolver.scopes.filesOf(module))) {
        for (const each of this.resolver.scopes.of(path)?.topLevel.values() ?? []) this.#add(each, type);
      }
    }
  }

  #addMeaning(meaning: Meaning, type: EdgeType): void {
    for (const question of meaning.questions) this.questions.add(question);
    for (const definition of [...meaning.holders, ...meaning.definitions]) this.#add(definition, type);
    for (const [holder, name] of meaning.exact) this.#addMember(holder, name);
    for (const name of meaning.members) this.members.add(name);
  }

  #addMember(holder: Definition, name: string): void {
    const member = memberOf(holder, name, this.resolver, this.questions);
    if (member) this.#add(member, "call");
    else this.members.add(name);
  }

  #add(definition: Definition, type: EdgeType): void {
    if (type === "call" || !this.definitions.has(definition)) this.definitions.set(definition, type);
  }

  #packageOf(modules: readonly Module[]): Supplier {
    const folders = modules.flatMap((module) => this.resolver.scopes.filesOf(module).slice(0, 1));
    return { kind: "package", folders: sortedUnique(folders.map((path) => nameOf(folderOf(path)))) };
  }

  #addLoose(segments: string[], meaning: Meaning, scope: FileScope, type: Reference["type"]): void {
    const { nodes, scopes } = this.resolver;
    const bindings = scope.bindings.get(segments[0]);
    const missing = meaning.missing.map((node) => nodes.label(node));
    if (!bindings) {
      if (missing.length === 0 || scope.openStars.length === 0) return;
      const from = this.#packageOf(scope.openStars.flatMap((index) => scopes.modules(scope, index)));
      return void this.loose.push({ name: missing[0], type, from });
    }
    for (const { from, imported } of bindings) {
      const { strict } = scope.facts.imports[from];
      const asked = [...imported === "" ? [] : imported.split("."), ...segments.slice(1)];
      for (const target of scopes.targets(scope, from)) {
        const name = missing[0] ?? asked[0] ?? segments[0];
        let supplier: Supplier | undefined;
        if (target.kind === "missing") supplier = target;
        else if (target.kind === "outside" && target.package) {
          supplier = { kind: "outside", module: target.package.replace(/^.*?:/, "") };
        } else if (target.kind === "module" && missing.length > 0) {
          supplier = { kind: "module", path: target.path, isCertain: !!strict && imported === name };
        } else if (target.kind === "group" && missing.length > 0) {
          supplier = this.#packageOf([moduleOf(target, scope.path)!]);
        }
        if (supplier) this.loose.push({ name, type, from: supplier });
      }
    }
  }
}

/** The member that an instance of `holder` has by that name: its own, or its nearest base's. */
function memberOf(
  holder: Definition,
  name: string,
  resolver: NameResolver,
  questions: Set<number>,
): Definition | undefined {
  for (const each of lineageOf(holder, resolver, questions)) if (each.members.has(name)) return each.members.get(name);
}

export function lineageOf(holder: Definition, resolver: NameResolver, questions: Set<number>): readonly Definition[] {
  if (!isClass(holder)) return [holder];
  const family = resolver.familyOf(holder);
  for (const question of family.questions) questions.add(question);
  return family.lineage;
}
