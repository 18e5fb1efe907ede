import { Kind, type NodeColumns, type NodeTable, NONE } from "../graph/node_table.ts";
import type { IncomingEdges } from "../graph/reach/incoming_edges.ts";
import { remember } from "../model/collections.ts";
import type { TestUnit } from "./test_units.ts";

/** How a test comes to some code. */
export interface Trace {
  /** The units and modules under test that lie between. 0 is a direct reference. */
  readonly hops: number;
  /** The first of them, or with no hops the target. */
  readonly entry: number;
  readonly target: number;
}

export interface TraceInput {
  readonly nodes: NodeTable;
  readonly incoming: IncomingEdges;
  readonly targets: Iterable<number>;
  /** The tests of each test file that is of interest. */
  readonly tests: ReadonlyMap<string, readonly TestUnit[]>;
  isTestSide(path: string): boolean;
  /** Only direct references, and no member that is matched by its name alone. */
  readonly onlyDirect?: boolean;
}

const UNSEEN = 0x7fff;

/**
 * Narrows from test files to their tests. The planner's reach has already said which files reach the targets, so this
 * walks back once with no guards, which can only add tests, and counts the hops.
 */
export function traceTests(input: TraceInput): Map<string, Map<string, Trace>> {
  const { nodes, tests } = input;
  const testNodes = new Map(
    [...tests].map(([path, units]) => [path, units.map(({ name }) => nodes.findIn(Kind.Unit, path, name))]),
  );
  const { hops, next } = new BackwardWalk(input, [...testNodes.values()].flat());
  const { hashes } = nodes.columns;
  const traces = new Map<number, Trace>();
  const traceFrom = (start: number): Trace | undefined => {
    if (start === NONE || hops[start] === UNSEEN) return undefined;
    let entry = start;
    while (next[entry] !== NONE && hops[next[entry]] === hops[start]) entry = next[entry];
    return remember(traces, entry, () => {
      let target = entry;
      while (next[target] !== NONE) target = next[target];
      return { hops: hops[entry], entry, target };
    });
  };
  const nearest = (...found: (Trace | undefined)[]) =>
    found.filter((trace) => trace !== undefined).sort((a, b) =>
      a.hops - b.hops || hashes[a.entry] - hashes[b.entry]
    )[0];

  return new Map([...tests].map(([path, units]) => {
    const file = nearest(...[Kind.Test, Kind.Load].map((kind) => traceFrom(nodes.findIn(kind, path))));
    const byTest = new Map<string, Trace>();
    units.forEach(({ id, holder }, at) => {
      const setUp = holder === undefined ? undefined : traceFrom(nodes.findIn(Kind.Live, path, holder));
      const trace = nearest(traceFrom(testNodes.get(path)![at]), setUp, file);
      if (trace) byTest.set(id, trace);
    });
    return [path, byTest];
  }));
}

/** Breadth first by hops. Ties go to the lower hash, since node ids depend on the history of the cache. */
class BackwardWalk {
  readonly hops: Int16Array;
  /** The node that each leads on to. */
  readonly next: Int32Array;
  /** The wave that found each node. */
  readonly #foundIn: Int32Array;
  readonly #isTest: Uint8Array;
  /** By file: 0 until asked, then 1 for the code under test and 2 for the tests' side. */
  readonly #sides: Uint8Array;
  readonly #columns: NodeColumns;
  #waves = 0;
  #further: number[] = [];

  constructor(readonly input: TraceInput, testNodes: readonly number[]) {
    const { size, columns } = input.nodes;
    this.#columns = columns;
    this.hops = new Int16Array(size).fill(UNSEEN);
    [this.next, this.#foundIn] = [new Int32Array(size), new Int32Array(size)];
    [this.#isTest, this.#sides] = [new Uint8Array(size), new Uint8Array(size)];
    for (const node of testNodes) this.#isTest[node] = 1;
    this.hops[NONE] = -1;

    let wave: number[] = [];
    for (const node of new Set(input.targets)) {
      if (node === NONE) continue;
      // Loading a module is no reference to what is in it.
      this.hops[node] = columns.kinds[node] === Kind.Load && this.#isUnderTest(node) ? 1 : 0;
      (this.hops[node] === 0 ? wave : this.#further).push(node);
    }
    for (let level = 0; level < UNSEEN - 1 && wave.length + this.#further.length > 0; level++) {
      while (wave.length > 0) wave = this.#expand(wave, level);
      [wave, this.#further] = [input.onlyDirect ? [] : this.#further, []];
    }
  }

  /** Gives the nodes that lead to these in no more hops, and keeps those that take one more for the next level. */
  #expand(wave: readonly number[], level: number): number[] {
    const { hops, next, input: { onlyDirect, incoming: { starts, sources } } } = this;
    const { kinds, files, hashes } = this.#columns;
    const [foundIn, isTest, number] = [this.#foundIn, this.#isTest, ++this.#waves];
    const found: number[] = [];
    for (const node of wave) {
      if (hops[node] < level) continue;
      for (let edge = starts[node], end = starts[node + 1]; edge < end; edge++) {
        const from = sources[edge];
        if (hops[from] <= level && foundIn[from] !== number) continue;
        const kind = kinds[from];
        if (onlyDirect && kind === Kind.Member) continue;
        // A file reaches all its tests and helpers, but that one of them is affected says nothing of the others.
        if (isTest[node] === 1 && kind !== Kind.Unit && kind !== Kind.Reference) continue;
        if (kind === Kind.Test && files[from] === files[node] && kinds[node] !== Kind.Reference) continue;
        // A class and its constructor, or a module and a name in it, are one step.
        const isStep = (kind === Kind.Unit || kind === Kind.Live || kind === Kind.Eager || kind === Kind.Load) &&
          (files[from] !== files[node] || (kind === Kind.Unit && kinds[node] !== Kind.Load)) &&
          isTest[from] === 0 && this.#isUnderTest(from);
        const distance = isStep ? level + 1 : level;
        if (distance < hops[from] && !(isStep && onlyDirect)) {
          hops[from] = distance;
          next[from] = node;
          foundIn[from] = number;
          (isStep ? this.#further : found).push(from);
        } else if (distance === hops[from] && foundIn[from] === number && hashes[node] < hashes[next[from]]) {
          next[from] = node;
        }
      }
    }
    return found;
  }

  #isUnderTest(node: number): boolean {
    const file = this.#columns.files[node];
    return (this.#sides[file] ||= this.input.isTestSide(this.input.nodes.path(node)) ? 2 : 1) === 1;
  }
}
