import { hasLostOutline } from "../managed/has_lost_outline.ts";
import { loadGrammar } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { loadWasm } from "./kotlin_grammar.js";

/** A brace that follows code on its line, unless it is a character. */
const BRACE_AFTER_CODE = /\}(?<=[^\s{'\\]\}|[^\s{][ \t]{1,8}\})/g;

/** Valid Kotlin that the grammar rejects, and a form with the same names and line count that it takes. */
const REWRITES: readonly [RegExp, (match: string, ...groups: string[]) => string][] = [
  // A primary constructor that starts on a line of its own.
  [
    /\n(?<=\bclass \w+(?:<[^\n]{0,200}>)?\n)(?:\s*(?:@[\w.]+(?:\([^\n]*\))?|private|internal|protected|public|actual)){0,8}\s*constructor\(/g,
    (match) => match.replaceAll("\n", " ") + match.replace(/[^\n]/g, ""),
  ],
  // A guard in a branch of `when`.
  [/^([ \t]*(?:!?is |!?in )?[\w.<>*?]+) if (?=.*->)/gm, (_, test) => test.trim() === "else" ? "" : `${test}, `],
  // Context parameters.
  [/^([ \t]*)context\((.*)\)/gm, (_, indent, list) => `${indent}@context(${list.replaceAll(":", " =")})`],
  // Strings that interpolate with several dollars.
  [/(?<=[\s(=,])\$\$+"/g, () => '"'],
];

/** One piece of what may come before the first declaration. The group is a piece that is code. */
const HEADER_PIECE =
  /\s+|\/\/.*|\/\*[^]*?\*\/|((?:package|import)[ \t][^\n;/]*;?|@file:\s*(?:[\w.]+(?:\((?:"(?:[^"\\\n]|\\.)*"|[^"()])*\))?|\[[^\]]*\]))/gy;
const HEADER = /^(?:package_header|file_annotation|import)$/;
const DECLARATION = /_declaration$|^type_alias$/;

/** A parsed file. Its `nodes` are its header, then its declarations; `undefined` if their outline is lost. */
export interface KotlinFile {
  readonly nodes: readonly SyntaxNode[] | undefined;
  readonly broken: boolean;
}

export async function loadKotlinParser(): Promise<(source: string) => KotlinFile> {
  const parse = await loadGrammar(loadWasm);

  function read(header: string, body: string): KotlinFile {
    // The grammar also reads scripts, and may take an annotated declaration for a statement. Inside a class it cannot.
    // It wants a line end after a class's last member, and takes a carriage return for one, where we count none.
    const tree = parse(`${header}\rclass _ { ${body.replace(BRACE_AFTER_CODE, "\r}")}\n}\n`);
    const top = tree.root.namedChildren;
    const inside = top.at(-1)?.child("class_body")?.namedChildren;
    const isWhole = top.slice(0, -1).every(({ type }) => HEADER.test(type)) &&
      inside?.every(({ type }) => DECLARATION.test(type)) && !hasLostOutline(tree);
    return { nodes: isWhole ? [...top.slice(0, -1), ...inside!] : undefined, broken: tree.broken };
  }

  return (source) => {
    const last = [...source.matchAll(HEADER_PIECE)].findLast(([, code]) => code !== undefined);
    const start = last ? last.index + last[0].length : 0;
    const [header, body] = [source.slice(0, start), source.slice(start)];
    const file = read(header, body);
    if (file.nodes && !file.broken) return file;
    const rewritten = read(header, REWRITES.reduce((text, [pattern, rewrite]) => text.replace(pattern, rewrite), body));
    return rewritten.nodes ? rewritten : file;
  };
}
