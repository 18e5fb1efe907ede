import { wordSet } from "../../model/collections.ts";
import type { Token } from "../tokens/token.ts";

/** A declaration, a directive, or code that is neither. */
export interface Piece {
  readonly tokens: readonly Token[];
  /** The word that says what it declares: `func`, `struct`. */
  readonly keyword?: string;
  /** Its attributes, like `@Test`, and its modifiers. */
  readonly marks: ReadonlySet<string>;
  /** The tokens after the keyword. */
  readonly rest: readonly Token[];
}

const KEYWORDS = wordSet(`import class struct enum protocol extension actor func init deinit subscript var let case
  typealias associatedtype operator precedencegroup macro`);
const MODIFIERS = wordSet(`public open package internal fileprivate private static class final override required
  convenience mutating nonmutating lazy weak unowned dynamic optional indirect prefix postfix infix nonisolated isolated
  distributed consuming borrowing __consuming`);
/** After these, a line that starts like a declaration goes on with an expression or a type. */
const CONTINUES = wordSet(", = : -> . if guard while");

/** Splits the inside of a file or a type. A declaration runs up to the next, so one that spans lines stays whole. */
export function splitDeclarations(tokens: readonly Token[], holdsStatements: boolean): Piece[] {
  const pieces: Piece[] = [];
  let current: { start: number; keywordAt?: number } | undefined;
  const close = (end: number): void => {
    if (!current) return;
    const { start, keywordAt } = current;
    const head = tokens.slice(start, keywordAt ?? start);
    pieces.push({
      tokens: tokens.slice(start, end),
      keyword: keywordAt === undefined ? undefined : tokens[keywordAt].text,
      marks: new Set(head.flatMap(({ kind, text }, at) => kind !== "word" ? [] : markOf(text, head, at))),
      rest: tokens.slice((keywordAt ?? end) + 1, end),
    });
    current = undefined;
  };
  for (let at = 0; at < tokens.length; at++) {
    const [before, token] = [tokens[at - 1], tokens[at]];
    if (token.text === ";") {
      close(at);
      continue;
    }
    const startsLine = !current || (before.endLine < token.line && !CONTINUES.has(before.text));
    const keywordAt = startsLine || before.text === "{" ? keywordFrom(tokens, at) : undefined;
    const isApart = token.kind === "directive" || before?.kind === "directive" ||
      (startsLine && startsStatement(token, before, tokens[at + 1], holdsStatements));
    if (keywordAt === undefined && current && !isApart) continue;
    close(at);
    current = { start: at, keywordAt };
    at = keywordAt ?? at;
  }
  close(tokens.length);
  return pieces;
}

/** `private(set)` hides only the setter. */
function markOf(text: string, head: readonly Token[], at: number): string {
  if (head[at - 1]?.text === "@" || head[at - 1]?.text === ".") return `@${text}`;
  return head[at + 1]?.children[0]?.text === "set" ? `${text}(set)` : text;
}

/** Whether a line that is no declaration stands alone: a macro that makes declarations, or a script's statement. */
function startsStatement(token: Token, before: Token | undefined, next: Token | undefined, isScript: boolean): boolean {
  if (token.text === "#") return next?.kind === "word";
  const isComplete = before?.kind !== "symbol" || before.text === "!" || before.text === "?";
  return isScript && isComplete && token.kind === "word" && !/^(where|async|throws|rethrows|as|is)$/.test(token.text) &&
    !/^(where|try|await|func|var|let|some|any)$/.test(before?.text ?? "");
}

/** Where the keyword is, if attributes and modifiers lead from here to one. */
function keywordFrom(tokens: readonly Token[], at: number): number | undefined {
  for (; at < tokens.length; at++) {
    const { text } = tokens[at];
    const next = tokens[at + 1];
    if (text === "@") {
      for (at++; tokens[at + 1]?.text === ".";) at += 2;
      if (tokens[at + 1]?.text === "<") {
        while (at < tokens.length && !/^[(@]$|^(var|func|let)$/.test(tokens[at + 1]?.text)) {
          at++;
        }
      }
    } else if (KEYWORDS.has(text) && !(text === "class" && (KEYWORDS.has(next?.text) || MODIFIERS.has(next?.text)))) {
      // These two are ordinary names unless a name follows.
      return (text === "actor" || text === "macro") && next?.kind !== "word" ? undefined : at;
    } else if (!MODIFIERS.has(text)) return undefined;
    if (tokens[at + 1]?.text === "(") at++;
  }
}
