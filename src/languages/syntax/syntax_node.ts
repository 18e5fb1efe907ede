import type { Hasher } from "../../model/hash.ts";
import type { SourceText } from "../source_text.ts";

const NO_CHILDREN: readonly SyntaxNode[] = [];

/** A tree-sitter node copied into JavaScript, where reading it no longer crosses into WebAssembly. */
export class SyntaxNode {
  /** Named nodes and tokens alike, without comments. */
  children: readonly SyntaxNode[] = NO_CHILDREN;
  /** Text that the grammar gives to no child, such as the words between a string's escapes. */
  looseText = "";

  constructor(
    readonly type: string,
    readonly isNamed: boolean,
    /** Its field in its parent, or "". */
    readonly role: string,
    readonly start: number,
    readonly end: number,
    readonly source: SourceText,
  ) {}

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get line(): number {
    return this.source.lineAt(this.start);
  }

  get endLine(): number {
    return this.source.lineAt(Math.max(this.start, this.end - 1));
  }

  get namedChildren(): SyntaxNode[] {
    return this.children.filter((child) => child.isNamed);
  }

  field(role: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.role === role) return child;
  }

  fields(role: string): SyntaxNode[] {
    return this.children.filter((child) => child.role === role);
  }

  /** The first child of this type. */
  child(type: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.type === type) return child;
  }

  /** Visits this node and all below it, in order. Returning `false` leaves out a node's children. */
  walk(visit: (node: SyntaxNode) => boolean | void): void {
    if (visit(this) === false) return;
    for (const child of this.children) child.walk(visit);
  }

  /** Adds its shape and tokens to `hasher`, but for the nodes that `skip` picks. Layout and comments add nothing. */
  hashInto(hasher: Hasher, skip?: (node: SyntaxNode) => boolean): Hasher {
    if (skip?.(this)) return hasher;
    if (this.children.length === 0) return hasher.text(this.source.text, this.start, this.end);
    hasher.int(-this.type.length);
    if (this.looseText !== "") hasher.text(this.looseText);
    for (const child of this.children) child.hashInto(hasher, skip);
    return hasher.int(0);
  }
}
