import type { Token } from "./token.ts";

/** The `#if`, `#elif` and `#else` lines that decide whether the code at some point is compiled. None is evaluated. */
export class Conditions {
  current: readonly Token[] = [];
  readonly #outer: (readonly Token[])[] = [];

  /** Moves past a token, and says whether it is such a line or an `#endif`. */
  pass(token: Token): boolean {
    if (token.kind !== "directive") return false;
    if (token.text === "#endif") this.current = this.#outer.pop() ?? [];
    else if (token.text.startsWith("#if") || token.text.startsWith("#el")) {
      if (token.text.startsWith("#if")) this.#outer.push(this.current);
      this.current = [...this.current, token];
    } else return false;
    return true;
  }
}
