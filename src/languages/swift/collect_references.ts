import { ReferenceSet } from "../reference_set.ts";
import { contentOf, type Token, walkTokens } from "../tokens/token.ts";
import { READS_BUNDLE, STARTS_PROGRAM } from "./labels.ts";
import { nameIn } from "./swift_scanner.ts";
import { BUNDLE_WORDS, PROCESS_WORDS, RESERVED } from "./words.ts";

export interface CodeContext {
  /** The token that gives the declaration its name. */
  readonly naming?: Token;
  /** A bare name may be a member of `self`. */
  readonly inType: boolean;
  /** The modules that the file imports, whose names may qualify others. */
  readonly modules: ReadonlySet<string>;
}

/** What code refers to. Naming a type keeps it alive, since `.init()` or a literal builds one wherever it is expected. */
export function collectReferences(code: readonly Token[], { naming, inType, modules }: CodeContext): ReferenceSet {
  const references = new ReferenceSet();
  // Only in parentheses is `name:` a label. Elsewhere it is a dictionary's key or the end of a `case`.
  const argumentLists = new Set<readonly Token[]>();
  walkTokens(code, (token, siblings, at) => {
    if (token.text === "(") argumentLists.add(token.children);
    if (token.kind === "string") references.addString(contentOf(token).replace(/\\#*\([^"]*?\)+/g, "*"));
    if (token.kind !== "word" || token === naming) return;
    const [before, after] = [siblings[at - 1]?.text, siblings[at + 1]?.text];
    const name = nameIn(token);
    if (BUNDLE_WORDS.has(name) && (name !== "file" || before === "#")) references.signals.add(READS_BUNDLE);
    if (PROCESS_WORDS.has(name)) references.signals.add(STARTS_PROGRAM);
    if (before === ".") {
      references.members.add(name);
      // The dot may end a range (`1...limit`), or follow the name of a module, which need not be imported if it is this one.
      const qualifier = siblings[at - 2]?.text ?? "";
      const mayBeModule = modules.has(qualifier) || (/^\p{Lu}/u.test(qualifier) && siblings[at - 3]?.text !== ".");
      if (qualifier === ".." || mayBeModule) references.uses.add(name);
      return;
    }
    const isLabel = after === ":" && (before === undefined || before === ",") && argumentLists.has(siblings);
    const isLocal = before === "let" || before === "var";
    // `if let total {` reads what it binds.
    if (RESERVED.has(token.text) || isLabel || (isLocal && (after === "=" || after === ":"))) return;
    references.uses.add(name);
    if (inType) references.members.add(name.replace(/^\$/, ""));
  });
  return references;
}
