import { NONE } from "../node_table.ts";
import type { IncomingEdges } from "./incoming_edges.ts";

/** The nodes that can lead to some targets. Only these need a set of tests. */
export interface Slice {
  readonly incoming: IncomingEdges;
  /** Cycles aside, each node comes after all that lead to it. */
  readonly order: Int32Array;
  /** Each node's place in `order`, from 1; 0 for a node outside the slice. */
  readonly places: Int32Array;
  readonly outgoing: OutgoingEdges;
}

/** The edges of a slice, between places. One with a guard is listed at its source and at its guard. */
export interface OutgoingEdges {
  /** Those of place `p` lie from `starts[p]` to `starts[p + 1]`. */
  readonly starts: Int32Array;
  readonly targets: Int32Array;
  /** The other place that a root must reach too, or `NONE`. */
  readonly partners: Int32Array;
}

export function sliceTo(targets: Iterable<number>, incoming: IncomingEdges): Slice {
  const { starts, sources, guards } = incoming;
  const places = new Int32Array(starts.length);
  const order = new Int32Array(starts.length);
  // Depth first, without recursion. Each edge takes two steps: its source, then its guard.
  const [stack, steps] = [new Int32Array(starts.length), new Int32Array(starts.length)];
  let count = 0;
  places[NONE] = -1;
  for (const target of targets) {
    if (places[target] !== 0) continue;
    let depth = 0;
    stack[0] = target;
    steps[0] = starts[target] * 2;
    places[target] = -1;
    while (depth >= 0) {
      const node = stack[depth];
      const end = starts[node + 1] * 2;
      let step = steps[depth];
      let next = NONE;
      while (step < end && places[next] !== 0) next = step & 1 ? guards[step++ >> 1] : sources[step++ >> 1];
      steps[depth] = step;
      if (places[next] === 0) {
        places[next] = -1;
        stack[++depth] = next;
        steps[depth] = starts[next] * 2;
      } else {
        order[count++] = node;
        places[node] = count;
        depth--;
      }
    }
  }
  places[NONE] = 0;
  const slice = { incoming, order: order.subarray(0, count), places };
  return { ...slice, outgoing: outgoingEdges(slice) };
}

function outgoingEdges({ incoming, order, places }: Omit<Slice, "outgoing">): OutgoingEdges {
  const { sources, guards } = incoming;
  // Counts are shifted by two, so that filling each place's range moves its start to where it belongs.
  const starts = new Int32Array(order.length + 3);
  for (let at = 0; at < order.length; at++) {
    for (let edge = incoming.starts[order[at]], end = incoming.starts[order[at] + 1]; edge < end; edge++) {
      if (sources[edge] === NONE) continue;
      starts[places[sources[edge]] + 2]++;
      if (guards[edge] !== NONE) starts[places[guards[edge]] + 2]++;
    }
  }
  for (let at = 1; at < starts.length; at++) starts[at] += starts[at - 1];
  const targets = new Int32Array(starts[starts.length - 1]);
  const partners = new Int32Array(targets.length);
  for (let at = 0; at < order.length; at++) {
    for (let edge = incoming.starts[order[at]], end = incoming.starts[order[at] + 1]; edge < end; edge++) {
      if (sources[edge] === NONE) continue;
      const source = places[sources[edge]];
      const slot = starts[source + 1]++;
      targets[slot] = at + 1;
      if (guards[edge] === NONE) continue;
      const guard = partners[slot] = places[guards[edge]];
      targets[starts[guard + 1]] = at + 1;
      partners[starts[guard + 1]++] = source;
    }
  }
  return { starts, targets, partners };
}
