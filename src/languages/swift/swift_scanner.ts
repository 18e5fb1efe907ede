import { nestTokens } from "../tokens/nest_tokens.ts";
import { Scanner } from "../tokens/scanner.ts";
import type { Token } from "../tokens/token.ts";

const STRING_START = /(#{0,32})("""|")/y;
const DIRECTIVE = /#(?:if|elseif|else|endif)\b/y;
const EXTENDED_REGEX = /(#{1,32})\//y;
/** Division has a space on both sides or on neither, so a slash that starts an operand starts a regular expression. */
const BARE_REGEX = /(?<=[(\[,:=]\s?|\b(?:try|return|case) )\/(?![\s),])(?:\\.|[^\\\n/])+(?<! )\//y;
const QUOTED_NAME = /`([^`\n]+)`/y;

/** The tokens of Swift. */
export class SwiftScanner extends Scanner {
  protected skipComment(): void {
    const { source } = this;
    if (source[this.at + 1] === "/") return this.skipToLineEnd();
    // Comments nest.
    let depth = 0;
    do {
      const step = source.startsWith("/*", this.at) ? 1 : source.startsWith("*/", this.at) ? -1 : 0;
      depth += step;
      this.at += step === 0 ? 1 : 2;
    } while (depth > 0 && this.at < source.length);
    this.broken ||= depth > 0;
  }

  protected special(char: string): Token | undefined {
    if (char !== '"' && char !== "#" && char !== "/" && char !== "`") return undefined;
    const start = this.at;
    let match;
    if ((match = this.#take(STRING_START))) return this.#string(start, match[1], match[2]);
    if ((match = this.#take(DIRECTIVE))) return this.token("directive", start, this.scan("line"), match[0]);
    // The backticks stay, so that it is not taken for the keyword that it spells.
    if (this.#take(QUOTED_NAME)) return this.token("word", start);
    if ((match = this.#take(EXTENDED_REGEX))) {
      if (!this.skipPast(`/${match[1]}`)) this.broken = true;
    } else if (!this.#take(BARE_REGEX)) return undefined;
    return this.token("number", start);
  }

  #take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.source);
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  #string(start: number, hashes: string, quotes: string): Token {
    const { source } = this;
    const [escape, end] = [`\\${hashes}`, quotes + hashes];
    const code: Token[] = [];
    while (!source.startsWith(end, this.at)) {
      if (this.at >= source.length || (source[this.at] === "\n" && quotes === '"')) {
        this.broken = true;
        return this.token("string", start, code);
      }
      if (!source.startsWith(escape, this.at)) this.at++;
      else if (source[this.at += escape.length] === "(") code.push(...this.#interpolation());
      else this.at++;
    }
    this.at += end.length;
    return this.token("string", start, code);
  }

  #interpolation(): Token[] {
    const tokens: Token[] = [];
    let depth = 0;
    for (let token; (token = this.next("end"));) {
      tokens.push(token);
      depth += token.text === "(" ? 1 : token.text === ")" ? -1 : 0;
      if (depth === 0) break;
    }
    return nestTokens(tokens) ?? tokens;
  }
}

/** A word without its backticks. */
export function nameIn({ text }: Token): string {
  return text[0] === "`" ? text.slice(1, -1).replace(/[.*]/g, "_") : text;
}
