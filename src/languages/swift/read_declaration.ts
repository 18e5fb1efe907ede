import { wordSet } from "../../model/collections.ts";
import type { UnitKind } from "../../model/facts.ts";
import { splitAtCommas, textsOf, type Token, withoutGenerics } from "../tokens/token.ts";
import type { Piece } from "./split_declarations.ts";
import { nameIn } from "./swift_scanner.ts";
import { EXPOSING, HOOKS } from "./words.ts";

export const TYPE_KEYWORDS = wordSet("class struct enum protocol actor extension");
const SPECIAL_LABELS = new Map([["init", "constructor"], ["deinit", "destructor"], ["subscript", "subscript"]]);

/** A declaration that holds no others. */
export interface Member {
  readonly name: string;
  readonly kind: UnitKind;
  readonly label?: string;
  /** The token that gives its name. */
  readonly naming?: Token;
  /** What others compile against. */
  readonly header: readonly Token[];
  /** A function's argument labels, as in `days:with:`. */
  readonly labels?: string;
  /** For an operator: the type of its first operand. */
  readonly operand?: string;
  readonly isImplicit?: boolean;
  /** It is reached through the Objective-C runtime or the linker. */
  readonly isExposed?: boolean;
  /** It is a property that each instance holds. */
  readonly isStored?: boolean;
  /** It is stored and has no initial value, so the memberwise initialiser asks for one. */
  readonly isRequired?: boolean;
}

export interface TypeHeader {
  /** Its name. That of an extension may have several parts. */
  readonly path: readonly string[];
  readonly header: readonly Token[];
  readonly conformances: readonly string[];
  readonly body: Token;
}

export function readTypeHeader({ keyword = "", tokens, rest }: Piece): TypeHeader | undefined {
  const body = rest.at(-1);
  if (!TYPE_KEYWORDS.has(keyword) || body?.text !== "{" || rest.length < 2) return undefined;
  const head = withoutGenerics(rest.slice(0, -1));
  const where = head.findIndex(({ text }) => text === "where");
  const clause = where < 0 ? head : head.slice(0, where);
  const colon = clause.findIndex(({ text }) => text === ":");
  const dotted = (part: readonly Token[]): string[] =>
    part.filter(({ kind }, at) => kind === "word" && part[at - 1]?.text !== "@").map(nameIn);
  const listed = colon < 0
    ? []
    : clause.slice(colon + 1).map((token) => token.text === "&" ? { ...token, text: "," } : token);
  const name = colon < 0 ? clause : clause.slice(0, colon);
  // `extension [Int]` and `extension Cart?` extend standard types.
  const isSugar = name.some(({ kind, text }) => kind === "group" || text === "?");
  const path = isSugar ? [name.at(-1)!.text === "?" ? "Optional" : "Collection"] : dotted(name);
  const conformances = splitAtCommas(listed).map((part) => dotted(part).join(".")).filter((chain) => chain !== "");
  return path.length === 0 ? undefined : { path, header: tokens.slice(0, -1), conformances, body };
}

export function readMember(piece: Piece): Member | undefined {
  const { keyword = "", tokens, rest, marks } = piece;
  const [first] = rest;
  const isExposed = !marks.isDisjointFrom(EXPOSING);
  const header = tokens.at(-1)!.text === "{" ? tokens.slice(0, -1) : tokens;
  const label = SPECIAL_LABELS.get(keyword);
  if (label) return { name: keyword, kind: "function", label, header, isImplicit: true };
  if (keyword === "func" && first?.kind === "symbol") return { ...readOperator(rest), header };
  if (first?.kind !== "word") return undefined;

  const name = nameIn(first);
  const named = { name, naming: first, header, isExposed, isImplicit: isExposed || HOOKS.has(name) };
  if (keyword === "func") return { ...named, kind: "function", labels: parametersOf(rest).map(labelOf).join("") };
  if (keyword === "macro") return { ...named, kind: "function", label: keyword };
  // As a `type` it could be alive or not, but an extension of an alias extends the type behind it, under any name.
  if (keyword === "typealias") return { ...named, kind: "function", label: keyword, isImplicit: true };
  if (keyword !== "var" && keyword !== "let") return undefined;

  const outline = withoutGenerics(rest);
  const declaresSeveral = rest.some((token, at) =>
    token.text === "," && rest[at + 1]?.kind === "word" && /^[=:,]$/.test(rest[at + 2]?.text) &&
    (outline.includes(token) || rest[at + 2].text === "=")
  );
  if (declaresSeveral) return undefined;
  const equals = tokens.findIndex(({ text }) => text === "=");
  const block = rest.at(-1)!.text === "{" ? rest.at(-1)! : undefined;
  const isObserved = block?.children.some(({ text }) => text === "willSet" || text === "didSet");
  const isStored = (equals >= 0 || !block || isObserved) &&
    !["static", "class", "lazy"].some((mark) => marks.has(mark));
  // Without an annotation, the kind of the initial value decides its type.
  const value = rest[1]?.text === "=" ? rest.slice(2, 3).map(typeHintOf) : [];
  return {
    ...named,
    kind: "variable",
    label: "property",
    header: equals < 0 ? header : [...tokens.slice(0, equals), ...value],
    isImplicit: named.isImplicit || isStored,
    isStored,
    isRequired: isStored && equals < 0 && !(keyword === "var" && rest.at(-1)!.text === "?"),
  };
}

/** Whether Swift Testing or XCTest runs it. */
export function isTest({ keyword, marks }: Piece, { name, labels }: Member, mayHoldTests: boolean): boolean {
  if (keyword !== "func") return false;
  const isHidden = ["private", "fileprivate", "static", "class"].some((mark) => marks.has(mark));
  return marks.has("@Test") || (mayHoldTests && name.startsWith("test") && labels === "" && !isHidden);
}

function readOperator(rest: readonly Token[]): Omit<Member, "header"> {
  // A `<` that a word follows opens the generic parameters.
  const end = rest.findIndex(({ kind }, at) => kind !== "symbol" || (at > 0 && rest[at + 1]?.kind === "word"));
  // A dot, a star or a lone question mark would mean something else in a chain.
  const symbol = textsOf(rest.slice(0, end)).join("").replaceAll(".", "·").replaceAll("*", "∗");
  const [parameter = []] = parametersOf(rest);
  const type = parameter.slice(parameter.findIndex(({ text }) => text === ":") + 1);
  const operand = type.find(({ kind, text }) => kind === "word" && /^\p{Lu}/u.test(text))?.text;
  const isGeneric = textsOf(rest.slice(end, rest.findIndex(({ text }) => text === "("))).includes(operand ?? "");
  const isExact = operand !== undefined && !isGeneric && type.at(-1)?.text !== "?";
  return {
    name: `operator ${symbol}`,
    kind: "function",
    label: "operator",
    operand: isExact ? operand : "Any",
    isImplicit: true,
  };
}

function parametersOf(rest: readonly Token[]): Token[][] {
  const list = rest.find(({ text }) => text === "(")?.children ?? [];
  return list.length === 0 ? [] : splitAtCommas(withoutGenerics(list));
}

function labelOf([first]: readonly Token[]): string {
  return first ? `${nameIn(first)}:` : "";
}

function typeHintOf(token: Token): Token {
  return {
    ...token,
    text: token.kind === "word" && !/^(true|false)$/.test(token.text) ? token.text : token.kind,
    children: [],
  };
}
