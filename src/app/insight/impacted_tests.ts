import type { Seed } from "../../graph/diff/seeds.ts";
import type { Graph } from "../../graph/graph.ts";
import { Kind, type NodeTable } from "../../graph/node_table.ts";
import type { IncomingEdges } from "../../graph/reach/incoming_edges.ts";
import { stemOf } from "../../insight/file_likeness.ts";
import { tellingPartners } from "../../insight/history/co_change.ts";
import type { History } from "../../insight/history/history.ts";
import { type ScoredTest, TestScores } from "../../insight/score_tests.ts";
import { TestSide } from "../../insight/test_side.ts";
import { dialectOf } from "../../languages/registry.ts";
import type { Reached } from "../../model/impact.ts";
import type { Decision } from "../../model/plan.ts";
import type { FileVersion } from "../../model/snapshot.ts";
import type { Analysis } from "../code_index.ts";
import type { PlanRun } from "../test_plan.ts";
import type { ToolContext } from "../tools/tool.ts";
import { warmIndex } from "../tools/warm_index.ts";
import { CodeFiles } from "./code_files.ts";

/** What is known of a change, file by file. */
export interface FileImpact {
  readonly graph: Graph;
  readonly incoming: IncomingEdges;
  readonly seeds: readonly Seed[];
  readonly reached: ReadonlyMap<string, Reached>;
  /** What the planner runs for reasons of its own. */
  readonly planned: readonly Decision[];
  /** The paths whose meaning changed. */
  readonly changed: readonly string[];
  /** Versions that are newer than the graph's. */
  readonly edits: ReadonlyMap<string, FileVersion | null>;
}

/** The tests behind a plan, best first. Every target that the plan selects is among them. */
export async function testsOfPlan(context: ToolContext, run: PlanRun, history: History): Promise<ScoredTest[]> {
  const { plan, named: { change } } = run;
  const selected = plan.decisions.filter(({ selected }) => selected);
  if (!run.analysis) return selected.map(declaredRow);
  const { impact, comparison, seeds } = run.analysis as Analysis;
  const edited = new Set(impact.units.map(({ path }) => path));
  return await impactedTests(context, history, {
    graph: comparison.head,
    incoming: comparison.incoming,
    seeds,
    reached: impact.reached,
    planned: selected.filter(({ test_id, kind }) =>
      plan.verdict === "full_suite" || kind !== "discovered" || !impact.reached.has(test_id)
    ),
    changed: [...edited],
    edits: change.head.edits,
  });
}

export async function impactedTests(context: ToolContext, history: History, impact: FileImpact): Promise<ScoredTest[]> {
  const { graph, graph: { nodes }, incoming, reached, planned } = impact;
  const testSide = new TestSide(graph);
  const isTestSide = (path: string) => testSide.has(path);
  const usersOf = (path: string) => filesNaming(path, nodes, incoming).filter((user) => testSide.testFiles.has(user));
  const changed = impact.changed.filter((path) => !isTestSide(path));

  const pairs = changed.flatMap((path) =>
    tellingPartners(history, path, (partner) => !!dialectOf(partner) && !isTestSide(partner))
      .filter((partner) => !changed.includes(partner))
      .map((partner) => ({ path, partner, users: usersOf(partner) }))
  );
  const stems = Map.groupBy(changed, stemOf);
  const alike = [...testSide.testFiles].filter((path) =>
    isTestSide(path) && stems.has(stemOf(path)) && !reached.has(path)
  );
  const namesakes = alike.length === 0 ? [] : namingNoCode(alike, nodes, incoming, isTestSide);

  const discovered = planned.filter(({ kind }) => kind === "discovered");
  const paths = [
    ...reached.keys(),
    ...discovered.map(({ test_id }) => test_id),
    ...pairs.flatMap(({ users }) => users),
    ...namesakes,
  ];
  const scores = new TestScores({ nodes, incoming, isTestSide }, await testsIn(context, new Set(paths), impact));
  scores.addReached(reached, impact.seeds);
  for (const { test_id, reason } of discovered) scores.addFile(test_id, { reason, score: 1, source: "plan" });
  for (const { path, partner, users } of pairs) scores.addPartner(path, partner, users);
  for (const path of namesakes) scores.addNamesake(path, stems.get(stemOf(path))![0]);
  return scores.rows(planned.filter(({ kind }) => kind !== "discovered").map(declaredRow));
}

export async function testsIn(
  context: ToolContext,
  paths: Iterable<string>,
  { graph, edits }: Pick<FileImpact, "graph" | "edits">,
) {
  const versions = [...paths].flatMap((path) => {
    const version = edits.get(path) ?? graph.ledger().files.get(path);
    return version ? [[path, version] as const] : [];
  });
  const files = await context.checkout.warm(CodeFiles).of(warmIndex(context), versions);
  return new Map([...files].map(([path, { tests }]) => [path, tests]));
}

/** A manifest's target has no file of its own. */
function declaredRow({ test_id, reason }: Decision): ScoredTest {
  return { test_id, file_path: "", name: test_id, reason, score: 1, source: "plan" };
}

/** The files that import this one, or use a name that it defines. */
function filesNaming(path: string, nodes: NodeTable, { starts, sources }: IncomingEdges): string[] {
  const types = nodes.findIn(Kind.Types, path);
  const users = [...new Set(sources.subarray(starts[types], starts[types + 1]))];
  return users.filter((node) => nodes.kind(node) === Kind.Types).map((node) => nodes.path(node));
}

function namingNoCode(
  tests: string[],
  nodes: NodeTable,
  incoming: IncomingEdges,
  isTestSide: (path: string) => boolean,
) {
  const open = new Map(tests.map((path) => [nodes.findIn(Kind.Types, path), path]));
  for (const types of nodes.ofKind(Kind.Types)) {
    for (const user of incoming.sources.subarray(incoming.starts[types], incoming.starts[types + 1])) {
      if (open.has(user) && !isTestSide(nodes.path(types))) open.delete(user);
    }
  }
  return [...open.values()];
}
