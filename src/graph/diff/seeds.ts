import type { Step } from "../../model/impact.ts";
import { type Kind, type NodeTable, NONE } from "../node_table.ts";

/** A node that the change touches. Every test that reaches one is selected. */
export interface Seed {
  readonly node: number;
  /** The changed path that it is put down to. */
  readonly path: string;
  /** Completes "The test ...". */
  readonly reason: string;
  /** The steps from the node on to the change, if the node is not the change itself. */
  readonly tail: readonly Step[];
  /** It only counts for tests in this folder. */
  readonly under?: string;
}

/** Gathers the seeds of one changed path. A node that the graph lacks is reached by no test, and is left out. */
export class Seeds {
  constructor(readonly nodes: NodeTable, readonly path: string, readonly list: Seed[] = []) {}

  add(node: number, reason: string, tail: readonly Step[] = [], under?: string): void {
    if (node !== NONE) this.list.push({ node, path: this.path, reason, tail, under });
  }

  /** Adds a node of the file at `path`. */
  addIn(kind: Kind, path: string, label: string, reason: string, tail?: readonly Step[]): void {
    this.add(this.nodes.findIn(kind, path, label), reason, tail);
  }

  addGlobal(kind: Kind, label: string, reason: string, tail?: readonly Step[]): void {
    this.add(this.nodes.find(kind, NONE, label), reason, tail);
  }
}

/** The last step of a chain that ends at a file as a whole. */
export function fileStep(path: string): Step {
  return { file: path, unit: "(file)", line: 0 };
}
