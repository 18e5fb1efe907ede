import { IntList } from "../int_list.ts";
import { NONE } from "../node_table.ts";
import { EMPTY, type ReachSets } from "./reach_sets.ts";

/**
 * For each root that reaches a target, by its index: the nodes from the root to the nearest target, along edges that
 * hold for that root. It searches breadth first from the targets, for all roots at once. Ties go to the lower hash,
 * since node ids depend on the history of the cache.
 */
export function shortestChains(
  sets: ReachSets,
  targets: Iterable<number>,
  hashes: Float64Array,
): Map<number, number[]> {
  const search = new Search(sets);
  for (const target of new Set(targets)) search.start(target);
  while (search.step(hashes));
  return new Map(search.found.map((index) => [index, search.chainOf(index)]));
}

/** Sets in the pool are never changed here, so places and records can share them. */
class Search {
  readonly found: number[] = [];
  /** The roots that have come to each place so far. */
  readonly #seen: Int32Array;
  /** A record is three integers: the place's previous record, the node to go on to, and the roots that go there. */
  readonly #records = new IntList();
  readonly #lastRecord: Int32Array;
  readonly #isInFrontier: Uint8Array;
  readonly #rootIndexes: Map<number, number>;
  /** The roots that reach a target and have no chain yet. */
  readonly #pending: Int32Array;
  #frontier: number[] = [];

  constructor(readonly sets: ReachSets) {
    this.#seen = new Int32Array(sets.starts.length);
    this.#lastRecord = new Int32Array(sets.starts.length);
    this.#isInFrontier = new Uint8Array(sets.starts.length);
    this.#rootIndexes = new Map(sets.roots.map((root, index) => [root, index]));
    this.#pending = new Int32Array(sets.width);
    this.#records.push(0);
  }

  start(target: number): void {
    const { starts, slice, pool, width } = this.sets;
    const roots = starts[slice.places[target]];
    if (roots === EMPTY) return;
    for (let word = 0; word < width; word++) this.#pending[word] |= pool.values[roots + word];
    this.#arrive(target, NONE, roots);
  }

  /** Goes one edge further from the targets, and says whether there is more to find. */
  step(hashes: Float64Array): boolean {
    const { places } = this.sets.slice;
    const current = this.#frontier;
    for (const node of current) {
      this.#isInFrontier[places[node]] = 0;
      const index = this.#rootIndexes.get(node);
      if (
        index === undefined || !this.#holds(this.#seen[places[node]], index) ||
        !(this.#pending[index >> 5] & 1 << index)
      ) continue;
      this.#pending[index >> 5] &= ~(1 << index);
      this.found.push(index);
    }
    if (current.length === 0 || this.#pending.every((word) => word === 0)) return false;
    current.sort((a, b) => hashes[a] - hashes[b]);
    // Roots that arrive during this step must wait for the next.
    const waiting = current.map((node) => this.#seen[places[node]]);
    this.#frontier = [];
    for (let at = 0; at < current.length; at++) this.#expand(current[at], waiting[at]);
    return true;
  }

  chainOf(index: number): number[] {
    const { values } = this.#records;
    const chain: number[] = [];
    for (let node = this.sets.roots[index]; node !== NONE;) {
      chain.push(node);
      let record = this.#lastRecord[this.sets.slice.places[node]];
      while (!this.#holds(values[record + 2], index)) record = values[record];
      node = values[record + 1];
    }
    return chain;
  }

  #expand(node: number, waiting: number): void {
    const { sets, sets: { starts, width, full, slice: { places, incoming } } } = this;
    const pending = this.#pending;
    for (let edge = incoming.starts[node], end = incoming.starts[node + 1]; edge < end; edge++) {
      const source = incoming.sources[edge];
      const from = starts[places[source]];
      const seen = this.#seen[places[source]];
      const by = incoming.guards[edge] === NONE ? from : starts[places[incoming.guards[edge]]];
      if (seen === from || seen === waiting || by === EMPTY || from === EMPTY) continue;
      if (seen === EMPTY && from === full && by === full) this.#arrive(source, node, waiting);
      else if (seen === EMPTY && waiting === full && (by === from || by === full)) this.#arrive(source, node, from);
      else {
        let bits = sets.pool.values;
        let word = 0;
        while (
          word < width &&
          !(bits[waiting + word] & bits[from + word] & bits[by + word] & pending[word] & ~bits[seen + word])
        ) word++;
        if (word === width) continue;
        const fresh = sets.newSet();
        bits = sets.pool.values;
        for (; word < width; word++) {
          bits[fresh + word] = bits[waiting + word] & bits[from + word] & bits[by + word] & ~bits[seen + word];
        }
        this.#arrive(source, node, fresh);
      }
    }
  }

  #arrive(node: number, next: number, roots: number): void {
    const { sets } = this;
    const place = sets.slice.places[node];
    if (this.#isInFrontier[place] === 0) this.#frontier.push(node);
    this.#isInFrontier[place] = 1;
    this.#records.push(this.#lastRecord[place]);
    this.#lastRecord[place] = this.#records.length - 1;
    this.#records.push(next);
    this.#records.push(roots);
    const seen = this.#seen[place];
    const all = this.#seen[place] = seen === EMPTY ? roots : sets.newSet();
    const bits = sets.pool.values;
    for (let word = 0; seen !== EMPTY && word < sets.width; word++) {
      bits[all + word] = bits[seen + word] | bits[roots + word];
    }
  }

  #holds(set: number, index: number): boolean {
    return (this.sets.pool.values[set + (index >> 5)] & 1 << index) !== 0;
  }
}
