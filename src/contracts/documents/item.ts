import { isMapping } from "../../model/mapping.ts";
import type { Location } from "../contract_change.ts";

export type KeyPath = readonly (string | number)[];

/** One parsed file of a contract. */
export interface ContractFile {
  readonly path: string;
  readonly value: unknown;
  lineOf(keys: KeyPath): number;
}

/** Something in a contract that keeps it from being read. */
export class ContractFault extends Error {
  constructor(readonly location: Location, readonly reason: string) {
    super(`${location.file}:${location.line}: ${reason}`);
  }
}

/** A value in a file, which knows its place. Items are made on demand, so compare their values, not themselves. */
export class Item {
  private constructor(
    readonly value: unknown,
    readonly file: ContractFile,
    readonly parent?: Item,
    readonly key: string | number = "",
  ) {}

  static rootOf(file: ContractFile): Item {
    return new Item(file.value, file);
  }

  /** What a mapping or a list holds under `key`. */
  get(key: string | number): Item | undefined {
    const { value } = this;
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return undefined;
    return new Item((value as Record<string, unknown>)[key], this.file, this, key);
  }

  /** A scalar as text, since YAML reads an unquoted version or name as a number. */
  text(key: string): string | undefined {
    const value = this.get(key)?.value;
    return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
  }

  flag(key: string): boolean | undefined {
    const item = this.get(key);
    if (item === undefined || typeof item.value === "boolean") return item?.value as boolean | undefined;
    throw item.fault(`"${key}" must be true or false`);
  }

  /** The values of a mapping. A key with nothing after it is an empty one. */
  members(): Item[] {
    if (this.value === null) return [];
    if (!isMapping(this.value)) throw this.fault(`${this.#label} must be a mapping`);
    return Object.keys(this.value).map((key) => this.get(key)!);
  }

  /** The values of a list. */
  elements(): Item[] {
    if (this.value === null) return [];
    if (!Array.isArray(this.value)) throw this.fault(`${this.#label} must be a list`);
    return this.value.map((value, index) => new Item(value, this.file, this, index));
  }

  /** This mapping as if it had only these keys. */
  only(...keys: string[]): Item {
    const entries = this.members().filter(({ name }) => keys.includes(name)).map(({ name, value }) => [name, value]);
    return new Item(Object.fromEntries(entries), this.file, this.parent, this.key);
  }

  get name(): string {
    return String(this.key);
  }

  get keys(): KeyPath {
    return this.parent ? [...this.parent.keys, this.key] : [];
  }

  get location(): Location {
    return { file: this.file.path, line: this.file.lineOf(this.keys) };
  }

  fault(reason: string): ContractFault {
    return new ContractFault(this.location, reason);
  }

  get #label(): string {
    if (!this.parent) return "the file";
    return typeof this.key === "number" ? `entry ${this.key + 1} of "${this.parent.key}"` : `"${this.key}"`;
  }
}

/** A mapping's values by key, less its `x-` extensions. */
export function namedMembers(item: Item | undefined): Map<string, Item> {
  const members = item?.members().filter((member) => !member.name.startsWith("x-")) ?? [];
  return new Map(members.map((member) => [member.name, member]));
}
