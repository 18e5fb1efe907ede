import { hasLostOutline } from "../managed/has_lost_outline.ts";
import { loadGrammar, type SyntaxTree } from "../syntax/load_grammar.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";
import { loadWasm } from "./kotlin_grammar.js";

/** Valid Kotlin that the grammar rejects, and a form with the same names and line count that it takes. */
const REWRITES: readonly [RegExp, (match: string, ...groups: string[]) => string][] = [
  // A member that ends on the line of its class's brace. The grammar takes a carriage return for a line end; we do not.
  [/(?<![\s'\\{])[ \t]*\}/g, () => "\r}"],
  // A primary constructor that starts on a line of its own.
  [
    /(?<=\b(?:class \w+(?:<[^\n]{0,200}>)?))\n(?:\s*(?:@[\w.]+(?:\([^\n]*\))?|private|internal|protected|public|actual))*\s*constructor\(/g,
    (match) => match.replaceAll("\n", " ") + match.replace(/[^\n]/g, ""),
  ],
  // A guard in a branch of `when`.
  [/^([ \t]*(?:!?is |!?in )?[\w.<>*?]+) if (?=.*->)/gm, (_, test) => test.trim() === "else" ? "" : `${test}, `],
  // Context parameters.
  [/^([ \t]*)context\((.*)\)/gm, (_, indent, list) => `${indent}@context(${list.replaceAll(":", " =")})`],
  // Strings that interpolate with several dollars.
  [/(?<=[\s(=,])\$\$+"/g, () => '"'],
];

const HEADER = /^(?:package_header|file_annotation|import|shebang)$/;
const DECLARATION = /_declaration$|^type_alias$/;

/** A parsed file. Its `nodes` are its header, then its declarations; `undefined` if their outline is lost. */
export interface KotlinFile {
  readonly nodes: readonly SyntaxNode[] | undefined;
  readonly broken: boolean;
}

export async function loadKotlinParser(): Promise<(source: string) => KotlinFile> {
  const parse = await loadGrammar(loadWasm);
  return (source) => {
    // The grammar's scanner never returns from an annotation that runs to the end of the file.
    const text = source.endsWith("\n") ? source : `${source}\n`;
    const tree = parse(text);
    const first = outline(tree, tree.root.namedChildren);
    if (first.nodes && !first.broken) return first;

    // The grammar also reads scripts, and may take an annotated declaration for a statement. Inside a class it cannot.
    const start = tree.root.namedChildren.find(({ type }) => !HEADER.test(type))?.start ?? 0;
    const body = REWRITES.reduce((text, [pattern, rewrite]) => text.replace(pattern, rewrite), text.slice(start));
    const wrapped = parse(`${text.slice(0, start)}class _ { ${body}}\n`);
    const nodes = wrapped.root.namedChildren.flatMap((node) => node.child("class_body")?.namedChildren ?? [node]);
    const second = outline(wrapped, nodes);
    return second.nodes ? second : first;
  };
}

function outline(tree: SyntaxTree, nodes: readonly SyntaxNode[]): KotlinFile {
  const isWhole = nodes.every(({ type }) => HEADER.test(type) || DECLARATION.test(type)) && !hasLostOutline(tree);
  return { nodes: isWhole ? nodes : undefined, broken: tree.broken };
}
