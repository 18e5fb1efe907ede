import type { Token } from "./token.ts";

/** Each declaration counts every condition that leads to it, so many more would take quadratic time. */
const MAX_CONDITIONS = 250;
const OPENERS = new Map([[")", "("], ["]", "["], ["}", "{"]]);

/**
 * Puts what lies between brackets into groups, or gives `undefined` if they do not match. Every branch of an `#if` is
 * kept. Where one opens or closes a bracket for the code after it, the later ones do the same, so theirs are not counted.
 */
export function nestTokens(flat: readonly Token[]): Token[] | undefined {
  const lists: Token[][] = [[]];
  const conditions: { depth: number; isRepeat: boolean; count: number }[] = [];
  for (const token of flat) {
    const condition = conditions.at(-1);
    const { kind, text } = token;
    if (kind === "directive") {
      const count = (condition?.count ?? 0) + 1;
      if (text.startsWith("#if")) {
        conditions.push({ depth: lists.length, isRepeat: condition?.isRepeat ?? false, count });
      } else if (text.startsWith("#el") && condition) {
        condition.isRepeat ||= condition.depth !== lists.length;
        condition.count = count;
      } else if (text === "#endif" && !conditions.pop()) return undefined;
      if (count > MAX_CONDITIONS) return undefined;
    }
    const counts = kind === "symbol" && !condition?.isRepeat;
    if (counts && (text === "(" || text === "[" || text === "{")) {
      const children: Token[] = [];
      lists.at(-1)!.push({ kind: "group", text, line: token.line, endLine: 0, start: token.start, children });
      lists.push(children);
    } else if (counts && OPENERS.has(text)) {
      lists.pop();
      const group = lists.at(-1)?.at(-1);
      if (!group || group.text !== OPENERS.get(text)) return undefined;
      group.endLine = token.line;
    } else lists.at(-1)!.push(token);
  }
  return lists.length === 1 && conditions.length === 0 ? lists[0] : undefined;
}
