import { append } from "../../model/collections.ts";
import type { Chain, Facts, Unit } from "../../model/facts.ts";

/** The units of a file that share one qualified name. */
export interface Definition {
  readonly scope: FileScope;
  /** Qualified by its holders. */
  readonly name: string;
  readonly units: Unit[];
  /** By their own names. */
  readonly members: Map<string, Definition>;
  /** The definition that it is a member of. */
  readonly holder: Definition | undefined;
}

export interface Binding {
  /** An index into the file's imports. */
  readonly from: number;
  readonly imported: Chain;
}

/** One file's facts, indexed by name. */
export class FileScope {
  /** By qualified name, without the module's unit. */
  readonly definitions: Map<string, Definition> = new Map();
  /** The definitions that a bare name can mean. */
  readonly topLevel: Map<string, Definition> = new Map();
  readonly bindings: Map<string, Binding[]> = new Map();
  /** Absent when the file shows its top-level names as they are. */
  readonly exports: Map<string, Chain[]> | undefined;
  /** The indexes of the star imports that supply names to this file, and to its importers. */
  readonly openStars: number[] = [];
  readonly exportStars: number[] = [];

  constructor(readonly path: string, readonly facts: Facts) {
    const names = qualifiedNames(facts);
    facts.units.forEach((unit, index) => index > 0 && this.#define(unit, names[index], names[unit.parent ?? 0]));
    facts.imports.forEach(({ bindings, star }, from) => {
      for (const [local, imported] of bindings ?? []) append(this.bindings, local, { from, imported });
      if (star === "open" || star === "both") this.openStars.push(from);
      if (star === "export" || star === "both") this.exportStars.push(from);
    });
    this.exports = facts.exports && new Map();
    for (const [name, chain] of facts.exports ?? []) append(this.exports!, name, chain);
  }

  /** Whether other files can take `name` from this file itself, star imports aside. */
  shows(name: string): boolean {
    if (this.exports) return this.exports.has(name);
    return (this.topLevel.get(name)?.units.some((unit) => !unit.private && !unit.hidden) ?? false) ||
      (this.bindings.get(name)?.some(({ from }) => !this.facts.imports[from].private) ?? false);
  }

  shownNames(): string[] {
    const names = this.exports?.keys() ?? new Set([...this.topLevel.keys(), ...this.bindings.keys()]);
    return [...names].filter((name) => this.shows(name));
  }

  #define(unit: Unit, name: string, holderName: string): void {
    const holder = unit.parent ? this.definitions.get(holderName) : undefined;
    let definition = this.definitions.get(name);
    if (!definition) {
      this.definitions.set(name, definition = { scope: this, name, units: [], members: new Map(), holder });
    }
    definition.units.push(unit);
    if (holder) holder.members.set(unit.name, definition);
    else if (unit.owner === undefined) this.topLevel.set(name, definition);
  }
}

/** The name of each unit with those of its holders, such as `Cart.total`. The module's is "". */
export function qualifiedNames(facts: Facts): string[] {
  const names = [""];
  for (const { name, parent, owner } of facts.units.slice(1)) {
    const holder = parent ? names[parent] : owner;
    names.push(holder ? `${holder}.${name}` : name);
  }
  return names;
}

/** Whether it holds members or values, so that being named and being alive are two things. */
export function canLive(definition: Definition): boolean {
  return definition.members.size > 0 ||
    definition.units.some(({ kind }) =>
      kind === "class" || kind === "type" || (kind === "variable" && !definition.holder)
    );
}

export function isClass(definition: Definition): boolean {
  return definition.units.every(({ kind }) => kind === "class" || kind === "type");
}
