import { IntList } from "../int_list.ts";
import { NONE } from "../node_table.ts";
import type { ReachSets } from "./reach_sets.ts";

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
  const { bits, width, roots, slice: { order, places, incoming: { starts, sources, guards } } } = sets;
  const seen = new Int32Array(bits.length);
  // A record says: these roots go from its node on to `next`. It is the previous record of that node, `next`, the bits.
  const records = new IntList();
  const lastRecord = new Int32Array(order.length + 1);
  const levelOf = new Int32Array(order.length + 1);
  records.push(0);
  const pending = new Int32Array(width);
  const fresh = new Int32Array(width);
  const rootIndexes = new Map(roots.map((root, index) => [root, index]));
  let [level, frontier] = [1, [] as number[]];

  const arrive = (node: number, next: number): void => {
    const place = places[node];
    if (levelOf[place] !== level) frontier.push(node);
    levelOf[place] = level;
    records.push(lastRecord[place]);
    lastRecord[place] = records.length - 1;
    records.push(next);
    records.pushAll(fresh);
    for (let word = 0; word < width; word++) seen[place * width + word] |= fresh[word];
  };
  for (const target of new Set(targets)) {
    fresh.set(bits.subarray(places[target] * width, (places[target] + 1) * width));
    if (fresh.every((word) => word === 0)) continue;
    fresh.forEach((word, at) => pending[at] |= word);
    arrive(target, NONE);
  }
  const found: number[] = [];
  while (frontier.length > 0) {
    for (const node of frontier) {
      const index = rootIndexes.get(node);
      if (index === undefined || !(seen[places[node] * width + (index >> 5)] & pending[index >> 5] & 1 << index)) {
        continue;
      }
      pending[index >> 5] &= ~(1 << index);
      found.push(index);
    }
    const current = frontier.sort((a, b) => hashes[a] - hashes[b]);
    // Bits that arrive during this level must wait for the next.
    const waiting = new Int32Array(current.length * width);
    current.forEach((node, at) => {
      for (let word = 0; word < width; word++) {
        waiting[at * width + word] = seen[places[node] * width + word] & pending[word];
      }
    });
    [level, frontier] = [level + 1, []];
    current.forEach((node, at) => {
      let isWaiting = 0;
      for (let word = 0; word < width; word++) isWaiting |= waiting[at * width + word];
      for (let edge = starts[node]; isWaiting !== 0 && edge < starts[node + 1]; edge++) {
        const from = places[sources[edge]] * width;
        const by = guards[edge] === NONE ? from : places[guards[edge]] * width;
        let any = 0;
        for (let word = 0; word < width; word++) {
          any |= fresh[word] = waiting[at * width + word] & bits[from + word] & bits[by + word] & ~seen[from + word];
        }
        if (any !== 0) arrive(sources[edge], node);
      }
    });
  }

  const { values } = records;
  return new Map(found.map((index) => {
    const chain: number[] = [];
    for (let node = roots[index]; node !== NONE;) {
      chain.push(node);
      let record = lastRecord[places[node]];
      while (!(values[record + 2 + (index >> 5)] & 1 << index)) record = values[record];
      node = values[record + 1];
    }
    return [index, chain];
  }));
}
