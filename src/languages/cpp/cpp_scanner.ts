import { Scanner } from "../tokens/scanner.ts";
import type { Token } from "../tokens/token.ts";

const RAW_STRING = /(?:u8|[uUL])?R"([^\s()\\]{0,16})\(/y;
const HEADER_NAME = /[ \t]*(?:<[^>\n]*>|"[^"\n]*")/y;

export const INCLUDES = new Set(["#include", "#include_next", "#import", "#embed"]);

/** The tokens of C or C++ before preprocessing. */
export class CppScanner extends Scanner {
  #inDirective = false;

  protected skipComment(): void {
    this.at += 2;
    if (this.source[this.at - 1] === "*") {
      if (!this.skipPast("*/")) this.broken = true;
      return;
    }
    this.skipToLineEnd();
    while (this.source[this.at - 1] === "\\" && this.at < this.source.length) {
      this.at++;
      this.skipToLineEnd();
    }
  }

  protected special(char: string): Token | undefined {
    if (char === '"' || char === "'") return this.#quoted(char);
    if (char === "#" && !this.#inDirective) return this.#directive();
    if (char !== "R" && char !== "u" && char !== "U" && char !== "L") return undefined;
    const start = RAW_STRING.lastIndex = this.at;
    const raw = RAW_STRING.exec(this.source);
    if (!raw) return undefined;
    if (!this.skipPast(`)${raw[1]}"`)) this.broken = true;
    return this.token("string", start);
  }

  /** A quote may stay open in `#error` or under `#if 0`, so the end of the line closes it. */
  #quoted(quote: string): Token {
    const { source } = this;
    const start = this.at++;
    while (this.at < source.length && source[this.at] !== "\n") {
      const char = source[this.at++];
      if (char === quote) break;
      if (char === "\\") this.at++;
    }
    return this.token(quote === '"' ? "string" : "number", start);
  }

  #directive(): Token {
    const start = this.at++;
    this.#inDirective = true;
    const text = `#${this.next("line")?.text ?? ""}`;
    const children: Token[] = [];
    const nameStart = HEADER_NAME.lastIndex = this.at;
    if (INCLUDES.has(text) && HEADER_NAME.test(this.source)) {
      this.at = HEADER_NAME.lastIndex;
      children.push(this.token("string", nameStart, [], this.source.slice(nameStart, this.at).trim()));
    }
    const rest = this.scan("line");
    this.#inDirective = false;
    return this.token("directive", start, children.concat(rest), text);
  }
}
