import { Conditions } from "../tokens/conditions.ts";
import { inert, splitAtCommas, textsOf, type Token, walkTokens } from "../tokens/token.ts";
import { INCLUDES } from "./cpp_scanner.ts";
import type { Declaration, Placed, Surroundings } from "./declaration.ts";
import { readDeclaration } from "./read_declaration.ts";
import { typeNamesIn, valueDeclarators } from "./read_declarator.ts";
import { headOf, splitStatements, type Statement, TYPE_KEYWORDS } from "./split_statements.ts";
import { isMacroName, isName } from "./words.ts";

type Scope = Omit<Surroundings, "conditions">;

export interface Include {
  readonly directive: Token;
  readonly conditions: readonly Token[];
  /** It stands inside a declaration, so the file holds a piece of one. */
  readonly isFragment: boolean;
}

/** A file's declarations. Every token ends up in one of these lists, so no edit goes unseen. */
export class Outline {
  readonly declarations: Placed[] = [];
  readonly includes: Include[] = [];
  /** What may change the meaning of the code after it: `using namespace`, `#pragma pack`. */
  readonly context: Token[] = [];
  /** What can only stop the file from compiling: `class Cart;`. */
  readonly inert: Token[] = [];
  /** What was not understood, and so counts as run at start-up. */
  readonly unread: Token[] = [];
  readonly #conditions = new Conditions();

  constructor(tokens: readonly Token[], readonly dialect: string) {
    this.#readNamespace(tokens, { namespaces: [], classes: [] });
  }

  #readNamespace(tokens: readonly Token[], scope: Scope): void {
    for (const statement of splitStatements(tokens)) {
      const { tokens, body } = statement;
      const place = { ...scope, conditions: this.#conditions.current };
      if (tokens[0].kind === "directive") this.#readDirective(tokens[0], false);
      else if (body?.of === "namespace") {
        const head = tokens.slice(0, -1);
        const keyword = head.findIndex(({ text }) => text === "namespace");
        this.#passDirectives(head);
        if (head.slice(0, Math.max(0, keyword)).some(isName)) this.#keep(this.unread, head);
        else if (keyword !== 0) this.#keep(this.inert, head);
        const names = keyword < 0 ? [] : textsOf(head.slice(keyword + 1).filter(isName));
        const namespaces = [...scope.namespaces, ...keyword >= 0 && names.length === 0 ? [""] : names];
        this.#readNamespace(body.token.children, { ...scope, namespaces });
      } else if (body?.of === "type") this.#readTypeAndValues(statement, place);
      else {
        const declaration = isForward(tokens) ? undefined : readDeclaration(statement, this.dialect);
        const isUsing = tokens[0].text === "using" || tokens[0].text === "namespace";
        if (isUsing && declaration?.kind !== "type") this.#keep(this.context, tokens);
        else if (declaration) this.declarations.push({ ...declaration, ...place });
        else this.#keep(isForward(tokens) ? this.inert : this.unread, tokens);
        this.#passDirectives(tokens);
      }
    }
  }

  /** `struct Point {...} origin;` defines a type and a variable. */
  #readTypeAndValues(statement: Statement, place: Surroundings): void {
    const { name, rest } = this.#readType(statement, place);
    if (rest.length === 0) return;
    const variable = readDeclaration({ tokens: [{ ...rest[0], kind: "word", text: name }, ...rest] }, this.dialect);
    if (variable) this.declarations.push({ ...variable, ...place });
    else this.#keep(this.unread, statement.tokens);
  }

  /** Adds the type, and gives its name and the tokens after it that declare something else. */
  #readType({ tokens, body }: Statement, place: Surroundings): { name: string; rest: readonly Token[] } {
    const bodyAt = tokens.indexOf(body!.token);
    const [before, after] = [tokens.slice(0, bodyAt), tokens.slice(bodyAt + 1)];
    const head = headOf(before);
    const keyword = head.findIndex(({ text }) => TYPE_KEYWORDS.has(text));
    const colon = head.findIndex(({ text }, at) => at > keyword && text === ":");
    const words = head.slice(keyword + 1, colon < 0 ? undefined : colon)
      .filter((token, at, all) => isName(token) && !/^(class|final)$/.test(token.text) && all[at + 1]?.text !== "(");
    const tag = words.findLast((word) => !isMacroName(word)) ?? words.at(-1);
    const isTypedef = head.some(({ text }) => text === "typedef");
    const declarators = valueDeclarators(headOf(after)).map(({ token }) => token);
    const label = head[keyword].text;
    const inside = body!.token.children;
    const enumerators = label === "enum" && !TYPE_KEYWORDS.has(head[keyword + 1]?.text) ? enumeratorsIn(inside) : [];
    // Of `class API Cart` and `class Cart FINAL`, either word may be the name.
    const others = words.filter((word) => word !== tag && word.start > tag!.start);
    const naming = [...tag ? [tag] : [], ...isTypedef ? declarators : []];
    const [name = `(${label} of ${(declarators[0] ?? enumerators[0])?.text})`, ...aliases] = textsOf(naming);

    const tagAt = tag ? before.indexOf(tag) : -1;
    const isSpecialisation = tagAt >= 0 && before[tagAt + 1]?.text === "<";
    const index = this.declarations.length;
    this.#passDirectives(before);
    const own: Token[] = [];
    const members = label === "enum" ? undefined : this.#readMembers(inside, name, place, own);
    if (!members) this.#passDirectives(inside);
    this.#passDirectives(after);
    const code = [...before, ...members ? own : [body!.token], ...isTypedef ? after : []];
    this.declarations.splice(index, 0, {
      ...place,
      name,
      kind: members ? "class" : "type",
      label,
      span: tokens,
      code,
      // A subclass must supply each pure virtual function, so adding one can stop other files from compiling.
      signature: [
        ...code,
        ...(members ?? []).flatMap(({ code, kind }) => kind === "method" && isPure(code) ? code : []),
      ],
      // Its name counts as a reference, since using an enumerator or an alias makes the type's operators apply.
      aliases: [...aliases, ...textsOf([...others, ...enumerators])],
      foundBy: isSpecialisation ? typeNamesIn(before.slice(tagAt + 1)) : [],
      bases: colon < 0 || !members
        ? []
        : splitAtCommas(head.slice(colon + 1)).map((base) => base.findLast(isName)?.text ?? "?"),
      // Whoever holds the primary template calls them, and that is often a library.
      members: members?.map((member) => isSpecialisation ? { ...member, isImplicit: true } : member),
      isLocal: true,
      // Its enumerators or members come from elsewhere, under names that are not known here.
      runsAtStart: label === "enum" && inside.some((token, at) => isGenerated(token, inside[at - 1], inside[at + 1])),
    });
    return { name, rest: isTypedef || declarators.length === 0 ? [] : after };
  }

  /** Reads a class's body. What is no member of its own goes to `own`. */
  #readMembers(tokens: readonly Token[], name: string, outer: Surroundings, own: Token[]): Placed[] {
    const members: Placed[] = [];
    for (const statement of splitStatements(tokens)) {
      const { tokens, body } = statement;
      const place = { ...outer, classes: [...outer.classes, name], conditions: this.#conditions.current };
      if (tokens[0].kind === "directive") {
        this.#readDirective(tokens[0], true);
        if (tokens[0].text !== "#define") own.push(tokens[0]);
      } else if (body?.of === "type") {
        const { name, rest } = this.#readType(statement, place);
        // A field of that type, or an unnamed union, is part of every instance.
        if (rest.length > 0 || name[0] === "(") own.push({ ...tokens[0], kind: "word", text: name }, ...rest);
      } else {
        const isFriend = tokens.some(({ text }) => text === "friend");
        const declaration = isForward(tokens) || tokens[0].text === "using" || (isFriend && !body)
          ? undefined
          : readDeclaration(statement, this.dialect, isFriend ? undefined : name);
        if (isFriend && !body) this.#keep(this.inert, tokens);
        else if (!declaration || declaration.kind === "type") {
          for (const token of tokens) own.push(token);
        } else if (isFriend) this.declarations.push({ ...declaration, ...place, foundBy: [name] });
        else members.push({ ...declaration, ...place });
        this.#passDirectives(tokens);
      }
    }
    return members;
  }

  #passDirectives(tokens: readonly Token[]): void {
    walkTokens(tokens, (token) => token.kind === "directive" && this.#readDirective(token, true));
  }

  #readDirective(directive: Token, isInside: boolean): void {
    const conditions = this.#conditions.current;
    const { text, children: [first] } = directive;
    if (this.#conditions.pass(directive)) this.inert.push(directive);
    else if (INCLUDES.has(text)) this.includes.push({ directive, conditions, isFragment: isInside });
    else if ((text === "#define" || text === "#undef") && first) {
      this.declarations.push({ ...this.#macro(directive), conditions, namespaces: [], classes: [] });
    } else if (/^(once|region|endregion|mark|GCC|clang|warning)$/.test(first?.text ?? "") && !changesCode(directive)) {
      this.inert.push(directive);
    } else if (!isInside) this.#keep(this.context, [directive]);
  }

  #macro(directive: Token): Declaration {
    const [name, next] = directive.children;
    const takesArguments = next?.text === "(" && next.start === name.start + name.text.length;
    const end = takesArguments ? directive.children.findIndex(({ text }) => text === ")") : 0;
    // Where a macro ends decides which code it applies to.
    const previous = directive.text === "#undef" ? this.declarations.at(-1)?.naming ?? [] : [];
    return {
      name: name.text,
      kind: takesArguments ? "function" : "variable",
      label: "macro",
      span: [directive],
      code: [directive, ...previous.map(inert)],
      signature: directive.children.slice(0, end + 1),
      naming: directive.children.slice(0, end + 1),
      isLocal: true,
    };
  }

  #keep(list: Token[], tokens: readonly Token[]): void {
    for (const token of [...this.#conditions.current, ...tokens]) list.push(token);
  }
}

/** `class Cart;` */
function isForward(tokens: readonly Token[]): boolean {
  const head = tokens.length > 40 ? [] : headOf(tokens);
  // `struct ENTRY first;` is a variable, but C has no `class`.
  const isExported = head.length === 4 && head[0].text === "class" && isMacroName(head[1]);
  return (head.length === 3 || isExported) && TYPE_KEYWORDS.has(head[0].text) && head.at(-1)!.text === ";" &&
    tokens.at(-2)!.kind === "word";
}

function isPure(code: readonly Token[]): boolean {
  return textsOf(code.slice(-3)).join("") === "=0;";
}

function enumeratorsIn(tokens: readonly Token[]): Token[] {
  return splitAtCommas(tokens).flatMap((part) => part.find(isName) ?? []);
}

function isGenerated(token: Token, before: Token | undefined, after: Token | undefined): boolean {
  const startsEntry = !before || before.text === "," || before.kind === "directive";
  return INCLUDES.has(token.text) || (startsEntry && token.kind === "word" && after?.text === "(");
}

/** `#pragma GCC optimize` does, and `#pragma GCC diagnostic` does not. */
function changesCode({ children }: Token): boolean {
  return /^(GCC|clang)$/.test(children[0].text) && children[1]?.text !== "diagnostic";
}
