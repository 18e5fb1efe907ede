import { type Change, SYMLINK } from "../model/snapshot.ts";
import { differsOnlyInside } from "./diff/diff_units.ts";
import { PathStrings } from "./diff/path_strings.ts";
import { type Graph, projectReadsOf, pureTestsOf } from "./graph.ts";
import { Projects } from "./link/open_projects.ts";
import { isSource } from "./link/update_ledger.ts";
import type { GraphUpdate } from "./link/update_graph.ts";
import { type NodeTable, NONE } from "./node_table.ts";
import { type IncomingEdges, incomingEdges } from "./reach/incoming_edges.ts";
import type { Sources } from "./sources.ts";

/** The graphs of a change's two sides, as one. */
export class Comparison {
  /** The head's graph, or the base's where that serves for both. */
  readonly head: Graph;
  readonly nodes: NodeTable;
  readonly incoming: IncomingEdges;
  /** The files at the head that hold only tests. */
  readonly tests: ReadonlySet<string>;
  #strings: PathStrings | undefined;
  #projects: Projects | undefined;

  constructor(readonly base: Graph, readonly update: GraphUpdate | undefined, readonly sources: Sources) {
    this.head = update?.graph ?? base;
    this.nodes = this.head.nodes;
    this.incoming = incomingEdges(this.nodes.size, base.edges, update?.linkedEdges);
    this.tests = pureTestsOf(this.head);
  }

  get strings(): PathStrings {
    return this.#strings ??= new PathStrings(this.nodes);
  }

  get projects(): Projects {
    return this.#projects ??= this.update?.projects ?? new Projects(this.base.ledger().files, this.sources);
  }

  /** The nodes with an edge to this one. */
  sourcesOf(node: number): number[] {
    const { starts, sources } = this.incoming;
    return [...new Set(sources.subarray(starts[node], starts[node + 1]))].filter((source) => source !== NONE);
  }
}

/** Whether the head must be linked, because the base's graph may not find every test. The facts must be ready. */
export function needsHeadGraph(base: Graph, { files }: Change, sources: Sources): boolean {
  const reads = projectReadsOf(base);
  return files.some(({ path, before, after }) => {
    if (before?.blob === after?.blob && before?.mode === after?.mode) return false;
    if (!before || !after || before.mode !== after.mode || before.mode === SYMLINK || reads.has(path)) return true;
    return isSource(path, before) && !differsOnlyInside(sources.factsOf(path, before), sources.factsOf(path, after));
  });
}
