import type { Seed } from "../../../graph/diff/seeds.ts";
import { type Graph, testsOf } from "../../../graph/graph.ts";
import { qualifiedNames } from "../../../graph/link/file_scope.ts";
import { Kind } from "../../../graph/node_table.ts";
import { findReached } from "../../../graph/reach/find_reached.ts";
import { incomingEdges } from "../../../graph/reach/incoming_edges.ts";
import { unitsCalled } from "../../../insight/code_file.ts";
import type { History } from "../../../insight/history/history.ts";
import { type ScoredTest, unitNodesOf } from "../../../insight/score_tests.ts";
import { choiceHint } from "../../../model/nearest.ts";
import { isUnder } from "../../../model/paths.ts";
import type { Snapshot } from "../../../model/snapshot.ts";
import { UserError } from "../../../model/user_error.ts";
import { extractorFor } from "../../extractor_plugins.ts";
import { currentBranch } from "../../insight/branch.ts";
import { CodeFiles } from "../../insight/code_files.ts";
import { impactedTests, testsOfPlan } from "../../insight/impacted_tests.ts";
import { indexedSnapshot, noteIndexed, snapshotToQuery } from "../../insight/indexed_state.ts";
import { type LoadedManifest, loadManifest } from "../../load_manifest.ts";
import { planChange } from "../../test_plan.ts";
import type { NamedChange, Workspace } from "../../workspace.ts";
import { ToolFailure } from "../failure_of.ts";
import { knownHistory } from "../known_history.ts";
import type { Handler, ToolContext } from "../tool.ts";
import { warmIndex } from "../warm_index.ts";
import { planContext } from "./plans.ts";

export const diffImpact: Handler<{ ref?: string; auto_update: boolean }> = async (args, context) => {
  const { workspace } = context.checkout;
  if (!args.auto_update && !indexedSnapshot(workspace)) throw ToolFailure.noData();
  const asking = currentBranch(workspace.git);
  const [branch, named, manifest, { history }] = await Promise.all([
    asking,
    (async () => nameChange(workspace, args.ref ?? (await asking).base))(),
    loadManifest(workspace),
    knownHistory(context, { ...args, outline: context.caller === "cli" }),
  ]);
  if (named.kind === "known" && named.change.files.length === 0) {
    const ref = args.ref ?? branch.base ?? "HEAD";
    return { status: "no_changes", ref, branch: branch.name, message: `Nothing differs from ${ref}.` };
  }
  const run = await planChange(planContext(context), manifest, named, { now: new Date(context.now).toISOString() });
  if (args.auto_update) noteIndexed(context, named.change.head);
  return testsOfPlan(context, run, history);
};

export const impact: Handler<{ files: string[]; functions?: string[]; auto_update: boolean }> = async (
  args,
  context,
) => {
  const subject = await openSubject(context, args);
  const { files } = subject.graph.ledger();
  // A folder stands for its files, and a file that is gone may still have tests that name it.
  const paths = args.files.flatMap((path) => {
    const found = files.has(path) ? [path] : [...files.keys()].filter((each) => isUnder(each, path));
    if (found.length > 0 || subject.history.knows(path)) return found.length > 0 ? found : [path];
    throw ToolFailure.noSuchPath(path, "file");
  });
  return args.functions?.length ? testsOfUnits(subject, paths, args.functions) : testsOfFiles(subject, paths);
};

/** The repository that a question about files is put to. */
export interface Subject {
  readonly context: ToolContext;
  readonly snapshot: Snapshot;
  readonly graph: Graph;
  readonly history: History;
  readonly manifest: LoadedManifest | undefined;
}

export async function openSubject(context: ToolContext, args: { auto_update: boolean }): Promise<Subject> {
  const [snapshot, { history }, manifest] = await Promise.all([
    snapshotToQuery(context, args),
    knownHistory(context, { ...args, outline: context.caller === "cli" }),
    loadManifest(context.checkout.workspace),
  ]);
  const graph = await warmIndex(context).graphAt(snapshot);
  noteIndexed(context, snapshot);
  return { context, snapshot, graph, history, manifest };
}

/** As a plan would have it if all of these files had changed. */
export async function testsOfFiles(subject: Subject, paths: readonly string[]): Promise<ScoredTest[]> {
  const { context, snapshot, graph } = subject;
  const files = [...new Set(paths)].sort().map((path) => {
    const version = graph.ledger().files.get(path);
    return { path, before: version, after: version, whole: true };
  });
  const named: NamedChange = {
    kind: "known",
    label: "the named paths",
    notes: [],
    change: { base: snapshot, head: snapshot, files },
  };
  const run = await planChange(planContext(context), subject.manifest, named, {
    now: new Date(context.now).toISOString(),
  });
  return testsOfPlan(context, run, subject.history);
}

/** By each name that the file's units go by, the graph's. A plug-in's unit stands for those that it shares lines with. */
async function unitNames({ context, graph }: Subject, path: string): Promise<Map<string, string[]>> {
  const index = warmIndex(context);
  const facts = index.factsOf(graph, path);
  const own = qualifiedNames(facts);
  const names = new Map(own.slice(1).map((name) => [name, [name]]));
  const version = graph.ledger().files.get(path);
  if (!version || !extractorFor(path)) return names;
  const files = await context.checkout.warm(CodeFiles).of(index, [[path, version]]);
  for (const { name, line, endLine, definition } of files.get(path)?.units ?? []) {
    const sharesLines = (_: string, at: number) =>
      at > 0 && facts.units[at].line <= endLine && line <= facts.units[at].endLine;
    names.set(name, definition === undefined ? own.filter(sharesLines) : [definition]);
  }
  return names;
}

async function testsOfUnits(subject: Subject, paths: readonly string[], typed: readonly string[]) {
  const { context, graph, graph: { nodes }, history } = subject;
  const names = await Promise.all(paths.map(async (path) => [path, await unitNames(subject, path)] as const));
  const seeds = typed.flatMap((wanted) => {
    const found = names.flatMap(([path, own]) =>
      unitsCalled([...own.keys()], wanted).flatMap((shown) => own.get(shown)!.map((name) => ({ path, name })))
    );
    if (found.length === 0) {
      const choices = names.flatMap(([, own]) => [...own.keys()]);
      const hint = choices.length === 0 ? undefined : choiceHint(wanted, choices);
      throw new ToolFailure("not_found", `None of the files has a unit ${JSON.stringify(wanted)}`, hint);
    }
    return found.flatMap(({ path, name }) =>
      unitNodesOf(nodes, path).filter((node) => `${nodes.label(node)}.`.startsWith(`${name}.`))
        .map((node): Seed => ({ node, path, reason: `reaches ${nodes.label(node)} in ${path}`, tail: [] }))
    );
  });
  const incoming = incomingEdges(nodes.size, graph.edges);
  const found = findReached(testsOf(graph).map((path) => nodes.findIn(Kind.Test, path)), seeds, nodes, incoming);
  const reached = new Map([...found].map(([root, entry]) => [nodes.path(root), entry]));
  return impactedTests(context, history, {
    graph,
    incoming,
    seeds,
    reached,
    planned: [],
    changed: [],
    edits: new Map(),
  });
}

async function nameChange(workspace: Workspace, base: string | undefined): Promise<NamedChange> {
  try {
    return await workspace.nameChange(base === undefined ? { workingTree: true } : { base });
  } catch (error) {
    throw error instanceof UserError ? new ToolFailure("git_error", error.message, error.hint) : error;
  }
}
