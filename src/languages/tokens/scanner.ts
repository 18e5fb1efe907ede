import { wordSet } from "../../model/collections.ts";
import { SourceText } from "../source_text.ts";
import { NO_TOKENS, type Token } from "./token.ts";

/** Pairs of symbols that mean something else with a space between them. `>>` is left out, as it may close generics. */
const PAIRS = wordSet(":: -> ++ -- && || == != <= >= += -= *= /= %= &= |= ^= << ## ..");

/** Splits source into a flat list of tokens. A language adds its comments, strings and directives. */
export abstract class Scanner {
  /** A comment or a string was left open. */
  broken = false;
  protected at = 0;
  readonly #lines: SourceText;

  constructor(readonly source: string) {
    this.#lines = new SourceText(source);
  }

  get endLine(): number {
    return this.#lines.lineAt(this.source.length);
  }

  /** Moves past the comment that starts here with `//` or `/*`. */
  protected abstract skipComment(): void;
  /** Reads the token here, if it is one that the language spells in its own way. */
  protected abstract special(char: string): Token | undefined;

  /** The tokens up to the end of the source, or of the line. */
  scan(until: "end" | "line" = "end"): Token[] {
    const tokens: Token[] = [];
    for (let token; (token = this.next(until));) tokens.push(token);
    return tokens;
  }

  protected next(until: "end" | "line"): Token | undefined {
    const { source } = this;
    while (this.at < source.length) {
      const char = source[this.at];
      if (char === "\n" && until === "line") return undefined;
      if (char <= " ") this.at++;
      else if (char === "\\" && source[this.at + 1] === "\n") this.at += 2;
      else if (char === "/" && (source[this.at + 1] === "/" || source[this.at + 1] === "*")) this.skipComment();
      else return this.special(char) ?? this.#plain(char);
    }
  }

  /** Makes a token of the source from `start` to here. */
  protected token(kind: Token["kind"], start: number, children = NO_TOKENS, text?: string): Token {
    const line = this.#lines.lineAt(start);
    const endLine = kind === "string" || kind === "directive" ? this.#lines.lineAt(this.at - 1) : line;
    return { kind, text: text ?? this.source.slice(start, this.at), line, endLine, start, children };
  }

  /** Moves past the next `text`, or to the end if there is none. */
  protected skipPast(text: string): boolean {
    const found = this.source.indexOf(text, this.at);
    this.at = found < 0 ? this.source.length : found + text.length;
    return found >= 0;
  }

  protected skipToLineEnd(): void {
    if (this.skipPast("\n")) this.at--;
  }

  protected skipWord(): void {
    while (isWordCode(this.source.charCodeAt(this.at))) this.at++;
  }

  #plain(char: string): Token {
    const { source, at: start } = this;
    if (!isWordCode(source.charCodeAt(start))) {
      this.at += PAIRS.has(source.slice(start, start + 2)) ? 2 : 1;
      return this.token("symbol", start);
    }
    this.skipWord();
    if (char < "0" || char > "9") return this.token("word", start);
    // C++ may separate digits with what would otherwise open a character.
    while (source[this.at] === "'" && isWordCode(source.charCodeAt(this.at + 1))) {
      this.at++;
      this.skipWord();
    }
    return this.token("number", start);
  }
}

function isWordCode(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) ||
    code === 95 || code === 36 || code > 127;
}
