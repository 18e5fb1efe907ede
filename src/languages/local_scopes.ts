import { append } from "../model/collections.ts";

/** The locals in scope at one point of a walk through nested blocks, each with what it stands for, if anything. */
export class LocalScopes<Meaning = void> {
  readonly #meanings = new Map<string, Meaning[]>();
  readonly #declared: string[] = [];

  has(name: string): boolean {
    return this.#meanings.has(name);
  }

  /** What the innermost local of this name stands for. */
  get(name: string): Meaning | undefined {
    return this.#meanings.get(name)?.at(-1);
  }

  add(name: string, meaning: Meaning): void {
    append(this.#meanings, name, meaning);
    this.#declared.push(name);
  }

  /** Runs `walk` in a new scope. */
  within(walk: () => void): void {
    const depth = this.#declared.length;
    walk();
    while (this.#declared.length > depth) {
      const name = this.#declared.pop()!;
      const meanings = this.#meanings.get(name)!;
      meanings.pop();
      if (meanings.length === 0) this.#meanings.delete(name);
    }
  }
}
