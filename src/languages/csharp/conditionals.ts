import type { Hasher } from "../../model/hash.ts";
import { countLeading } from "../../model/sorted.ts";
import type { SyntaxNode } from "../syntax/syntax_node.ts";

interface Directive {
  readonly start: number;
  readonly end: number;
  readonly keyword: string;
  /** Without its comment and layout. */
  readonly text: string;
  /** The conditions in force after it, or "" outside every `#if`. */
  conditions: string;
}

const DIRECTIVE = /^[ \t]*#[ \t]*(if|elif|else|endif|define|undef)\b([^\n/]*).*/gm;

/**
 * A file's `#if` lines. They may cut through a declaration, which no grammar can read, so they are blanked before it is
 * parsed and hashed apart. No condition is evaluated: every branch counts.
 */
export class Conditionals {
  readonly #directives: Directive[] = [];
  /** The most branches that one `#if` has. */
  readonly branchCount: number = 0;

  constructor(readonly source: string) {
    const open: { conditions: string; branches: number }[] = [];
    for (const { 0: line, 1: keyword, 2: condition, index: start } of source.matchAll(DIRECTIVE)) {
      const text = keyword + condition.replace(/\s+/g, "");
      if (keyword === "if") open.push({ conditions: (open.at(-1)?.conditions ?? "") + text, branches: 1 });
      else if (keyword === "endif") open.pop();
      else if (keyword.startsWith("el") && open.length > 0) {
        open.at(-1)!.conditions += text;
        open.at(-1)!.branches++;
      }
      this.branchCount = Math.max(this.branchCount, open.at(-1)?.branches ?? 0);
      this.#directives.push({
        start,
        end: start + line.length,
        keyword,
        text,
        conditions: open.at(-1)?.conditions ?? "",
      });
    }
  }

  /** The source at the same offsets, with every branch, or with only this branch (or the last) of each `#if`. */
  blanked(branch?: number): string {
    const lastBranches = this.#lastBranches();
    const open: { wanted: number; at: number }[] = [];
    let text = "";
    let from = 0;
    for (const [index, { start, end, keyword }] of this.#directives.entries()) {
      const code = this.source.slice(from, start);
      const isKept = branch === undefined || open.every(({ wanted, at }) => wanted === at);
      text += (isKept ? code : code.replace(/[^\n]/g, " ")) + " ".repeat(end - start);
      from = end;
      if (keyword === "if") open.push({ wanted: Math.min(branch ?? 0, lastBranches.get(index)!), at: 0 });
      else if (keyword === "endif") open.pop();
      else if (keyword.startsWith("el") && open.length > 0) open.at(-1)!.at++;
    }
    return text + this.source.slice(from);
  }

  /** Adds the conditions around a node, the directives in it, and the symbols that the file defines. */
  hashInto(hasher: Hasher, node: SyntaxNode): void {
    const directives = this.#directives;
    let next = countLeading(directives, ({ start }) => start < node.start);
    let context = directives[next - 1]?.conditions ?? "";
    if (directives[next]?.start < node.end) {
      // A directive's place among the tokens matters too.
      let nodesBefore = 0;
      node.walk(({ start }) => {
        for (; directives[next]?.start < start; next++) context += nodesBefore + directives[next].text;
        nodesBefore++;
      });
    }
    if (context === "") return;
    hasher.text(context);
    for (let at = 0; /^(?:define|undef)$/.test(directives[at]?.keyword ?? ""); at++) hasher.text(directives[at].text);
  }

  /** The index of each `#if`'s last branch, by its own index. */
  #lastBranches(): Map<number, number> {
    const last = new Map<number, number>();
    const open: number[] = [];
    for (const [index, { keyword }] of this.#directives.entries()) {
      if (keyword === "if") last.set(open[open.push(index) - 1], 0);
      else if (keyword === "endif") open.pop();
      else if (keyword.startsWith("el") && open.length > 0) last.set(open.at(-1)!, last.get(open.at(-1)!)! + 1);
    }
    return last;
  }
}
