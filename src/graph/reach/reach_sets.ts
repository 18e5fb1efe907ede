import { NONE } from "../node_table.ts";
import type { Slice } from "./slice.ts";

/** The most memory that one batch's sets may take, in 32-bit words. More roots are solved in more batches. */
const MAX_WORDS = 16 * 1024 * 1024;

/** For each node of a slice, which of some roots reach it, as bits. */
export class ReachSets {
  /** How many words one set has. */
  readonly width: number;
  /** The set of the node at place `p` starts at `p * width`. Place 0 stays empty. */
  readonly bits: Int32Array;

  /** Solves the least sets that satisfy every edge. Bit `i` stands for `roots[i]`, which must be in the slice. */
  constructor(readonly slice: Slice, readonly roots: readonly number[]) {
    this.width = Math.ceil(roots.length / 32);
    this.bits = new Int32Array((slice.order.length + 1) * this.width);
    // When each set last grew, and when it was last brought up to date, by a clock that ticks as sets grow.
    const [grewAt, seenAt] = [new Int32Array(slice.order.length + 1), new Int32Array(slice.order.length + 1)];
    roots.forEach((root, index) => {
      this.bits[slice.places[root] * this.width + (index >> 5)] |= 1 << index;
      grewAt[slice.places[root]] = 1;
    });
    for (let clock = 1, last = 0; clock !== last;) {
      last = clock;
      clock = this.#sweep(grewAt, seenAt, clock);
    }
  }

  /** The indexes in `roots` of those that reach any of the nodes, in order. */
  reaching(nodes: Iterable<number>): number[] {
    const union = new Int32Array(this.width);
    for (const node of nodes) {
      const start = this.slice.places[node] * this.width;
      for (let word = 0; word < this.width; word++) union[word] |= this.bits[start + word];
    }
    const indexes: number[] = [];
    union.forEach((bits, word) => {
      for (; bits !== 0; bits &= bits - 1) indexes.push(word * 32 + 31 - Math.clz32(bits & -bits));
    });
    return indexes;
  }

  #sweep(grewAt: Int32Array, seenAt: Int32Array, clock: number): number {
    const { bits, width, slice: { order, places, incoming: { starts, sources, guards } } } = this;
    for (let place = 1; place <= order.length; place++) {
      const node = order[place - 1];
      const seen = seenAt[place];
      const to = place * width;
      let grew = 0;
      for (let edge = starts[node], end = starts[node + 1]; edge < end; edge++) {
        const source = places[sources[edge]];
        if (grewAt[source] === 0) continue;
        const from = source * width;
        if (guards[edge] === NONE) {
          if (grewAt[source] <= seen) continue;
          for (let word = 0; word < width; word++) {
            grew |= bits[from + word] & ~bits[to + word];
            bits[to + word] |= bits[from + word];
          }
        } else {
          const guard = places[guards[edge]];
          if (grewAt[source] <= seen && grewAt[guard] <= seen) continue;
          for (let word = 0, by = guard * width; word < width; word++) {
            const both = bits[from + word] & bits[by + word];
            grew |= both & ~bits[to + word];
            bits[to + word] |= both;
          }
        }
      }
      seenAt[place] = clock;
      if (grew !== 0) grewAt[place] = ++clock;
    }
    return clock;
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
