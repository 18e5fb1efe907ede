import type { Seed } from "../graph/diff/seeds.ts";
import { Kind, type NodeTable, NONE } from "../graph/node_table.ts";
import type { IncomingEdges } from "../graph/reach/incoming_edges.ts";
import { dialectOf } from "../languages/registry.ts";
import { compareText, remember } from "../model/collections.ts";
import type { Reached } from "../model/impact.ts";
import { testIdOf } from "../model/test_id.ts";
import type { TestUnit } from "./test_units.ts";
import { edgeWeight, FILENAME_WEIGHT } from "./file_likeness.ts";
import { rounded } from "./rounded.ts";
import { runnerName } from "./runner_name.ts";
import { type Trace, traceTests } from "./trace_tests.ts";

export interface ScoredTest {
  readonly test_id: string;
  readonly file_path: string;
  readonly name: string;
  readonly reason: string;
  readonly score: number;
  readonly source: "direct" | "import_graph" | "co_change" | "plan" | "fallback";
}

type Claim = Pick<ScoredTest, "reason" | "score" | "source">;

/** The graph that tests are scored on. */
export interface ScoringGraph {
  readonly nodes: NodeTable;
  readonly incoming: IncomingEdges;
  isTestSide(path: string): boolean;
}

/** Gathers the reasons to run each test, and keeps its best. */
export class TestScores {
  /** By file, then by id within it; "" is a file whose tests we cannot tell apart. */
  readonly #claims = new Map<string, Map<string, Claim>>();

  /** `tests` has the tests of every file that will be mentioned. */
  constructor(readonly graph: ScoringGraph, readonly tests: ReadonlyMap<string, readonly TestUnit[]>) {}

  /** Narrows the files that reach the seeds to the tests that do. */
  addReached(reached: ReadonlyMap<string, Reached>, seeds: readonly Seed[]): void {
    const { nodes, isTestSide } = this.graph;
    // That a test file was edited says nothing of which of its tests were.
    const targets = seeds.filter(({ node, path }) => nodes.kind(node) !== Kind.Test || nodes.path(node) !== path);
    const seedAt = new Map(targets.toReversed().map((seed) => [seed.node, seed]));
    const traces = traceTests({ ...this.graph, targets: seedAt.keys(), tests: this.#testsIn(reached.keys()) });
    const entryPaths = new Map<number, string>();
    for (const [path, { reason, via, paths }] of reached) {
      const claims = new Map<Trace, Claim>();
      const claimFor = (trace: Trace) =>
        remember(claims, trace, () => {
          const seed = seedAt.get(trace.target)!;
          const entry = remember(entryPaths, trace.entry, () => nodes.path(trace.entry));
          return claimOf(path, seed.reason, seed.path, entry || seed.path, trace.hops);
        });
      const found = traces.get(path)!;
      for (const [id, trace] of found) this.#claim(path, id, claimFor(trace));
      if (found.size > 0) continue;
      const between = via.slice(0, -1).filter(({ file }) => !isTestSide(file));
      this.addFile(path, claimOf(path, reason, paths[0], between[0]?.file ?? paths[0], between.length));
    }
  }

  /** Adds the tests in `files` that refer to `partner`, which tends to change with `changed`. */
  addPartner(changed: string, partner: string, files: Iterable<string>): void {
    const targets = unitNodesOf(this.graph.nodes, partner);
    for (const [path, found] of traceTests({ ...this.graph, targets, tests: this.#testsIn(files), onlyDirect: true })) {
      const reason = `tests ${partner}, which often changes with ${changed}`;
      const claim: Claim = { reason, score: rounded(0.5 * edgeWeight(path, partner)), source: "co_change" };
      for (const id of found.keys()) this.#claim(path, id, claim);
    }
  }

  addNamesake(path: string, changed: string): void {
    this.addFile(path, { reason: `is named after ${changed}`, score: FILENAME_WEIGHT, source: "direct" });
  }

  addFile(path: string, claim: Claim): void {
    const tests = this.tests.get(path) ?? [];
    for (const id of tests.length === 0 ? [""] : tests.map(({ id }) => id)) this.#claim(path, id, claim);
  }

  /** Best first, with `others` among them. */
  rows(others: readonly ScoredTest[] = []): ScoredTest[] {
    const rows = [...others];
    for (const [file_path, claims] of this.#claims) {
      for (const [id, { reason, score, source }] of claims) {
        rows.push({
          test_id: testIdOf(file_path, id || undefined),
          file_path,
          name: runnerName(file_path, id),
          reason,
          score,
          source,
        });
      }
    }
    return rows.sort((a, b) => b.score - a.score || compareText(a.test_id, b.test_id));
  }

  #claim(path: string, id: string, claim: Claim): void {
    const claims = remember(this.#claims, path, () => new Map<string, Claim>());
    if (claim.score > (claims.get(id)?.score ?? -1)) claims.set(id, claim);
  }

  #testsIn(paths: Iterable<string>): Map<string, readonly TestUnit[]> {
    return new Map([...paths].map((path) => [path, this.tests.get(path) ?? []]));
  }
}

function claimOf(testPath: string, reason: string, changed: string, entry: string, hops: number): Claim {
  if (!dialectOf(changed)) return { reason, score: 1, source: "plan" };
  const weight = edgeWeight(testPath, entry);
  if (hops === 0) return { reason, score: weight, source: "direct" };
  const through = entry === changed ? "" : `, through ${entry}`;
  return {
    reason: reason + through,
    score: Math.max(1e-4, rounded(0.45 * 0.88 ** hops * weight)),
    source: "import_graph",
  };
}

/** The nodes that a test reaches by referring to something in the file. */
export function unitNodesOf(nodes: NodeTable, path: string): number[] {
  const file = nodes.findIn(Kind.File, path);
  const { files, kinds } = nodes.columns;
  const found: number[] = [];
  for (let node = file === NONE ? -1 : files.indexOf(file); node >= 0; node = files.indexOf(file, node + 1)) {
    if (kinds[node] === Kind.Unit || kinds[node] === Kind.Live || kinds[node] === Kind.Eager) found.push(node);
  }
  return found;
}
