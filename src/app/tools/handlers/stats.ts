import { dynamicEdges } from "../../../insight/edges/survey.ts";
import { coChangePartners, couplingThreshold } from "../../../insight/history/co_change.ts";
import { rounded } from "../../../insight/rounded.ts";
import { sumOf } from "../../../model/collections.ts";
import { LineHistory } from "../../history/line_history.ts";
import { branchCommits } from "../../insight/branch.ts";
import { CodeView, type ViewOptions } from "../../insight/code_view.ts";
import { noteIndexed } from "../../insight/indexed_state.ts";
import { recordedResultCount } from "../../insight/recorded_health.ts";
import type { Handler } from "../tool.ts";

export const stats: Handler<ViewOptions> = async (args, context) => {
  const { workspace } = context.checkout;
  const view = await CodeView.open(context, { ...args, working_tree: true });
  const { history } = view.known;
  const { edges } = await view.testEdges();
  const counts = edges.counts(edges.testedFiles);
  const onBranch = await branchCommits(workspace.git, history);
  const threshold = couplingThreshold(history.length);
  const committed = history.data.paths.filter((path) => history.headBlob(path) !== "");
  const pairs = (fewest: number, among?: ReadonlySet<number>) =>
    sumOf(committed, (path) => coChangePartners(history, path, fewest, among).length) / 2;
  const warning = noteIndexed(context, view.snapshot);
  return {
    code_units: sumOf(view.files.values(), ({ units }) => units.length),
    test_units: sumOf(view.testSide.testFiles, (path) => view.files.get(path)?.tests.length ?? 0),
    test_edges: counts.total,
    commits: history.length,
    commit_files: history.data.filesOfCommits.items.length,
    blame_cache: new LineHistory(workspace, view.known, context).countBlamed(committed),
    co_changes: pairs(threshold),
    branch_co_changes: onBranch.size && pairs(1, onBranch),
    import_edges: view.imports.size,
    churn_stats: [...view.files.keys()].filter((path) => history.commitsOf(path).length > 0).length,
    file_hashes: view.files.size,
    test_results: recordedResultCount(context),
    coupling_threshold: threshold,
    co_change_query_min: threshold,
    branch_coupling_commits: onBranch.size,
    shadow_graph: {
      total_edges: counts.total,
      call_edges: counts.call,
      import_edges: counts.import,
      dynamic_import_edges: dynamicEdges(counts),
      eval_import_edges: counts.eval_import,
      tainted_import_edges: counts.tainted_import,
      unknown_shadow_ratio: counts.total && rounded(dynamicEdges(counts) / counts.total),
    },
    project_fingerprint: workspace.root,
    ...warning && { warning },
  };
};
