import type { Target } from "../../languages/language.ts";
import { remember } from "../../model/collections.ts";
import type { IntList } from "../int_list.ts";
import { Kind, type NodeTable, NONE } from "../node_table.ts";
import { type Definition, isClass } from "./file_scope.ts";
import { fits, meetingPoint, meetingPointsFor } from "./name_patterns.ts";
import type { Meaning, NameResolver } from "./name_resolver.ts";
import { Question } from "./outline.ts";
import { type Module, moduleOf } from "./scopes.ts";

/** Writes the edges that one file or project adds to the graph, and notes the questions that they rest on. */
export class Fragment {
  readonly questions: Set<number> = new Set();
  /** Other files whose names it resolved. */
  readonly namedFiles: Set<string> = new Set();
  readonly nodes: NodeTable;
  readonly #memberUses = new Map<string, number>();
  readonly #memberNames = new Map<string, number>();
  readonly #exactUses = new Set<number>();

  /** `language` is the `Owner` node of the language whose edges these are. */
  constructor(readonly resolver: NameResolver, readonly edges: IntList, readonly language: number) {
    this.nodes = resolver.nodes;
  }

  edge(from: number, to: number, guard: number = NONE): void {
    if (from === to || to === NONE) return;
    this.edges.push(from);
    this.edges.push(to);
    this.edges.push(guard);
  }

  ask(questions: Iterable<number>): void {
    for (const question of questions) this.questions.add(question);
  }

  global(kind: Kind, label: string): number {
    return this.nodes.add(kind, NONE, label);
  }

  /** One language's members are no other's. */
  inLanguage(kind: typeof Kind.Member | typeof Kind.Touched, name: string): number {
    return this.nodes.add(kind, this.language, name);
  }

  inFile(kind: Kind, path: string, label = ""): number {
    return this.nodes.add(kind, this.nodes.file(path), label);
  }

  /** The node for a use of a member on an unknown receiver. */
  memberUse(name: string): number {
    return remember(this.#memberUses, name, () => {
      const node = this.inLanguage(Kind.Member, meetingPoint(name));
      if (!name.includes("*")) this.edge(node, this.inLanguage(Kind.Touched, name));
      return node;
    });
  }

  /** The node that is reached by every use of this name on an unknown receiver, computed ones too. */
  memberName(name: string): number {
    return remember(this.#memberNames, name, () => {
      const node = this.inLanguage(Kind.Member, name);
      for (const pattern of meetingPointsFor(name)) this.edge(this.inLanguage(Kind.Member, pattern), node);
      return node;
    });
  }

  /** The node for a use of a member on an instance of exactly this class. */
  exactUse(holder: Definition, name: string): number {
    const { resolver } = this;
    const use = resolver.nodeOf(Kind.Reference, holder, ` ${name}`);
    if (this.#exactUses.has(use)) return use;
    this.#exactUses.add(use);
    const family = resolver.familyOf(holder);
    this.ask(family.questions);
    if (!name.includes("*")) this.edge(use, this.inLanguage(Kind.Touched, name));
    for (const base of family.lineage) {
      if (name === "*") this.edge(use, resolver.nodeOf(Kind.AllMembers, base));
      else if (!name.includes("*")) this.edge(use, resolver.nodeOf(Kind.Exact, base, name));
      else {
        this.questions.add(Question.inside(base));
        for (const member of base.members.keys()) {
          if (fits(name, member)) this.edge(use, resolver.nodeOf(Kind.Exact, base, member));
        }
      }
    }
    return use;
  }

  /** The nodes that a use, or a mere mention, of something reaches. */
  nodesOf(meaning: Meaning, isUse: boolean): number[] {
    this.ask(meaning.questions);
    const nodes = new Set(meaning.hops);
    for (const definition of [...meaning.definitions, ...meaning.holders]) {
      this.namedFiles.add(definition.scope.path);
      // A member that a chain ends at is reached through `exact` or `members`.
      if (isUse && (meaning.hops.has(this.resolver.nodeOf(Kind.Unit, definition)))) {
        nodes.add(this.resolver.usedNode(definition));
      }
    }
    for (const holder of isUse ? takenWhole(meaning) : []) nodes.add(this.resolver.nodeOf(Kind.AllMembers, holder));
    for (const module of meaning.modules) nodes.add(this.moduleNode(isUse ? Kind.Whole : Kind.Load, module));
    for (const [holder, name] of meaning.exact) nodes.add(this.exactUse(holder, name));
    for (const name of isUse ? meaning.members : []) nodes.add(this.memberUse(name));
    return [...nodes];
  }

  moduleNode(kind: typeof Kind.Load | typeof Kind.Whole | typeof Kind.Types, module: Module): number {
    if (module.kind === "module") return this.inFile(kind, module.path);
    const groupKind = kind === Kind.Load ? Kind.GroupLoad : kind === Kind.Whole ? Kind.GroupWhole : Kind.GroupTypes;
    return this.global(groupKind, module.key);
  }

  /** The node that carrying out an import reaches for one of its targets. */
  loadNode(target: Target, from: string): number {
    switch (target.kind) {
      case "module":
      case "group":
        return this.moduleNode(Kind.Load, moduleOf(target, from)!);
      case "parent":
        return this.inFile(Kind.Load, target.path);
      case "outside":
        return target.package === undefined ? NONE : this.global(Kind.Package, target.package);
      case "missing":
        return this.global(Kind.Absent, target.path);
      case "anything":
        return this.global(Kind.Under, target.under);
    }
  }
}

/** The objects and tables of which a use may take all that they hold. */
function takenWhole({ definitions, holders, members }: Meaning): Definition[] {
  // An object that is passed on may be spread or indexed, as a module may.
  const objects = [...definitions].filter((end) => end.members.size > 0 && !isClass(end));
  // A lookup takes one value from a table, and any other use of it may take all.
  const tables = [...definitions, ...members.has("__getitem__") ? [] : holders]
    .filter((table) => table.members.size === 0 && !table.holder && table.units[0].kind === "variable");
  return [...objects, ...tables];
}
