import { dialectOf } from "../../../languages/registry.ts";
import { append, sumOf } from "../../../model/collections.ts";
import { choiceHint } from "../../../model/nearest.ts";
import { isUnder, joinPaths } from "../../../model/paths.ts";
import type { FileVersion } from "../../../model/snapshot.ts";
import { UserError } from "../../../model/user_error.ts";
import { filesOf } from "../../files_of.ts";
import { GitError } from "../../git_error.ts";
import { HistoryReader } from "../../history/history_reader.ts";
import { factsKey } from "../../index/facts_store.ts";
import { cleanOrphans } from "../../insight/clean_orphans.ts";
import { sourceVersionsOf } from "../../insight/code_files.ts";
import { CodeView } from "../../insight/code_view.ts";
import { indexedSnapshot, noteIndexed } from "../../insight/indexed_state.ts";
import { findShards, type Shards } from "../../insight/shards.ts";
import type { Progress } from "../../ports.ts";
import { moveToShards } from "../../sharded_cache.ts";
import { ToolFailure } from "../failure_of.ts";
import { knownHistory } from "../known_history.ts";
import { isInCheckout } from "../repository_path.ts";
import type { Handler, ToolContext } from "../tool.ts";
import { warmIndex, withFreshIndex } from "../warm_index.ts";
import { lockHolders } from "./locks.ts";

export interface IndexingArguments {
  directory?: string;
  force?: boolean;
  shard?: string;
}

const NO_FILES: ReadonlyMap<string, FileVersion> = new Map();

export const analyze: Handler<IndexingArguments> = async (args, context) => {
  const { view, edges, files, counts } = await index(args, context);
  const tests = files.filter(([path]) => view.testSide.testFiles.has(path));
  return {
    code_files_scanned: files.length,
    code_units_found: sumOf(files, ([, { units }]) => units.length),
    test_files_found: tests.length,
    test_units_found: sumOf(tests, ([, file]) => file.tests.length),
    test_edges_built: edges.counts(files.map(([path]) => path)).total,
    commits_parsed: view.known.history.length,
    ...counts,
  };
};

export const update: Handler<IndexingArguments> = async (args, context) => {
  const { checkout, checkout: { workspace } } = context;
  const earlier = indexedSnapshot(workspace);
  const commitsBefore = checkout.warm(HistoryReader).commitsRead;
  const { view, files, isInScope, counts } = await index(args, context);
  const before = await (earlier ? filesOf(workspace.objects, earlier) : Promise.resolve(NO_FILES)).catch((error) => {
    // After a rebase, git may have collected the earlier tree.
    if (error instanceof GitError) return NO_FILES;
    throw error;
  });
  const after = view.graph.ledger().files;
  const changed = files.filter(([path]) => before.get(path)?.blob !== after.get(path)!.blob);
  const removed = [...before.keys()].filter((path) => !after.has(path) && dialectOf(path) && isInScope(path));
  return {
    files_updated: changed.length + removed.length,
    code_units_found: sumOf(changed, ([, { units }]) => units.length),
    new_commits: checkout.warm(HistoryReader).commitsRead - commitsBefore,
    ...counts,
  };
};

export const optimizeStorage: Handler<unknown> = (_, { checkout: { workspace } }) => {
  const obstacle = workspace.store.whyUnavailable();
  if (obstacle) throw new UserError(`Cannot optimize the store: ${obstacle}`);
  return { optimized: true, vacuumed: workspace.cache.optimize().vacuumed };
};

/** Refuses a folder or a shard that is not there, and gives the shards. */
export async function checkScope({ directory, shard }: IndexingArguments, { checkout }: ToolContext): Promise<Shards> {
  const { workspace } = checkout;
  if (directory && !await isInCheckout(directory, "folder", workspace)) {
    throw ToolFailure.noSuchPath(directory, "folder");
  }
  const shards = await findShards(
    checkout,
    async () => (await filesOf(workspace.objects, await workspace.workingTree())).keys(),
  );
  if (shard === undefined || shards.names.includes(joinPaths(shard))) return shards;
  throw new UserError(`Unknown shard ${JSON.stringify(shard)}`, {
    hint: shards.names.length > 0 ? choiceHint(shard, shards.names) : "No shards are set: name them with --shards",
  });
}

/** The graph is always whole, since edges cross folders. A folder or a shard only narrows what is counted. */
async function index(args: IndexingArguments, context: ToolContext) {
  const { progress, warn, checkout: { workspace } } = context;
  // Each step is one phase to whoever watches, whatever its parts call themselves.
  const inPhase = (phase: Parameters<Progress>[0]): ToolContext => {
    progress(phase, 0, 1);
    return { ...context, progress: (_, done, total) => progress(phase, done, total) };
  };
  inPhase("scan");
  const [shards, snapshot] = await Promise.all([checkScope(args, context), workspace.workingTree()]);
  const parsing = inPhase("parse");
  if (args.force) await withFreshIndex(parsing, (index) => index.graphAt(snapshot));
  await warmIndex(parsing).graphAt(snapshot);
  const known = await knownHistory(inPhase("history"), { force: args.force });
  const view = await CodeView.at(inPhase("edges"), snapshot, known, { working_tree: true });
  const { edges } = await view.testEdges();

  inPhase("cleanup");
  const isInScope = (path: string) =>
    isUnder(path, args.directory ?? "") && (args.shard === undefined || shards.of(path) === joinPaths(args.shard));
  const keys = new Map<string, string[]>();
  for (const [path, version] of sourceVersionsOf(view.graph)) {
    if (shards.of(path) !== undefined && isInScope(path)) append(keys, shards.of(path)!, factsKey(path, version));
  }
  moveToShards(workspace, keys);
  noteIndexed(context, snapshot, true);
  const obstacle = workspace.store.whyUnavailable();
  if (obstacle) warn(`The index lasts only as long as this process: ${obstacle}`);
  const counts = {
    orphaned_results_cleaned: cleanOrphans(view.files, context),
    active_file_locks: lockHolders(context).size,
  };
  return { view, edges, isInScope, files: [...view.files].filter(([path]) => isInScope(path)), counts };
}
