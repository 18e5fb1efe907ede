import { type Definition, type FileScope, isClass } from "../../graph/link/file_scope.ts";
import type { NameResolver } from "../../graph/link/name_resolver.ts";
import { Question } from "../../graph/link/outline.ts";
import { dialectOf } from "../../languages/registry.ts";
import { remember } from "../../model/collections.ts";
import { folderOf, isUnder } from "../../model/paths.ts";
import { isTest, testUnits } from "../test_units.ts";
import { DirectReferences, lineageOf } from "./direct_references.ts";
import { type EdgeType, type FileEdges, type LooseEnd, noEdges, type Reference, type Survey } from "./survey.ts";

/** What surveying one file needs to know of all the others. */
export interface Surroundings {
  readonly resolver: NameResolver;
  isTestSide(path: string): boolean;
  /** The members of this name in the code under test. */
  membersNamed(name: string): readonly Definition[];
  /** The fixtures and routes that answer a signal. */
  listenersOf(signal: string): readonly Definition[];
}

/** Finds a test file's edges. A test's helpers and fixtures count as part of it; the code under test is not entered. */
export function surveyTestFile(scope: FileScope, surroundings: Surroundings): Survey {
  return new Surveyor(scope, surroundings).survey();
}

class Surveyor {
  readonly #edges = new Map<string, FileEdges>();
  readonly #loose = new Map<string, LooseEnd>();
  readonly #questions = new Set<number>();
  readonly #helpers = new Set<string>();
  readonly #references = new Map<Definition, DirectReferences>();
  readonly #lineages = new Map<Definition, readonly Definition[]>();
  /** Each class in use, with its first test. */
  readonly #classes = new Map<Definition, number>();

  constructor(readonly scope: FileScope, readonly surroundings: Surroundings) {}

  survey(): Survey {
    const { scope } = this;
    const tests = testUnits(scope.path, scope.facts);
    tests.forEach(({ name, holder }, at) => {
      // A class's set-up and fields belong to each of its tests.
      this.#addTest(at, [name, holder ?? name].map((each) => this.#referencesOf(scope.definitions.get(each)!)));
    });
    if (this.surroundings.isTestSide(scope.path)) this.#addRestOfFile(tests.length === 0);

    // Constructors, operators and bases serve whoever uses a class. One edge a file says so; one a test would be millions.
    for (const [used, test] of this.#classes) {
      for (const base of this.#lineageOf(used)) {
        this.#questions.add(Question.inside(base));
        const implicit = [...base.members.values()].filter(({ units }) => units.some((unit) => unit.implicit));
        for (const each of [base, ...implicit]) if (!this.#hasEdge(each)) this.#addEdge(test, each, "call");
      }
    }
    return {
      tests: tests.length === 0 ? [undefined] : tests.map(({ id }) => id),
      edges: this.#edges,
      looseEnds: [...this.#loose.values()],
      questions: this.#questions,
      helpers: this.#helpers,
    };
  }

  /** Its imports and load-time code, and all of it if it has no test of its own to show. */
  #addRestOfFile(isOneTest: boolean): void {
    const { scope } = this;
    const rest = this.#newReferences();
    for (const unit of isOneTest ? scope.facts.units : scope.facts.units.slice(0, 1)) rest.addUnit(unit, scope);
    for (const name of scope.bindings.keys()) rest.addChain(name, scope, "import");
    this.#addTest(isOneTest ? 0 : undefined, [rest]);
  }

  #addTest(test: number | undefined, start: readonly DirectReferences[]): void {
    const { surroundings } = this;
    const reached = new Set(start);
    const targets = new Map<Definition, EdgeType>();
    const members = new Set<string>();
    const meet = (definition: Definition, type: EdgeType) => {
      if (surroundings.isTestSide(definition.scope.path) || definition.units.some(isTest)) {
        // A test that looks through its own module would take on the edges of every other.
        if (!takesWholeModule(type)) reached.add(this.#referencesOf(definition));
      } else if (type === "call" || !targets.has(definition)) targets.set(definition, type);
    };
    for (const references of reached) {
      references.definitions.forEach((type, definition) => meet(definition, type));
      for (const name of references.members) members.add(name);
      for (const signal of references.signals) for (const each of this.#listenersOf(signal)) meet(each, "call");
      for (const reference of references.loose) this.#addLoose(test, reference);
    }

    const holders = [...targets.keys()].filter((each) => isClass(each) || each.members.size > 0);
    const files = new Set([...targets.keys()].map(({ scope }) => scope.path));
    for (const name of members) {
      const found = this.#membersMeant(name, holders, files);
      for (const member of found) targets.set(member, "call");
      if (found.length === 0) this.#addLoose(test, { name, type: "call" });
    }
    for (const [definition, type] of targets) {
      // What only the file as a whole refers to gets one edge, which is the first test's.
      if (test !== undefined || !this.#hasEdge(definition)) this.#addEdge(test ?? 0, definition, type);
      if ((type === "call" || type === "tainted_import") && isClass(definition) && !this.#classes.has(definition)) {
        this.#classes.set(definition, test ?? 0);
      }
    }
  }

  /** A class that the test names beats a file that it uses, which beats the only member of that name anywhere. */
  #membersMeant(name: string, holders: readonly Definition[], files: ReadonlySet<string>): readonly Definition[] {
    this.#questions.add(Question.name(name));
    const namesakes = this.surroundings.membersNamed(name);
    if (namesakes.length === 0) return [];
    const known = holders.flatMap((holder) =>
      this.#lineageOf(holder).find((base) => base.members.has(name))?.members.get(name) ?? []
    );
    if (known.length > 0) return known;
    const near = namesakes.filter(({ scope }) => files.has(scope.path));
    if (near.length > 0 || namesakes.length > 1) return near;
    return dialectOf(namesakes[0].scope.path)!.language === dialectOf(this.scope.path)!.language ? namesakes : [];
  }

  /** A fixture in another folder is another test's, whatever its name. */
  #listenersOf(signal: string): Definition[] {
    const { path } = this.scope;
    return this.surroundings.listenersOf(signal).filter(({ scope }) =>
      scope.path === path || !this.surroundings.isTestSide(scope.path) ||
      (isUnder(path, folderOf(scope.path)) && !scope.facts.units.some(isTest))
    );
  }

  #referencesOf(definition: Definition): DirectReferences {
    return remember(this.#references, definition, () => {
      this.#helpers.add(definition.scope.path);
      const references = this.#newReferences();
      for (const unit of definition.units) references.addUnit(unit, definition.scope, definition.holder ?? definition);
      // Whoever builds a helper class runs its constructor, and whoever extends one its set-up.
      for (const member of definition.members.values()) {
        if (!member.units.some(isTest)) references.definitions.set(member, "call");
      }
      return references;
    });
  }

  #newReferences(): DirectReferences {
    return new DirectReferences(this.surroundings.resolver, this.#questions);
  }

  #lineageOf(holder: Definition): readonly Definition[] {
    return remember(this.#lineages, holder, () => lineageOf(holder, this.surroundings.resolver, this.#questions));
  }

  #hasEdge({ scope, name }: Definition): boolean {
    return this.#edges.get(scope.path)?.units.has(name) ?? false;
  }

  #addEdge(test: number, { scope, name }: Definition, type: EdgeType): void {
    if (takesWholeModule(type)) this.#questions.add(Question.names(scope.path));
    const edges = remember(this.#edges, scope.path, noEdges);
    edges.units.add(name);
    edges.tests.add(test);
    edges.counts[type]++;
  }

  #addLoose(test: number | undefined, reference: Reference): void {
    const key = reference.from ? `${reference.name} ${JSON.stringify(reference.from)}` : reference.name;
    const { tests } = remember(this.#loose, key, (): LooseEnd => ({ ...reference, tests: [] }));
    if (test !== undefined && tests.at(-1) !== test) tests.push(test);
  }
}

function takesWholeModule(type: EdgeType): boolean {
  return type === "dynamic_import" || type === "eval_import";
}
