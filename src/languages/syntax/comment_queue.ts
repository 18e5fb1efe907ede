import type { SyntaxNode } from "./syntax_node.ts";

/** Hands out a file's comments, in order, to the declarations that they precede or lie in. */
export class CommentQueue {
  #next = 0;

  constructor(readonly comments: readonly SyntaxNode[]) {}

  /** The comments that start before `offset` and have not been taken yet. */
  takeUntil(offset: number): SyntaxNode[] {
    const first = this.#next;
    while (this.comments[this.#next]?.start < offset) this.#next++;
    return this.comments.slice(first, this.#next);
  }
}
