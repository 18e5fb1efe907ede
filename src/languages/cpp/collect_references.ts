import { ReferenceSet } from "../reference_set.ts";
import { contentOf, NO_TOKENS, type Token } from "../tokens/token.ts";
import { INCLUDES } from "./cpp_scanner.ts";
import { expansionSignal, nameSignal, pasteSignal, STARTS_PROGRAM } from "./labels.ts";
import { isMacroName, isName, STARTS_PROGRAMS } from "./words.ts";

export interface CodeContext {
  /** The unit of this file that each name leads to. */
  readonly ownNames?: ReadonlyMap<string, readonly string[]>;
  /** Tokens that only give a name. For a macro, they include its parameters. */
  readonly naming?: readonly Token[];
  /** A bare name may be a member of `this`. */
  readonly inClass?: boolean;
  /** Which of its names may mean something private to the file that includes it. */
  readonly expands?: "all" | "calls" | "macros";
}

/** A static method may be passed on by its bare name. */
const ENDS_VALUE = /^[,;:]?$/;
const JOINS_NAMES = /CAT|JOIN|PASTE|GLUE/;

/** What code refers to. Locals are not told from other names, as a macro may turn either into the other. */
export function collectReferences(code: readonly Token[], context: CodeContext): ReferenceSet {
  const references = new ReferenceSet();
  const { ownNames, naming = NO_TOKENS, inClass, expands } = context;
  const parameters = new Set(expands === "all" ? naming.slice(1).map(({ text }) => text) : []).add("__VA_ARGS__");

  function addName(name: string): void {
    references.signals.add(nameSignal(name));
    for (const unit of ownNames?.get(name) ?? []) references.uses.add(unit);
    if (STARTS_PROGRAMS.has(name)) references.signals.add(STARTS_PROGRAM);
  }

  function addPasted(tokens: readonly Token[], at: number, side: "start" | "end"): void {
    const part = tokens[at].text;
    references.signals.add(pasteSignal(part, side));
    let [first, last] = [at, at];
    while (tokens[first - 1]?.text === "##") first -= 2;
    while (tokens[last + 1]?.text === "##") last += 2;
    const mayBeMethod = first === last || tokens[last + 1]?.text === "(" || tokens[first - 1]?.text === "::";
    if (mayBeMethod) references.members.add(side === "start" ? `${part}*` : `*${part}`);
  }

  /** `macro` is the macro whose arguments these are. It may use any of them as a member. */
  function visit(tokens: readonly Token[], macro?: string): void {
    for (const [at, token] of tokens.entries()) {
      const { kind, text } = token;
      const [before, after] = [tokens[at - 1]?.text, tokens[at + 1]?.text];
      if (kind === "string") {
        const content = contentOf(token);
        references.addString(content.replace(/%[\d.l]*[sdu]|\{\}/g, "*"));
        // `dlsym` finds a function by its name.
        if (references.members.has(content)) references.signals.add(nameSignal(content));
      } else if (kind === "group") visit(token.children, isMacroName(tokens[at - 1]) ? before : undefined);
      else if (kind === "directive" && !INCLUDES.has(text)) visit(token.children);
      else if (isName(token) && !naming.includes(token) && !parameters.has(text)) {
        if (before === "::" && tokens[at - 2]?.text === "std" && !STARTS_PROGRAMS.has(text)) continue;
        const isJoined = macro !== undefined && JOINS_NAMES.test(macro);
        if ((after === "##" && before !== "##") || (isJoined && at === 0)) addPasted(tokens, at, "start");
        else if ((before === "##" && after !== "##") || isJoined) addPasted(tokens, at, "end");

        const isSelected = before === "." || before === "->";
        const isCalled = after === "(" || after === "<";
        const isBareMember = macro !== undefined || expands === "all" ||
          (inClass && (isCalled || ENDS_VALUE.test(after ?? "")));
        if (isSelected || before === "::" || before === "template" || isBareMember) references.members.add(text);
        // `->` also leads to a function's result type, and a class may be named to pick one of its members.
        const isType = after === "::" || after === "<" || (before === "->" && !isCalled && !isName(tokens[at - 2]));
        if (!isSelected || isType || isMacroName(token)) addName(text);
        if (expands === "all" || (expands === "calls" && isCalled) || (expands && isMacroName(token))) {
          references.signals.add(expansionSignal(text));
        }
      }
    }
  }

  visit(code);
  return references;
}
