import type { SyntaxNode } from "../syntax/syntax_node.ts";

/** The words after a fence that leave its block Rust, and tested. */
const TESTED = /^(rust|should_panic|no_run|compile_fail|test_harness|standalone_crate|edition\d+|E\d{4}|ignore-.*)$/;

/** The Markdown in the doc comments among `comments`. */
export function documentationIn(comments: readonly SyntaxNode[]): string {
  return comments.flatMap(({ text }) => {
    if (/^\/\/(!|\/(?!\/))/.test(text)) return text.slice(3).trimEnd();
    return /^\/\*(!|\*[^*/])/.test(text) ? text.slice(3, -2).replace(/^[ \t]*\*(?= |$)/gm, "") : [];
  }).join("\n");
}

/** The code of each block that rustdoc tests, with its hidden lines. The fence's words come first, as a string. */
export function docExamples(markdown: string): string[] {
  if (!/```|~~~| {4}|\t/.test(markdown)) return [];
  const examples: string[][] = [];
  const lines = markdown.split("\n");
  const indentOf = (line: string) => line.replaceAll("\t", "    ").search(/\S/);
  const margin = lines.reduce((least, line) => line.trim() ? Math.min(least, indentOf(line)) : least, Infinity);
  let fence: string | undefined;
  let block: string[] | undefined;
  let startsParagraph = true;
  for (const line of lines) {
    const [, marks, info] = line.match(/^[\s>]*(?:[-*] )?(`{3,}|~{3,})([^`]*)$/) ?? [];
    if (fence) {
      if (marks?.startsWith(fence) && info.trim() === "") fence = block = undefined;
      else block?.push(line);
    } else if (marks) {
      fence = marks;
      block = isTested(info) ? [`${JSON.stringify(info.trim())};`] : undefined;
      if (block) examples.push(block);
    } else if (indentOf(line) >= margin + 4 && (block || startsParagraph)) {
      if (!block) examples.push(block = []);
      block.push(line);
    } else if (line.trim()) block = undefined;
    startsParagraph = !line.trim() || marks !== undefined || /^\s*#/.test(line);
  }
  return examples.map((code) => code.map((line) => line.replace(/^(\s*>)*\s*#(\s|$)/, "")).join("\n"));
}

function isTested(info: string): boolean {
  const words = info.split(/[\s,{}.]+/).filter(Boolean);
  return !words.includes("ignore") && (words.length === 0 || words.some((word) => TESTED.test(word)));
}
