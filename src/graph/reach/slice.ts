import { NONE } from "../node_table.ts";
import type { IncomingEdges } from "./incoming_edges.ts";

/** The nodes that can lead to some targets. Only these need a set of tests. */
export interface Slice {
  readonly incoming: IncomingEdges;
  /** Cycles aside, each node comes after all that lead to it. */
  readonly order: Int32Array;
  /** Each node's place in `order`, from 1; 0 for a node outside the slice. */
  readonly places: Int32Array;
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
  return { incoming, order: order.subarray(0, count), places };
}
