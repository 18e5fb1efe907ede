import { append, compareText, remember, sortedUnique } from "../../model/collections.ts";
import type { Reached, Step } from "../../model/impact.ts";
import { isUnder } from "../../model/paths.ts";
import type { Seed } from "../diff/seeds.ts";
import { Kind, type NodeTable } from "../node_table.ts";
import type { IncomingEdges } from "./incoming_edges.ts";
import { solve } from "./reach_sets.ts";
import { shortestChains } from "./shortest_chains.ts";
import { sliceTo } from "./slice.ts";

/** For each of the root nodes that reaches a seed: why, by which chain, and which changed paths. */
export function findReached(
  roots: readonly number[],
  seeds: readonly Seed[],
  nodes: NodeTable,
  incoming: IncomingEdges,
): Map<number, Reached> {
  const reached = new Map<number, Reached>();
  for (
    const [under, group] of [...Map.groupBy(seeds, (seed) => seed.under ?? "")].sort(([a], [b]) => compareText(a, b))
  ) {
    const eligible = under === "" ? roots : roots.filter((root) => isUnder(nodes.path(root), under));
    for (const [root, found] of reachedBy(eligible, group, nodes, incoming)) {
      const earlier = reached.get(root);
      reached.set(root, earlier ? { ...earlier, paths: sortedUnique([...earlier.paths, ...found.paths]) } : found);
    }
  }
  return reached;
}

function* reachedBy(
  roots: readonly number[],
  seeds: readonly Seed[],
  nodes: NodeTable,
  incoming: IncomingEdges,
): Generator<[number, Reached]> {
  const firstSeeds = new Map<number, Seed>();
  const nodesByPath = new Map<string, number[]>();
  for (const seed of seeds) {
    if (!firstSeeds.has(seed.node)) firstSeeds.set(seed.node, seed);
    append(nodesByPath, seed.path, seed.node);
  }
  const steps = new Map<number, Step | undefined>();
  for (const sets of solve(sliceTo(firstSeeds.keys(), incoming), roots)) {
    const paths = new Map<number, string[]>();
    for (const path of [...nodesByPath.keys()].sort()) {
      for (const index of sets.reaching(nodesByPath.get(path)!)) append(paths, index, path);
    }
    for (const [index, chain] of shortestChains(sets, firstSeeds.keys(), nodes.columns.hashes)) {
      const { reason, tail } = firstSeeds.get(chain.at(-1)!)!;
      const all = [...chain.flatMap((node) => remember(steps, node, () => stepAt(node, nodes)) ?? []), ...tail];
      yield [sets.roots[index], { reason, via: withoutRepeats(withFiles(all)), paths: paths.get(index)! }];
    }
  }
}

const WHOLE_FILE_STEPS: Partial<Record<Kind, string>> = {
  [Kind.Test]: "(test file)",
  [Kind.Load]: "(load)",
  [Kind.Whole]: "(anything in it)",
  [Kind.Types]: "(types)",
  [Kind.File]: "(file)",
};

/** How a node shows in a chain. Those that only join others show as nothing. */
function stepAt(node: number, nodes: NodeTable): Step | undefined {
  const kind = nodes.kind(node);
  if (kind === Kind.Unit || kind === Kind.Live || kind === Kind.Eager) {
    return { file: nodes.path(node), unit: nodes.label(node), line: nodes.line(node) };
  }
  if (kind === Kind.Export) return { file: nodes.path(node), unit: nodes.label(node), line: 0 };
  // These are where the analysis widens, so they say why a chain jumps.
  if (kind === Kind.Member && /[*?]/.test(nodes.label(node))) return { file: "", unit: "(a computed member)", line: 0 };
  if (kind === Kind.Signal) return { file: "", unit: `(${nodes.label(node)})`, line: 0 };
  if (kind === Kind.Under) return { file: "", unit: `(anything under ${nodes.label(node) || "the root"})`, line: 0 };
  if (kind === Kind.Package) return { file: "", unit: `(imports ${nodes.label(node)})`, line: 0 };
  const unit = WHOLE_FILE_STEPS[kind];
  return unit === undefined ? undefined : { file: nodes.path(node), unit, line: 0 };
}

/** A step that is in no file is put in the one that leads to it. */
function withFiles(steps: readonly Step[]): Step[] {
  let file = "";
  return steps.map((step) => step.file === "" ? { ...step, file } : (file = step.file, step));
}

/** Drops a step that says no more than the next: the same unit again, or the file that the next is in. */
function withoutRepeats(steps: readonly Step[]): Step[] {
  return steps.filter(({ file, unit }, index) => {
    const next = steps[index + 1];
    const isWholeFile = unit === WHOLE_FILE_STEPS[Kind.Test] || unit === WHOLE_FILE_STEPS[Kind.Whole];
    // A signal that is only the next unit's name, as a linker's symbol is, explains no jump.
    if (next && unit.startsWith("(") && unit.endsWith(`:${next.unit})`)) return false;
    return next?.file !== file || (next.unit !== unit && !isWholeFile);
  });
}
