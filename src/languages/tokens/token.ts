// C, C++ and Swift are read as tokens in nested brackets. Before its macros are expanded, C is in no grammar, and the
// grammar for Swift rejects much of today's code. Brackets and keywords suffice to find declarations and their names.
import type { Hasher } from "../../model/hash.ts";

export interface Token {
  /** A `group` is a pair of brackets, and a `directive` is a line that starts with `#`. */
  readonly kind: "word" | "number" | "string" | "symbol" | "group" | "directive" | "inert";
  /** A group's is its opening bracket, a directive's is like `#if`, and a string's has its quotes. */
  readonly text: string;
  readonly line: number;
  endLine: number;
  /** Its offset in the source. */
  readonly start: number;
  /** What lies between a group's brackets, on a directive's line, or in a string's interpolations. */
  children: readonly Token[];
}

export const NO_TOKENS: readonly Token[] = [];

/** The token as part of a hash alone: it refers to nothing. */
export function inert(token: Token): Token {
  return { ...token, kind: "inert" };
}

export function hashTokens(hasher: Hasher, tokens: readonly Token[]): Hasher {
  for (const { kind, text, children } of tokens) {
    hasher.text(text);
    if (kind === "group" || kind === "directive") hashTokens(hasher, children).int(0);
  }
  return hasher;
}

/** Visits each token at any depth, with its list and its place in it. */
export function walkTokens(
  tokens: readonly Token[],
  visit: (token: Token, siblings: readonly Token[], at: number) => void,
): void {
  for (let at = 0; at < tokens.length; at++) {
    visit(tokens[at], tokens, at);
    if (tokens[at].children.length > 0) walkTokens(tokens[at].children, visit);
  }
}

/** The runs of tokens between commas. */
export function splitAtCommas(tokens: readonly Token[]): Token[][] {
  const parts: Token[][] = [[]];
  for (const token of tokens) {
    if (token.text === ",") parts.push([]);
    else parts.at(-1)!.push(token);
  }
  return parts;
}

/** The tokens without those in angle brackets, which stand for generic parameters or arguments in a declaration. */
export function withoutGenerics(tokens: readonly Token[]): Token[] {
  const kept: Token[] = [];
  let depth = 0;
  for (const [at, token] of tokens.entries()) {
    if (token.text === "<" && tokens[at - 1]?.kind === "word" && tokens[at - 1].text !== "operator") depth++;
    else if (token.text === ">" && depth > 0) depth--;
    else if (depth === 0) kept.push(token);
  }
  return kept;
}

/** What stands between a string's outer quotes, as written. */
export function contentOf({ text }: Token): string {
  return text.slice(text.indexOf('"') + 1, text.lastIndexOf('"'));
}

export function textsOf(tokens: readonly Token[]): string[] {
  return tokens.map(({ text }) => text);
}
