import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { inside } from "./attributes.ts";
import { INCLUDE, STARTS_PROGRAM } from "./labels.ts";
import type { NameRecorder } from "./name_recorder.ts";
import { type Path, UNNAMED, wordOf } from "./paths.ts";
import { STANDARD_MACROS } from "./standard_names.ts";
import { concatenated, isString, stringValue } from "./string_value.ts";

const WORDS = new Set([
  "identifier",
  "primitive_type",
  "metavariable",
  "crate",
  "self",
  "super",
  "default",
  "union",
  "gen",
]);
/** Functions and macros whose string argument is a path, even a bare word. */
const TAKES_PATH =
  /^(open|read|read_to_string|read_dir|join|glob|include_dir|dir|folder|files?|include|migrate|embed_migrations)$/;

export function isGroup(token: SyntaxNode | undefined): boolean {
  return token?.type === "token_tree" || token?.type === "token_repetition";
}

/** Records a macro's invocation and all that its arguments may name. */
export function scanInvocation(path: Path, args: SyntaxNode, names: NameRecorder): void {
  const name = path.at(-1)!;
  const tokens = inside(args);
  names.macro(path);
  if (/^include(_str|_bytes)?$/.test(name)) {
    const file = stringValue(tokens);
    // What a build script writes is not in the repository, and may name anything where it is pasted.
    if (args.text.includes('"OUT_DIR"')) {
      if (name === "include") names.into.loads.add(names.scope.whole("self", args.line));
    } else if (file.startsWith("*")) names.string(file, { isPath: true });
    else {
      names.into.nearbyPaths.add(file);
      if (name === "include") names.into.loads.add(names.scope.whole(INCLUDE + file, args.line));
    }
  } else if (name === "concat") {
    names.string(concatenated(args));
    scanTokens(tokens.filter((token) => !isString(token)), names, false);
  } else {
    noteCall(path, tokens[0], names);
    scanTokens(tokens, names, !STANDARD_MACROS.has(name));
  }
}

/** What a call means beyond its callee: that it opens a file, or starts a program. */
export function noteCall(callee: Path, first: SyntaxNode | undefined, names: NameRecorder): void {
  const [holder, name] = [callee.at(-2), callee.at(-1)!];
  const text = first && isString(first) ? stringValue([first]) : undefined;
  if (holder === "Command" && name === "new") {
    if (text === undefined || /^(cargo|sh|bash|make|cmd)$|\//.test(text)) names.into.signals.add(STARTS_PROGRAM);
  } else if (text !== undefined && (TAKES_PATH.test(name) || /^(Path|PathBuf|WalkDir)$/.test(holder ?? ""))) {
    names.string(text, { isPath: true });
  }
}

/**
 * Records every path, method and string among tokens that were not parsed. A macro that `isFreeForm` may put a bare
 * word anywhere, so there it also counts as a method.
 */
export function scanTokens(tokens: readonly SyntaxNode[], names: NameRecorder, isFreeForm: boolean): void {
  for (let at = 0; at < tokens.length; at++) {
    const token = tokens[at];
    if (isGroup(token)) scanTokens(token.children, names, isFreeForm);
    else if (isString(token)) names.string(stringValue([token]), { isFormat: true });
    else if (token.type === "use") at = scanUse(tokens, at + 1, [], names) - 1;
    else if (WORDS.has(token.type)) at = scanPath(tokens, at, names, isFreeForm);
  }
}

/** Records the path that starts at `start`, and gives the position of its last token. */
function scanPath(tokens: readonly SyntaxNode[], start: number, names: NameRecorder, isFreeForm: boolean): number {
  const before = tokens[start - 1]?.type;
  // After `>::` or `$t::` come the members of a type that is not known.
  const path = before === "::" && /^(>|>>|token_repetition)$/.test(tokens[start - 2]?.type ?? "") ? [UNNAMED] : [];
  let at = start;
  for (;; at += 2) {
    const word = wordOf(tokens[at]);
    if (word.startsWith("$") && word !== "$crate") {
      if (path.length > 0) names.path(path.splice(0));
      path.push(UNNAMED);
    } else path.push(word);
    if (tokens[at + 1]?.type !== "::" || !WORDS.has(tokens[at + 2]?.type)) break;
  }
  const [next, afterNext] = [tokens[at + 1], tokens[at + 2]];
  const isCalled = isGroup(next) && next.children[0].type === "(";
  if (isCalled) noteCall(path, next.children[1], names);
  if (next?.type === "!" && isGroup(afterNext)) {
    scanInvocation(path, afterNext, names);
    return at + 2;
  }
  if (before === "." && path.length === 1) {
    if (isFreeForm || isCalled || next?.type === "::") names.into.members.add(path[0]);
  } else if (before !== "fn" && before !== "'" && (isFreeForm || next?.type !== ":")) {
    names.path(path, isCalled);
    if (isFreeForm && path.length === 1 && !names.locals.has(path[0])) names.into.members.add(path[0]);
  }
  return at;
}

/** Brings the names of the `use` tree at `at` into scope, and gives the position after it. */
function scanUse(tokens: readonly SyntaxNode[], at: number, prefix: Path, names: NameRecorder): number {
  const path = [...prefix];
  for (; WORDS.has(tokens[at]?.type) || tokens[at]?.type === "::"; at++) {
    if (tokens[at].type !== "::" && (tokens[at].type !== "self" || path.length === 0)) path.push(wordOf(tokens[at]));
  }
  if (isGroup(tokens[at])) {
    const list = inside(tokens[at]);
    for (let position = 0; position < list.length; position++) position = scanUse(list, position, path, names);
    return at + 1;
  }
  if (path.length === 0) return at;
  const length = tokens[at]?.type === "*" ? 1 : tokens[at]?.type === "as" && tokens[at + 1] ? 2 : 0;
  names.addLocalUse({ path, name: length > 0 ? wordOf(tokens[at + length - 1]) : path.at(-1)! });
  // The import may serve code that the macro's caller writes.
  if (length !== 1 && path.length > 1) names.path(path);
  return at + length;
}
