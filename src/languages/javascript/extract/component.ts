// Single-file components of Vue and Svelte.

import type * as t from "@babel/types";
import { PATH } from "../specifiers.ts";
import type { ModuleReader } from "./module_reader.ts";
import type { ScriptDialect } from "./parse_script.ts";
import { isTypeOnly } from "./syntax.ts";

export interface Component {
  /** The source with all but its scripts blanked, so that offsets and lines stay. */
  readonly script: string;
  readonly dialect: ScriptDialect;
  /** All the rest: the template, the styles and the scripts' tags. */
  readonly markup: string;
  /** The offsets of the scripts that run once for each instance rather than as the file loads. */
  readonly setups: readonly (readonly [start: number, end: number])[];
}

const SCRIPT_OR_COMMENT =
  /<!--[^]*?(?:-->|$)|(<script(?:\s(?:"[^"]*"|'[^']*'|[^"'>])*)?(?<!\/)>)([^]*?)(?:<\/script\s*>|$)/g;

export function splitComponent(source: string): Component {
  const blank = (text: string) => text.replace(/[^\n]/g, " ");
  const isVue = /<template[\s>]|<script[^>]*\ssetup\b|export\s+default\b/.test(source);
  const setups: [number, number][] = [];
  let [script, markup, dialect] = ["", "", "js" as ScriptDialect];
  for (const { 1: tag, 2: code, index } of source.matchAll(SCRIPT_OR_COMMENT)) {
    if (tag === undefined || /\stype=["'][^"']*json/.test(tag)) continue;
    const start = index + tag.length;
    markup += source.slice(script.length, start);
    // The semicolon keeps one script's last statement from running into the next script.
    script += `${blank(source.slice(script.length, start - 1))};${code}`;
    dialect = /\slang=["']?(tsx?)\b/.exec(tag)?.[1] as ScriptDialect ?? dialect;
    if (isVue ? /\ssetup\b/.test(tag) : !/\s(?:context=|module\b)/.test(tag)) setups.push([start, script.length]);
  }
  const rest = source.slice(script.length);
  return { script: script + blank(rest), dialect, markup: markup + rest, setups };
}

/** Reads the scripts, and adds the default export: the set-up code, and all that the template names. */
export function readComponent(
  { script, markup, setups }: Component,
  statements: readonly t.Node[],
  reader: ModuleReader,
): void {
  const { walker } = reader;
  const { file } = walker;
  const isSetup = (node: t.Node) =>
    node.type !== "ImportDeclaration" && !isTypeOnly(node) &&
    setups.some(([start, end]) => node.start! >= start && node.start! < end);
  const setup = statements.filter(isSetup);
  reader.read(statements.filter((node) => !isSetup(node)));

  const draft = file.addUnit(
    "default",
    "function",
    { start: 0, end: script.length },
  );
  const { references } = draft;
  const hasher = file.hasher();
  draft.unit.label = "component";
  hasher.code.text(markup);
  // The compiler makes run-time props from types.
  for (const node of statements) if (isSetup(node) || isTypeOnly(node)) hasher.addWithTypes(node);
  file.seal(draft, hasher);
  for (const [exported, chain] of file.exports) if (exported === "default") references.uses.add(chain);
  file.exports.push(["default", "default"]);

  walker.into(references, undefined, () =>
    walker.locals.within(setup, () => {
      for (const node of setup) walker.visit(node.type === "ExportNamedDeclaration" ? node.declaration : node);
      for (const name of templateNames(markup)) {
        references.members.add(name);
        if (!walker.locals.find(name)) walker.use(file.chainFor(name));
      }
    }));
  for (
    const [, path] of markup.matchAll(/(?:\bsrc=|@import\s|@use\s|url\(|import\()\s*["']([.@~][^"'\n]{1,200})["']/g)
  ) {
    references.loads.add(file.requestWhole(path[0] === "." ? path : PATH + path));
  }
}

/** Every word, and what `my-button`, `v-focus`, `$count` and `LazyChart` stand for in a script. */
function templateNames(markup: string): Set<string> {
  const names = new Set<string>();
  for (
    const word of new Set(
      markup.replace(/<style[^]*?<\/style>/g, (style) => style.includes("v-bind") ? style : "").match(
        /[\p{L}_$][\p{L}\p{N}_$-]*/gu,
      ),
    )
  ) {
    const camel = word.replace(/-+(.?)/g, (_, letter) => letter.toUpperCase());
    const forms = [...word.split("-"), camel, camel[0].toUpperCase() + camel.slice(1), camel.replace(/^\$|^Lazy/, "")];
    for (const form of forms) if (form !== "") names.add(form);
  }
  return names;
}
