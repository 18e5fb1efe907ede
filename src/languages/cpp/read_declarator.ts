import { splitAtCommas, textsOf, type Token, walkTokens } from "../tokens/token.ts";
import { isParentheses } from "./split_statements.ts";
import { BUILT_IN_TYPES, isMacroName, isName, KEYWORDS } from "./words.ts";

/** What a declaration names. */
export interface Declarator {
  /** `~Cart` and `operator==` are names too. */
  readonly name: string;
  /** The token that gives the name, which is no reference. */
  readonly token: Token;
  /** The class or namespace written before the name. */
  readonly qualifier?: string;
  /** What precedes the name and its qualifiers. */
  readonly type: readonly Token[];
  /** What follows the name in parentheses: parameters, or a constructor's arguments. */
  readonly parentheses?: Token;
  /** Words that may be the name instead, as either may in `void __printf(1, 2) warn(char *text, ...)`. */
  readonly otherNames?: readonly string[];
}

const NOT_FUNCTIONS = new Set(["requires", "throw", "explicit", "try"]);

/** The function that a head declares. A word in capitals is taken for a macro if there is any other candidate. */
export function functionDeclarator(head: readonly Token[]): Declarator | undefined {
  const operator = head.findIndex(({ text }) => text === "operator");
  const open = operator < 0 ? -1 : head.findIndex((token, at) => at > operator + 1 && isParentheses(token));
  if (open >= 0) {
    const parts = head.slice(operator + 1, open).map(({ kind, text }) => kind === "word" ? ` ${text}` : text);
    // A dot, a star or a call would mean something else in a chain.
    const symbol = parts.join("").replace(/^\($/, " call").replace(/^\[$/, "[]").replaceAll("*", "∗");
    return declaratorAt(head, operator, `operator${symbol}`, head[open]);
  }
  const candidates: Declarator[] = [];
  for (const [at, token] of head.entries()) {
    if (token.text === "=" || token.text === ":" || token.text === "->") break;
    const word = head[at - 1];
    if (!isParentheses(token) || !isName(word) || NOT_FUNCTIONS.has(word.text) || pointerName(head, at)) continue;
    // In `Number (round)(Number n)`, the first parentheses hold the name.
    if (head[at + 1]?.text !== "(") candidates.push(declaratorAt(head, at - 1, word.text, token));
  }
  const found = candidates.find(({ token, qualifier }) => qualifier || !isMacroName(token)) ?? candidates[0];
  const others = candidates.filter(({ token, type }) =>
    !isMacroName(token) || (type.length > 0 && token.start < found.token.start)
  );
  return found && { ...found, otherNames: others.filter((other) => other !== found).map(({ name }) => name) };
}

/** The variables, fields or aliases that a head declares. */
export function valueDeclarators(head: readonly Token[]): Declarator[] {
  return splitAtCommas(head).flatMap((part) => {
    const end = part.findIndex(({ kind, text }) => kind === "group" || text === "=" || text === ":" || text === ";");
    const pointer = end < 0 ? undefined : pointerName(part, end);
    if (pointer) return { name: pointer.text, token: pointer, type: [...part.slice(0, end), ...part[end].children] };
    const last = (end < 0 ? part.length : end) - 1;
    if (!isName(part[last])) return [];
    // In `int total UNUSED` and `API Size MAX`, either word may be the name.
    const mayBeMacro = isMacroName(part[last]) || part[last].text[0] === "_";
    const isUnsure = last >= 2 && isName(part[last - 1]) && part[last - 2].text !== "::" &&
      part.slice(0, last - 1).some((token) => (mayBeMacro && isName(token)) || BUILT_IN_TYPES.has(token.text));
    return (isUnsure ? [last, last - 1] : [last]).map((at) => declaratorAt(part, at, part[at].text));
  });
}

/** The name in `(*name)(int)` or `(*name)[3]`. */
function pointerName(head: readonly Token[], at: number): Token | undefined {
  const { children } = head[at];
  const isPointer = isParentheses(head[at]) && head[at + 1]?.kind === "group" && head[at + 1].text !== "{" &&
    children.some(({ text }) => text === "*" || text === "&");
  return isPointer ? children.findLast(isName) : undefined;
}

function declaratorAt(head: readonly Token[], at: number, name: string, parentheses?: Token): Declarator {
  const token = head[at];
  if (head[at - 1]?.text === "~") [name, at] = [`~${name}`, at - 1];
  const qualifier = head[at - 1]?.text === "::" && head[at - 2]?.kind === "word" ? head[at - 2].text : undefined;
  while (head[at - 1]?.text === "::" && head[at - 2]?.kind === "word") at -= 2;
  return { name, token, qualifier, type: head.slice(0, at), parentheses };
}

/** Whether parentheses surely hold parameters. `Logger log(name);` builds a variable if `name` is no type. */
export function holdsParameters({ children }: Token): boolean {
  const [first] = splitAtCommas(children);
  if (first.length === 0 || BUILT_IN_TYPES.has(first[0].text) || /^(const|struct|enum|\.\.)$/.test(first[0].text)) {
    return true;
  }
  const end = first.findIndex(({ text }) => text === "=");
  const declared = end < 0 ? first : first.slice(0, end);
  if (declared.length < 2 || declared[0].kind !== "word" || declared[0].text === "new") return false;
  const [before, last] = declared.slice(-2);
  return /^[*&]/.test(last.text) || (last.kind === "word" && (before.kind === "word" || /^[*&>]/.test(before.text)));
}

/** The names of the types in a list of parameters or template arguments, but for those of the standard library. */
export function typeNamesIn(tokens: readonly Token[]): string[] {
  const names: string[] = [];
  walkTokens(tokens, (token, siblings, at) => {
    const [before, after] = [siblings[at - 1], siblings[at + 1]];
    if (!isName(token) || after?.text === "::" || (before?.text === "::" && siblings[at - 2]?.text === "std")) return;
    const followsType = before && (isName(before) || BUILT_IN_TYPES.has(before.text) || /^[*&>]/.test(before.text));
    if (!followsType) names.push(token.text);
  });
  return names;
}

/** Whether defining a variable of this type may run a constructor of the program's. */
export function hasConstructor(type: readonly Token[]): boolean {
  const texts = textsOf(type);
  if (texts.includes("*") || texts.includes("&")) return false;
  return type.some(({ kind, text }, at) => kind === "word" && !KEYWORDS.has(text) && texts[at - 2] !== "std");
}
