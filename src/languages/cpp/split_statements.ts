import { wordSet } from "../../model/collections.ts";
import { type Token, withoutGenerics } from "../tokens/token.ts";
import { isMacroName, isName } from "./words.ts";

/** One declaration, or one directive between declarations. */
export interface Statement {
  readonly tokens: readonly Token[];
  /** Its braces, where they hold more declarations, a type's members or a function's code. */
  readonly body?: { readonly of: "namespace" | "type" | "function"; readonly token: Token };
}

export const TYPE_KEYWORDS = wordSet("class struct union enum");
const ATTRIBUTES = wordSet("alignas _Alignas __attribute__ __declspec decltype");
const ACCESS = wordSet("public protected private slots signals Q_SLOTS Q_SIGNALS");

/** Splits the inside of a file, a namespace or a class. */
export function splitStatements(tokens: readonly Token[]): Statement[] {
  const statements: Statement[] = [];
  let start = 0;
  let body: Statement["body"];
  let earlier: Braces | undefined;
  for (const [at, token] of tokens.entries()) {
    const next = tokens[at + 1];
    let isLast = token.text === ";" || !next;
    if (token.kind === "directive") isLast ||= at === start;
    else if (token.text === ":") isLast ||= at > start && ACCESS.has(tokens[at - 1].text) && at - start <= 2;
    else if (token.kind === "group" && token.text === "{") {
      if (!body && earlier !== "value") {
        const isMember = earlier === "initialiser" && tokens[at - 1].kind === "word";
        earlier = isMember ? earlier : bodyKind(tokens.slice(start, at));
        if (earlier === "namespace" || earlier === "type" || earlier === "function") body = { of: earlier, token };
      }
      if (body && body.of !== "type") isLast ||= next.text !== "catch";
    } else if (at - start <= 1 && isMacroName(tokens[start]) && (at === start || token.text === "(")) {
      // A macro on a line of its own often brings its own semicolon, unless it is the result type of what follows.
      const isResultType = isName(next) && !isMacroName(next) && tokens[at + 2]?.text === "(";
      isLast ||= !isResultType && next.line > token.endLine &&
        (next.kind === "word" || next.kind === "directive" || next.text === "~");
    }
    if (!isLast) continue;
    if (at > start || token.text !== ";") statements.push({ tokens: tokens.slice(start, at + 1), body });
    [start, body, earlier] = [at + 1, undefined, undefined];
  }
  return statements;
}

/** A body, a variable's value, or a part of a function's header. */
type Braces = NonNullable<Statement["body"]>["of"] | "value" | "initialiser" | "requirement";

/** What braces are, by what precedes them. */
function bodyKind(tokens: readonly Token[]): Braces {
  const head = headOf(tokens);
  const last = head.at(-1);
  if (head.some(({ text }, at) => text === "namespace" && !head.slice(at).some(isParentheses))) return "namespace";
  if ((last?.kind === "string" && head.at(-2)?.text === "extern") || last?.text === "export") return "namespace";
  if (head.some(({ text }, at) => text === "=" && head[at - 1]?.text !== "operator")) return "value";
  if (last?.text === "requires" || (head.at(-2)?.text === "requires" && head.at(-3)?.text === "requires")) {
    return "requirement";
  }

  const keyword = head.findIndex(({ text }) => TYPE_KEYWORDS.has(text));
  const isDeclarator = (token: Token, at: number): boolean =>
    token.text === "*" ||
    (isParentheses(token) && (!isAttribute(head[at - 1]) || (at === head.length - 1 && at > keyword + 2 && !hasColon)));
  const hasColon = head.some(({ text }) => text === ":");
  if (keyword >= 0 && !head.some((token, at) => at > keyword && isDeclarator(token, at))) return "type";
  const parameters = head.findIndex(isParentheses);
  if (parameters < 0) return head.length < 2 ? "function" : "value";
  const initialisesMember = last!.kind === "word" && head.slice(parameters).some(({ text }) => text === ":");
  return initialisesMember ? "initialiser" : "function";
}

/** The start of a declaration, without what only gets in the way of finding its name. */
export function headOf(tokens: readonly Token[]): Token[] {
  const head = withoutGenerics(tokens.filter(({ kind }) => kind !== "directive"));
  return head.filter(({ text, children }) => text !== "template" && !(text === "[" && children[0]?.text === "["));
}

export function isParentheses({ kind, text }: Token): boolean {
  return kind === "group" && text === "(";
}

function isAttribute(token: Token | undefined): boolean {
  return isMacroName(token) || ATTRIBUTES.has(token?.text ?? "");
}
