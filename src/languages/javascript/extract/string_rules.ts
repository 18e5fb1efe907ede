// What a string in code may name: a member, a file, a script or a command.

import { joinPaths } from "../../../model/paths.ts";
import { looksLikePath, type ReferenceSet } from "../../reference_set.ts";
import { COMMAND, PATH, REQUEST_SIGNAL, SCRIPT_EXTENSION } from "../specifiers.ts";
import type { FileScope, Place } from "./file_scope.ts";
import { WORD } from "./syntax.ts";
import { asSpecifier, HERE } from "./text_of.ts";

const MAX_LENGTH = 300;
const MEMBER_PATTERN = /^(?=.*\p{L})[\p{L}\p{N}_$]*\*[\p{L}\p{N}_$]*$/u;
const INNER_IMPORT = /\b(?:require|import|from) ?\(?["'](\.\.?\/[^"'\n]{1,200})["']/g;
const COMMAND_LINE = /^(?:\w+=\S* )*(?:node|npm|npx|pnpm|yarn|bun|bunx|deno|tsx|ts-node) \S/;

/** How sure it is that a string is a path: it `opens` when it is given straight to the file system. */
export type PathUse = "maybe" | "builds" | "opens";

/** Records all that `text` may name. It has `*` for each computed part. */
export function noteText(text: string, use: PathUse, place: Place, file: FileScope, into: ReferenceSet): void {
  if (use === "maybe" && text.length <= 80 && WORD.test(text)) return void into.members.add(text);
  if (text.includes(HERE)) {
    if (text.startsWith(HERE) && !text.includes(" -")) return noteNearby(text, use, place, file, into);
    text = asSpecifier(text);
  }
  if (use === "maybe") noteMembers(text, into);
  // Code in a string, as for `node -e`, may import the repository's own.
  for (const [, specifier] of text.includes("./") ? text.matchAll(INNER_IMPORT) : []) {
    const index = file.requestWhole(PATH + specifier, place);
    file.imports[index].form = "eval";
    into.loads.add(index);
  }
  if (text.length > MAX_LENGTH || !/\p{L}/u.test(text)) return;
  if (/\/\/(?:localhost|127\.0\.0\.1):[\d*]/.test(text)) into.signals.add(REQUEST_SIGNAL);
  if (COMMAND_LINE.test(text)) return void into.loads.add(file.requestWhole(COMMAND + text, place));
  if (use === "maybe" && !looksLikePath(text)) return;
  into.paths.add(text);
  const mayBeCode = use !== "maybe" || SCRIPT_EXTENSION.test(text) || /^\.\.?\/|fixture/.test(text);
  if (mayBeCode && !text.includes("\n")) into.loads.add(file.requestWhole(PATH + text, place));
}

function noteNearby(text: string, use: PathUse, place: Place, file: FileScope, into: ReferenceSet): void {
  const path = joinPaths(text.slice(1));
  if (path.endsWith("<file>")) return;
  // A folder above the file is mostly the start of a longer path, which is seen where it is built.
  const isAbove = /^[./]*$/.test(path);
  if (isAbove && use !== "opens") return;
  const named = isAbove ? joinPaths(path, "*") : path;
  into.nearbyPaths.add(named);
  into.loads.add(file.requestWhole(`${PATH}./${named}`, place));
}

function noteMembers(text: string, into: ReferenceSet): void {
  if (text.length <= 80 && MEMBER_PATTERN.test(text)) {
    into.members.add(text);
  } else if (/^[\w$]+(?:\.[\w$]+)+$|\{\{|<%|\s(?:v-|[@:]\w)/.test(text)) {
    // A property path or a template, which outside code follows by name.
    for (const [word] of text.matchAll(/[A-Za-z_$][\w$]*/g)) into.members.add(word);
  }
}
