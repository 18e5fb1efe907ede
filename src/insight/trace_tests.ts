import { Kind, type NodeTable, NONE } from "../graph/node_table.ts";
import type { IncomingEdges } from "../graph/reach/incoming_edges.ts";
import { remember } from "../model/collections.ts";
import type { TestUnit } from "./code_file.ts";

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

const STEP_KINDS: readonly number[] = [Kind.Unit, Kind.Live, Kind.Eager, Kind.Load];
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
  const { hops, next } = walkBack(input, [...testNodes.values()].flat());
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
function walkBack(input: TraceInput, testNodes: readonly number[]): { hops: Int16Array; next: Int32Array } {
  const { nodes, incoming: { starts, sources, guards }, onlyDirect } = input;
  const { kinds, files, hashes } = nodes.columns;
  const hops = new Int16Array(nodes.size).fill(UNSEEN);
  const next = new Int32Array(nodes.size);
  const steps = new Int32Array(nodes.size);
  const isTest = new Uint8Array(nodes.size);
  for (const node of testNodes) isTest[node] = 1;
  const sides = new Map<number, boolean>();
  const isTestSide = (node: number) => remember(sides, files[node], () => input.isTestSide(nodes.path(node)));
  const isStep = (node: number, from: number) =>
    STEP_KINDS.includes(kinds[node]) && !isTest[node] &&
    // A class and its constructor, or a module and a name in it, are one step.
    (files[node] !== files[from] || (kinds[node] === Kind.Unit && kinds[from] !== Kind.Load)) && !isTestSide(node);

  const targets = [...new Set(input.targets)].filter((node) => node !== NONE);
  // Loading a module is no reference to what is in it.
  for (const node of targets) hops[node] = kinds[node] === Kind.Load && !isTestSide(node) ? 1 : 0;
  let current = targets.filter((node) => hops[node] === 0);
  for (let level = 0, step = 1; current.length > 0 || level === 0; level = Math.min(level + 1, UNSEEN - 1)) {
    const further = level === 0 ? targets.filter((node) => hops[node] === 1) : [];
    for (let wave = current; wave.length > 0; step++) {
      const nextWave: number[] = [];
      for (const node of wave) {
        if (hops[node] < level) continue;
        for (let edge = starts[node]; edge < starts[node + 1]; edge++) {
          const from = sources[edge];
          if (
            from === NONE || hops[from] < level || (onlyDirect && guards[edge] !== NONE && kinds[from] === Kind.Member)
          ) {
            continue;
          }
          // A file reaches all its tests and helpers, but that one of them is affected says nothing of the others.
          if (isTest[node] && kinds[from] !== Kind.Unit && kinds[from] !== Kind.Reference) continue;
          if (kinds[from] === Kind.Test && files[from] === files[node] && kinds[node] !== Kind.Reference) continue;
          const reached = isStep(from, node) ? level + 1 : level;
          if (reached > level && onlyDirect) continue;
          if (reached < hops[from]) {
            [hops[from], next[from], steps[from]] = [reached, node, step];
            (reached > level ? further : nextWave).push(from);
          } else if (reached === hops[from] && steps[from] === step && hashes[node] < hashes[next[from]]) {
            next[from] = node;
          }
        }
      }
      wave = nextWave;
    }
    current = onlyDirect ? [] : further;
  }
  return { hops, next };
}
