import { NONE } from "../node_table.ts";

/** A graph's edges by the node that they lead to: those of node `n` lie from `starts[n]` to `starts[n + 1]`. */
export interface IncomingEdges {
  readonly starts: Int32Array;
  readonly sources: Int32Array;
  /** `NONE` or a node. Negative guards have been settled. */
  readonly guards: Int32Array;
}

/** Indexes the edges of one snapshot, and with `added` those of a later one too. */
export function incomingEdges(
  nodeCount: number,
  edges: Int32Array,
  added: Int32Array = new Int32Array(0),
): IncomingEdges {
  const counts = new Int32Array(nodeCount + 2);
  countTargets(edges, counts);
  // Each snapshot's unnamed members are judged by its own edges, so that a new use cannot drop a test.
  const wasNamed = added.length === 0 ? counts : counts.slice();
  countTargets(added, counts);
  const starts = new Int32Array(nodeCount + 2);
  for (let node = 2; node < starts.length; node++) starts[node] = starts[node - 1] + counts[node - 2];
  const total = (edges.length + added.length) / 3;
  const incoming = { starts, sources: new Int32Array(total), guards: new Int32Array(total) };
  place(edges, wasNamed, incoming);
  place(added, counts, incoming);
  return incoming;
}

function countTargets(edges: Int32Array, counts: Int32Array): void {
  for (let at = 1; at < edges.length; at += 3) counts[edges[at]]++;
}

/** An edge whose guard fails keeps its slot, and comes from `NONE`, which no test reaches. */
function place(edges: Int32Array, counts: Int32Array, { starts, sources, guards }: IncomingEdges): void {
  for (let at = 0; at < edges.length; at += 3) {
    const slot = starts[edges[at + 1] + 1]++;
    const guard = edges[at + 2];
    sources[slot] = guard < 0 && counts[-guard] > 0 ? NONE : edges[at];
    if (guard > 0) guards[slot] = guard;
  }
}
