import type { Chain } from "../../model/facts.ts";
import { ReferenceSet } from "../reference_set.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { inside, makesTest } from "./attributes.ts";
import { FileScope } from "./file_scope.ts";
import type { MacroSummary } from "./labels.ts";
import { NameRecorder } from "./name_recorder.ts";
import { wordOf } from "./paths.ts";
import { isGroup, scanTokens } from "./scan_tokens.ts";
import { KEYWORDS, PRELUDE, STANDARD_CRATES } from "./standard_names.ts";

const DEFINES = /^(fn|struct|enum|union|trait|type|const|static|mod)$/;

/** Calls `visit` for each token under `node`, with the one after it. */
function eachToken(node: SyntaxNode, visit: (token: SyntaxNode, next: SyntaxNode | undefined) => void): void {
  node.children.forEach((token, at) => {
    visit(token, node.children[at + 1]);
    if (isGroup(token)) eachToken(token, visit);
  });
}

export function holdsTestAttribute(tokens: SyntaxNode): boolean {
  let found = false;
  eachToken(tokens, (token, next) => {
    if (token.type !== "#" || !isGroup(next)) return;
    found ||= makesTest(next!.text.match(/^\[\s*(?:\w*::)*(\w+)/)?.[1] ?? "");
  });
  return found;
}

/** The names in templates that are looked up where they are expanded, and the macros that they invoke. */
export function freeNamesIn(templates: readonly SyntaxNode[]): { free: Chain[]; calls: string[] } {
  const names = new NameRecorder(new FileScope(), new ReferenceSet(), { depth: 0 }, 0);
  for (const template of templates) scanTokens(template.children, names, false);
  const free = [...names.into.uses].filter((chain) => {
    const root = chain.split(/[.(]/, 1)[0];
    return root !== "crate" && !PRELUDE.has(root) && !STANDARD_CRATES.has(root);
  });
  return { free, calls: [...names.scope.invoked] };
}

/** What a project needs to know of a `macro_rules!` to judge its invocations in other files. */
export function summaryOf(definition: SyntaxNode): MacroSummary {
  const bodies = definition.children.flatMap((rule) => rule.field("right") ?? []);
  const makesTests = bodies.some(holdsTestAttribute);
  let makesHiddenItems = false;
  for (const body of bodies) {
    eachToken(body, (token, next) => {
      const isNamedHere = DEFINES.test(token.type) && (next?.type === "identifier" || isGroup(next));
      makesHiddenItems ||= token.type === "impl" || (!makesTests && (isNamedHere || token.type === "use"));
    });
    makesHiddenItems ||= !makesTests && /\$\w+\s*:\s*(item|tt)\b/.test(definition.text);
  }
  return {
    kind: "macro",
    name: wordOf(definition.field("name")!),
    ...freeNamesIn(bodies),
    makesTests,
    makesHiddenItems,
  };
}

/** The words among a macro's arguments that it may make items of: those near the surface, and those after `fn`. */
export function namesGivenTo(args: SyntaxNode): Set<string> {
  const names = new Set<string>();
  for (const group of [args, ...args.children.filter(isGroup)]) {
    group.children.forEach((token, at) => {
      const isAlone = !/^(\.|::|')$/.test(group.children[at - 1]?.type) &&
        !/^(::|!)$/.test(group.children[at + 1]?.type);
      if (token.type === "identifier" && isAlone) names.add(wordOf(token));
    });
  }
  eachToken(
    args,
    (token, next) => void (DEFINES.test(token.type) && next?.type === "identifier" && names.add(wordOf(next))),
  );
  return names.difference(KEYWORDS).difference(PRELUDE);
}

/** The blocks of ordinary items in a macro that only wraps them in conditions. None for any other macro. */
export function wrappedBlocks(macro: string, args: SyntaxNode): SyntaxNode[] {
  if (macro === "cfg_if" || macro === "cfg_select") {
    return inside(args).filter((token) => token.children[0]?.type === "{");
  }
  return /^(cfg_\w+|if_\w+|feature|pin_project)$/.test(macro) ? [args] : [];
}
