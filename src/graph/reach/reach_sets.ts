import { IntList } from "../int_list.ts";
import { NONE } from "../node_table.ts";
import type { Slice } from "./slice.ts";

/** The most memory that one batch's sets may take, in 32-bit words. More roots are solved in more batches. */
const MAX_WORDS = 64 * 1024 * 1024;

/** Where the set of no roots starts. */
export const EMPTY = 0;

/**
 * For each node of a slice, which of some roots reach it, as bits. In a tangled repository most nodes are reached by
 * every root. Those share one set, and that spreads first and with no work on bits.
 */
export class ReachSets {
  /** How many words one set has. */
  readonly width: number;
  /** Where the set of all roots starts. */
  readonly full: number;
  /** The sets, one after another. */
  readonly pool: IntList = new IntList();
  /** Where the set of the node at each place starts. Place 0 stays empty. */
  readonly starts: Int32Array;

  /** Solves the least sets that satisfy every edge. Bit `i` stands for `roots[i]`, which must be in the slice. */
  constructor(readonly slice: Slice, readonly roots: readonly number[]) {
    const width = this.full = this.width = Math.ceil(roots.length / 32);
    this.starts = new Int32Array(slice.order.length + 1);
    this.newSet();
    this.pool.values.fill(-1, this.newSet(), 2 * width);
    this.pool.values[2 * width - 1] = -1 >>> -roots.length;
    const isPending = new Uint8Array(this.starts.length);
    roots.forEach((root, index) => {
      const place = slice.places[root];
      const start = this.starts[place] ||= this.newSet();
      this.pool.values[start + (index >> 5)] |= 1 << index;
      isPending[place] = 1;
    });
    // Sources come before their targets, so one pass settles all but cycles.
    for (let place = isPending.indexOf(1); place >= 0;) {
      isPending[place] = 0;
      this.#spread(place, isPending);
      const next = isPending.indexOf(1, place);
      place = next >= 0 ? next : isPending.indexOf(1);
    }
  }

  /** Adds an empty set to the pool, and gives its start. It may replace `pool.values`. */
  newSet(): number {
    this.pool.reserve(this.width);
    return (this.pool.length += this.width) - this.width;
  }

  /** The indexes in `roots` of those that reach any of the nodes, in order. */
  reaching(nodes: Iterable<number>): number[] {
    const union = new Int32Array(this.width);
    for (const node of nodes) {
      const start = this.starts[this.slice.places[node]];
      for (let word = 0; word < this.width; word++) union[word] |= this.pool.values[start + word];
    }
    const indexes: number[] = [];
    union.forEach((bits, word) => {
      for (; bits !== 0; bits &= bits - 1) indexes.push(word * 32 + 31 - Math.clz32(bits & -bits));
    });
    return indexes;
  }

  /** Passes a place's roots on along its edges, and those of each place that this fills up. */
  #spread(first: number, isPending: Uint8Array): void {
    const { starts, width, full, slice: { outgoing } } = this;
    const filled = [first];
    for (let place = filled.pop(); place !== undefined; place = filled.pop()) {
      const from = starts[place];
      for (let edge = outgoing.starts[place], end = outgoing.starts[place + 1]; edge < end; edge++) {
        const target = outgoing.targets[edge];
        if (starts[target] === full) continue;
        const by = outgoing.partners[edge] === NONE ? from : starts[outgoing.partners[edge]];
        if (by === EMPTY) continue;
        let lacking = 0;
        if (from !== full || by !== full) {
          const to = starts[target] ||= this.newSet();
          const bits = this.pool.values;
          let gained = 0;
          for (let word = 0; word < width; word++) {
            const both = bits[from + word] & bits[by + word];
            gained |= both & ~bits[to + word];
            lacking |= (bits[to + word] |= both) ^ bits[full + word];
          }
          if (gained === 0) continue;
        }
        isPending[target] = lacking === 0 ? 0 : 1;
        if (lacking !== 0) continue;
        starts[target] = full;
        filled.push(target);
      }
    }
  }
}

/** Solves for those of `roots` that are in the slice, in as many batches as memory asks for. */
export function* solve(slice: Slice, roots: readonly number[]): Generator<ReachSets> {
  const inSlice = roots.filter((root) => slice.places[root] !== 0);
  const batch = 32 * Math.max(1, Math.floor(MAX_WORDS / (slice.order.length + 1)));
  for (let start = 0; start < inSlice.length; start += batch) {
    yield new ReachSets(slice, inSlice.slice(start, start + batch));
  }
}
