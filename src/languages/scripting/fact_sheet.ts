// PHP, Ruby and Dart run from source, a test file at a time. This folder holds what their readers and projects share.
import { remember } from "../../model/collections.ts";
import type { Chain, Facts, Hash, Import, Unit } from "../../model/facts.ts";
import { Hasher } from "../../model/hash.ts";
import { label } from "../labels.ts";
import { looksLikePath, ReferenceSet } from "../reference_set.ts";
import type { SyntaxTree } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { HERE } from "./text_patterns.ts";

/** One file's facts, as they are written. */
export class FactSheet {
  /** Those of the unit that is being read, which at first is the module. */
  references: ReferenceSet = new ReferenceSet();
  readonly moduleReferences: ReferenceSet = this.references;
  readonly units: Unit[];
  readonly imports: Import[] = [];
  readonly #labels = new Set<string>();
  readonly #indexes = new Map<string, number>();
  /** Syntax that is a unit of its own, and so no part of the hash of the code around it. */
  readonly #lifted = new Set<SyntaxNode>();

  constructor(readonly tree: SyntaxTree) {
    this.units = [{ name: "", kind: "module", line: 1, endLine: tree.root.endLine, hash: 0 }];
  }

  /** Adds a unit that spans `code`, with the references that `read` records, given the unit's index. */
  add(
    traits: Omit<Unit, "line" | "endLine" | "hash">,
    code: readonly SyntaxNode[],
    read: (index: number, unit: Unit, hasher: Hasher) => void,
  ): Unit {
    const unit: Unit = { ...traits, line: code[0].line, endLine: code.at(-1)!.endLine, hash: 0 };
    const outer = this.references;
    const hasher = new Hasher();
    this.references = new ReferenceSet();
    read(this.units.push(unit) - 1, unit, hasher);
    unit.hash = this.hashOf(code, hasher);
    Object.assign(unit, this.references.toReferences());
    this.references = outer;
    this.lift(code);
    return unit;
  }

  lift(code: readonly SyntaxNode[]): void {
    for (const node of code) this.#lifted.add(node);
  }

  isLifted = (node: SyntaxNode): boolean => this.#lifted.has(node);

  /** The hash of code, without the units inside it. */
  hashOf(code: readonly SyntaxNode[], hasher: Hasher = new Hasher()): Hash {
    for (const node of code) node.hashInto(hasher, this.isLifted);
    return hasher.digest();
  }

  declare(kind: string, value = ""): void {
    this.#labels.add(label(kind, value));
  }

  /** A root for chains, which stands for whatever the specifier resolves to. */
  bind(root: string, specifier: string, line: number): Chain {
    this.#import(`=${root}`, { specifier, line, bindings: [[root, ""]], private: true });
    return root;
  }

  /** Records that code loads what the specifier resolves to. */
  load(specifier: string, line: number, references: ReferenceSet = this.references): void {
    references.loads.add(this.#import(`+${specifier}`, { specifier, line }));
  }

  /** Records that code may use anything that the specifier resolves to. */
  useWhole(specifier: string, line: number): void {
    this.references.loads.add(this.#import(`*${specifier}`, { specifier, line, whole: true }));
  }

  /** Records text that may name a file. Where it is `certain` to, a bare word counts too. */
  path(text: string, certain = false): void {
    if (!/\p{L}/u.test(text)) return;
    if (text.startsWith(HERE)) this.references.nearbyPaths.add(`.${text.slice(1)}`);
    else if (looksLikePath(text) || (certain && /^[\p{L}\p{N}_*-]+$/u.test(text))) {
      this.references.paths.add(text.replace(/^\*\//, ""));
    }
  }

  forgetPath(text: string): void {
    this.references.nearbyPaths.delete(`.${text.slice(1)}`);
    this.references.paths.delete(text.replace(/^\*\//, ""));
  }

  /** `hash` is the module's. */
  finish(hash: Hash): Facts {
    Object.assign(this.units[0], { hash }, this.moduleReferences.toReferences());
    const facts: Facts = { units: this.units, imports: this.imports };
    if (this.#labels.size > 0) facts.declares = [...this.#labels];
    if (this.tree.broken) facts.broken = true;
    return facts;
  }

  #import(key: string, entry: Import): number {
    return remember(this.#indexes, key, () => this.imports.push(entry) - 1);
  }
}
