import type { Target } from "../../languages/language.ts";
import { remember } from "../../model/collections.ts";
import { ANY_ACCESSOR, type Chain } from "../../model/facts.ts";
import { Kind, type NodeTable, NONE } from "../node_table.ts";
import { type Binding, canLive, type Definition, type FileScope, isClass } from "./file_scope.ts";
import { fits } from "./name_patterns.ts";
import { Question } from "./outline.ts";
import { type Module, moduleKey, moduleOf, type Scopes } from "./scopes.ts";

/** All that a chain may mean, and all that it passes on the way. */
export class Meaning {
  /** Nodes that any reference to the chain depends on. */
  readonly hops: Set<number> = new Set();
  /** What it ends at. */
  readonly definitions: Set<Definition> = new Set();
  readonly modules: Module[] = [];
  /** Classes and variables that it goes through. */
  readonly holders: Set<Definition> = new Set();
  /** Members that it uses on a known class, and on unknown receivers. */
  readonly exact: [holder: Definition, member: string][] = [];
  readonly members: Set<string> = new Set();
  /** `Missing` nodes for names that were not found. */
  readonly missing: number[] = [];
  /** It may also end at something that we know nothing of. */
  unknown = false;
  readonly questions: Set<number> = new Set();
  /** The lookups made so far, which ends cycles of re-exports. */
  readonly visited: Map<string, boolean> = new Map();
}

/** A class with all its bases. */
export interface Family {
  /** The class first. */
  readonly lineage: readonly Definition[];
  readonly bases: readonly Definition[];
  /** Some base is not a class of the repository. */
  readonly open: boolean;
  readonly hooked: boolean;
  readonly substitutes: boolean;
  /** It has more bases than are followed, so `lineage` holds only the nearest. */
  readonly isCut: boolean;
  readonly questions: readonly number[];
}

/** Longer chains of re-exports than anyone writes are not followed name by name. */
const MAX_DEPTH = 200;
const MAX_STAR_DEPTH = 3;
/** Every class lists its own lineage, so with no bound a chain of classes would cost its length squared. */
const MAX_LINEAGE = 100;

/** Follows chains through imports, re-exports, modules and classes. It keeps every candidate. */
export class NameResolver {
  readonly #families = new Map<Definition, Family>();
  readonly #bases = new Map<Definition, Meaning[]>();
  readonly #starSources = new Map<string, Meaning>();
  #depth = 0;
  /** How many star imports' own chains are being resolved. Within one, a file's own names hide its stars'. */
  #starDepth = 0;
  /** While a base list is resolved, members are not looked up in bases, which may be the very ones sought. */
  #inBaseList = false;

  constructor(
    readonly scopes: Scopes,
    readonly nodes: NodeTable,
    readonly childOf: (from: string, path: string, name: string) => readonly Target[],
  ) {}

  /** What a chain means in a file's own scope. */
  resolve(scope: FileScope, chain: Chain): Meaning {
    const meaning = new Meaning();
    this.#inFile(scope, chain.split("."), meaning);
    return meaning;
  }

  /** What a chain means to someone who imports the module from the file `from`. "" is the module itself. */
  resolveIn(module: Module, chain: Chain, from: string): Meaning {
    const meaning = new Meaning();
    this.#inModule(module, chain === "" ? [] : chain.split("."), meaning, from);
    return meaning;
  }

  /** What one of a file's imports means. */
  importedBy(scope: FileScope, index: number): Meaning {
    const meaning = new Meaning();
    for (const target of this.scopes.targets(scope, index)) {
      const module = moduleOf(target, scope.path);
      if (module) this.#inModule(module, prefixOf(target), meaning, scope.path);
    }
    return meaning;
  }

  /** The meaning of each base in a class's own list. */
  basesOf(definition: Definition): Meaning[] {
    return remember(this.#bases, definition, () => {
      const outer = this.#inBaseList;
      this.#inBaseList = true;
      const bases = definition.units.flatMap((unit) => unit.bases ?? []);
      const meanings = bases.map((chain) => this.resolve(definition.scope, chain));
      this.#inBaseList = outer;
      return meanings;
    });
  }

  familyOf(definition: Definition): Family {
    return remember(this.#families, definition, () => {
      const lineage = new Set([definition]);
      const questions = new Set<number>();
      let [open, isCut] = [false, false];
      for (const member of lineage) {
        questions.add(Question.name(member.units[0].name));
        for (const meaning of this.basesOf(member)) {
          // `class Cart(Cart)` also finds itself, beside the import that it shadows.
          const found = [...meaning.definitions].filter((base) => base !== member);
          open ||= meaning.unknown || meaning.modules.length > 0 || found.length === 0 || !found.every(isClass);
          for (const base of found.filter(isClass)) {
            if (lineage.size < MAX_LINEAGE) lineage.add(base);
            else isCut ||= !lineage.has(base);
          }
          for (const question of meaning.questions) questions.add(question);
        }
      }
      const units = [...lineage].flatMap((member) => member.units);
      return {
        lineage: [...lineage],
        bases: this.basesOf(definition).flatMap((meaning) => [...meaning.definitions].filter(isClass)),
        open: open || isCut,
        hooked: isCut || units.some((unit) => unit.hooked),
        substitutes: isCut || units.some((unit) => unit.substitutes),
        isCut,
        questions: [...questions],
      };
    });
  }

  nodeOf(kind: Kind, definition: Definition, member?: string): number {
    const label = member === undefined ? definition.name : `${definition.name}.${member}`;
    return this.nodes.add(kind, this.nodes.file(definition.scope.path), label);
  }

  /** The node that a test reaches by using the definition, not just naming it. */
  usedNode(definition: Definition): number {
    return this.nodeOf(canLive(definition) ? Kind.Live : Kind.Unit, definition);
  }

  #inFile(scope: FileScope, segments: readonly string[], meaning: Meaning): void {
    const name = bare(segments[0]);
    if (name.includes("*")) {
      meaning.questions.add(Question.names(scope.path));
      const names = new Set([...scope.topLevel.keys(), ...scope.bindings.keys()]);
      for (const module of scope.openStars.flatMap((index) => this.scopes.modules(scope, index))) {
        this.#inModule(module, segments, meaning, scope.path);
      }
      for (const each of names) {
        if (fits(name, each) && !scope.topLevel.get(each)?.units[0].hidden) {
          this.#ownName(scope, renamed(segments, each), meaning);
        }
      }
      return this.#unknown(segments.slice(1), meaning);
    }
    const own = this.#ownName(scope, segments, meaning);
    if ((own && this.#starDepth > 0) || this.#throughStars(scope, scope.openStars, segments, meaning) || own) return;
    meaning.missing.push(this.nodes.add(Kind.Missing, this.nodes.file(scope.path), name));
    this.#unknown(segments.slice(1), meaning);
  }

  /** Follows the file's own units and bindings, and says whether it has any of that name. */
  #ownName(scope: FileScope, segments: readonly string[], meaning: Meaning, without: Binding[] = []): boolean {
    const name = bare(segments[0]);
    meaning.questions.add(Question.name(name));
    const definition = scope.topLevel.get(name);
    const bindings = scope.bindings.get(name);
    if (definition) this.#atDefinition(definition, segments, meaning);
    if (!bindings) return definition !== undefined;
    meaning.hops.add(this.nodes.add(Kind.Unit, this.nodes.file(scope.path), name));
    for (const binding of bindings) {
      if (without.includes(binding)) continue;
      const { from, imported } = binding;
      const path = imported === "" ? [] : imported.split(".");
      // A called module is used whole, and what it returns is not known.
      const isCalledModule = imported === "" && isCall(segments[0]);
      if (isCalledModule && scope.facts.imports[from].uncallable) continue;
      if (path.length > 0 && isCall(segments[0])) path.push(`${path.pop()}()`);
      const rest = isCalledModule ? [] : [...path, ...segments.slice(1)];
      const targets = this.scopes.targets(scope, from);
      for (const target of targets) {
        const module = moduleOf(target, scope.path);
        const chain = [...prefixOf(target), ...rest];
        if (module?.kind === "module" && module.path === scope.path && prefixOf(target)[0] === name) {
          // In `use log::log`, the first word is any `log` but the one being bound, which would recur without end.
          this.#ownName(scope, chain, meaning, [...without, binding]);
          this.#throughStars(scope, scope.openStars, chain, meaning);
        } else if (module) this.#inModule(module, chain, meaning, scope.path);
        else if (target.kind === "anything") meaning.hops.add(this.nodes.add(Kind.Under, NONE, target.under));
        else if (target.kind === "missing") meaning.hops.add(this.nodes.add(Kind.Absent, NONE, target.path));
        if (target.kind === "outside") this.#outside(imported, segments, meaning);
        else if (isCalledModule || (!module && target.kind !== "parent")) this.#unknown(segments.slice(1), meaning);
      }
      if (targets.length === 0) this.#unknown(segments.slice(1), meaning);
    }
    return true;
  }

  #throughStars(scope: FileScope, stars: number[], segments: readonly string[], meaning: Meaning): boolean {
    let found = false;
    for (const index of stars) {
      const isIndirect = this.scopes.targets(scope, index).some((target) => prefixOf(target).length > 0);
      if (isIndirect) found = this.#throughIndirectStar(scope, index, segments, meaning) || found;
      for (const module of isIndirect ? [] : this.scopes.modules(scope, index)) {
        found = this.#inTable(module, segments, meaning, scope) || found;
      }
    }
    if (!found) return false;
    const starred = this.nodes.add(Kind.Starred, NONE, bare(segments[0]));
    meaning.hops.add(starred).add(this.nodes.add(Kind.Starred, this.nodes.file(scope.path), bare(segments[0])));
    return true;
  }

  /** A star import of a chain, which may end at modules or at a class whose members it opens. */
  #throughIndirectStar(scope: FileScope, index: number, segments: readonly string[], meaning: Meaning): boolean {
    const key = `${scope.path}\0${index}\0${segments.join(".")}`;
    const known = meaning.visited.get(key);
    if (known !== undefined || this.#starDepth >= MAX_STAR_DEPTH) return known ?? false;
    meaning.visited.set(key, false);
    const source = remember(this.#starSources, `${scope.path}\0${index}\0${this.#starDepth}`, () => {
      this.#starDepth++;
      const imported = this.importedBy(scope, index);
      this.#starDepth--;
      return imported;
    });
    for (const question of source.questions) meaning.questions.add(question);
    let found = false;
    for (const module of source.modules) found = this.#inTable(module, segments, meaning) || found;
    for (const holder of [...source.definitions].filter(isClass)) {
      // The cases of an enumeration are not all units.
      if (!holder.members.has(bare(segments[0])) && !/^\p{Lu}/u.test(segments[0])) continue;
      this.#atDefinition(holder, [holder.name, ...segments], meaning);
      found = true;
    }
    for (const hop of found ? source.hops : []) meaning.hops.add(hop);
    meaning.visited.set(key, found);
    return found;
  }

  #inTable(module: Module, segments: readonly string[], meaning: Meaning, asker?: FileScope): boolean {
    const table = this.scopes.starTable(module);
    const name = bare(segments[0]);
    meaning.questions.add(Question.name(name));
    for (const question of table.questions) meaning.questions.add(question);
    for (const path of table.unreadable) this.#unreadable(path, segments, meaning);
    const suppliers = table.suppliers.get(name) ?? [];
    for (const supplier of suppliers) if (supplier !== asker) this.#shownName(supplier, segments, meaning);
    let found = suppliers.length > 0;
    this.#depth++;
    for (const [scope, index] of table.indirect) {
      if (this.#depth > MAX_DEPTH) this.#unreadable(scope.path, segments, meaning);
      else found = this.#throughIndirectStar(scope, index, segments, meaning) || found;
    }
    this.#depth--;
    // A file whose one export is a value answers for any name, and so for those that nobody else supplies.
    for (const supplier of found ? [] : table.suppliers.get("*") ?? []) {
      meaning.questions.add(Question.name("*"));
      if (supplier !== asker && supplier.exports) this.#shownName(supplier, ["*", ...segments], meaning);
    }
    return found;
  }

  /** Follows a name that the file itself shows to others. */
  #shownName(scope: FileScope, segments: readonly string[], meaning: Meaning): void {
    const key = `${scope.path}\0${segments.join(".")}`;
    if (meaning.visited.has(key)) return;
    meaning.visited.set(key, true);
    if (this.#depth > MAX_DEPTH) return this.#unreadable(scope.path, segments, meaning);
    this.#depth++;
    const name = bare(segments[0]);
    if (!scope.exports) this.#ownName(scope, segments, meaning);
    else {
      meaning.hops.add(this.nodes.add(Kind.Export, this.nodes.file(scope.path), name));
      for (const chain of scope.exports.get(name)!) {
        const called = isCall(segments[0]) && !isCall(chain) ? `${chain}()` : chain;
        this.#inFile(scope, [...called.split("."), ...segments.slice(1)], meaning);
      }
    }
    this.#depth--;
  }

  #inModule(module: Module, segments: readonly string[], meaning: Meaning, from: string): void {
    if (segments.length === 0) {
      meaning.modules.push(module);
      const scope = module.kind === "module" ? this.scopes.of(module.path) : undefined;
      meaning.questions.add(Question.name("*"));
      // The module as a value is its `*` export, which may be a class to extend or a function to hand things to.
      if (scope?.exports?.has("*")) this.#shownName(scope, ["*"], meaning);
      return;
    }
    const name = bare(segments[0]);
    if (name === ANY_ACCESSOR) return this.#computedName(module, renamed(segments, "*"), meaning, from);
    if (name.includes("*")) return this.#computedName(module, segments, meaning, from);
    if (module.kind === "group") {
      if (!this.#inTable(module, segments, meaning)) this.#notFound(segments, meaning);
      return;
    }
    const scope = this.scopes.of(module.path);
    meaning.questions.add(Question.name(name)).add(Question.stars(module.path));
    if (scope ? scope.facts.opaque : this.scopes.ledger.files.has(module.path)) {
      return this.#unreadable(module.path, segments, meaning);
    }
    const before = meaning.definitions.size + meaning.holders.size;
    let found = scope?.shows(name) ?? false;
    if (found) this.#shownName(scope!, segments, meaning);
    if (scope && !(found && this.#starDepth > 0)) {
      found = this.#throughStars(scope, scope.exportStars, segments, meaning) || found;
    }
    // `from .tax import tax` hides the submodule behind the function, but `shop.tax.rate` may still mean the module.
    const isShadowed = meaning.definitions.size + meaning.holders.size > before &&
      (segments.length === 1 || isCall(segments[0]));
    for (const target of isShadowed ? [] : this.childOf(from, module.path, name)) {
      const child = moduleOf(target, from);
      if (!child) continue;
      found = true;
      if (child.kind === "module") meaning.hops.add(this.nodes.add(Kind.Load, this.nodes.file(child.path)));
      this.#inModule(child, segments.slice(1), meaning, from);
    }
    if (found) return;
    meaning.questions.add(Question.name("*"));
    if (scope?.shows("*")) this.#shownName(scope, ["*", ...segments], meaning);
    else this.#notFound(segments, meaning);
  }

  #computedName(module: Module, segments: readonly string[], meaning: Meaning, from: string): void {
    this.#unknown(segments.slice(1), meaning);
    const pattern = bare(segments[0]);
    const key = `${moduleKey(module)}\0${segments.join(".")}`;
    if (meaning.visited.has(key)) return;
    meaning.visited.set(key, true);
    const table = this.scopes.starTable(module);
    const scope = module.kind === "module" ? this.scopes.of(module.path) : undefined;
    if (pattern === "*" || !scope || table.unreadable.length > 0 || scope.shows("*")) meaning.modules.push(module);
    for (const question of table.questions) meaning.questions.add(question);
    if (pattern === "*" || !scope) return;
    // Not the table's names: `starNames` hides names from star imports alone.
    for (const path of table.paths) {
      meaning.questions.add(Question.names(path));
      for (const name of this.scopes.of(path)!.shownNames()) {
        if (name !== "*" && fits(pattern, name)) this.#inModule(module, renamed(segments, name), meaning, from);
      }
    }
  }

  /** `segments[0]` is the definition itself. */
  #atDefinition(definition: Definition, segments: readonly string[], meaning: Meaning): void {
    meaning.hops.add(this.nodeOf(Kind.Unit, definition));
    if (segments.length === 1) {
      meaning.definitions.add(definition);
      meaning.unknown ||= isCall(segments[0]) && !isClass(definition);
      return;
    }
    meaning.holders.add(definition);
    const member = bare(segments[1]) === ANY_ACCESSOR ? "*" : bare(segments[1]);
    meaning.questions.add(Question.name(member));
    if (!isClass(definition)) return this.#unknown(segments.slice(1), meaning);
    const declared = definition.members.get(member);
    if (declared && isClass(declared)) return this.#atDefinition(declared, segments.slice(1), meaning);
    if (this.#inBaseList) return this.#unknown(segments.slice(1), meaning);
    const family = this.familyOf(definition);
    for (const question of family.questions) meaning.questions.add(question);
    const found = family.lineage.flatMap((holder) => holder.members.get(member) ?? []);
    if (found.length === 0 && !member.includes("*")) meaning.missing.push(this.nodes.add(Kind.Missing, NONE, member));
    const isFresh = isCall(segments[0]);
    const isCertain = !family.open && !(isFresh && family.substitutes) && !(family.hooked && found.length === 0);
    if (isCertain || member === "*") meaning.exact.push([definition, member]);
    if (!isCertain && (member !== "*" || (isFresh && family.substitutes))) meaning.members.add(member);
    if (segments.length === 2 && !isCall(segments[1]) && found.length > 0) {
      for (const each of found) meaning.definitions.add(each);
    } else this.#unknown(segments.slice(2), meaning);
  }

  #notFound(segments: readonly string[], meaning: Meaning): void {
    meaning.missing.push(this.nodes.add(Kind.Missing, NONE, bare(segments[0])));
    this.#unknown(segments, meaning);
  }

  #unreadable(path: string, segments: readonly string[], meaning: Meaning): void {
    meaning.hops.add(this.nodes.add(Kind.Whole, this.nodes.file(path)));
    this.#unknown(segments, meaning);
  }

  /**
   * `json.loads` uses no member of ours. But what an outside function returns may be ours, and so may an object that is
   * imported by name (`current_app.send`) or kept in a module (`sys.stdout.write`).
   */
  #outside(imported: Chain, segments: readonly string[], meaning: Meaning): void {
    this.#unknown(segments.slice(imported === "" && !isCall(segments[0]) ? 2 : 1), meaning);
  }

  #unknown(members: readonly string[], meaning: Meaning): void {
    meaning.unknown = true;
    for (const member of members) meaning.members.add(bare(member));
  }
}

function isCall(segment: string): boolean {
  return segment.endsWith("()");
}

function bare(segment: string): string {
  return isCall(segment) ? segment.slice(0, -2) : segment;
}

function renamed(segments: readonly string[], name: string): string[] {
  return [isCall(segments[0]) ? `${name}()` : name, ...segments.slice(1)];
}

function prefixOf(target: Target): string[] {
  return "name" in target && target.name ? target.name.split(".") : [];
}
