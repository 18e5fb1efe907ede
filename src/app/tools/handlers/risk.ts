import { couplingThreshold } from "../../../insight/history/co_change.ts";
import { RISK_WEIGHTS } from "../../../insight/risk.ts";
import { rounded } from "../../../insight/rounded.ts";
import { countOf } from "../../../model/wording.ts";
import { CodeView, type ViewOptions } from "../../insight/code_view.ts";
import { findGaps } from "../../insight/find_gaps.ts";
import { findStaleTests } from "../../insight/find_stale_tests.ts";
import { rankRisk, type RiskOptions } from "../../insight/rank_risk.ts";
import { recordedResultCount } from "../../insight/recorded_health.ts";
import { FirstRows } from "../paging.ts";
import type { Handler } from "../tool.ts";

type RiskArguments = ViewOptions & RiskOptions & { directory?: string; exclude_tests: boolean };
type Component = keyof typeof RISK_WEIGHTS;

const CYCLES_SHOWN = 3;
/** `length` has the size of a longer cycle. */
const CYCLE_FILES_SHOWN = 50;

/** What it means when a term is 0, or 1, in every file. */
const WHY_UNIFORM: Readonly<Record<Component, readonly [none: string, all: string]>> = {
  churn: ["no file has changed lately", "every file changes daily"],
  coupling: ["no file shares commits or imports with another", "every file has many partners"],
  coverage_gap: ["every unit has a test edge", "no unit has a test edge"],
  coverage_depth: ["no file has a test", "every file has five tests or more"],
  author_concentration: ["every file has many authors", "every file has one author, or no history"],
  test_instability: [
    "no covering test has both passed and failed in recorded results",
    "every test flips on every run",
  ],
};

export const riskMap: Handler<RiskArguments> = async (args, context) => {
  const view = await CodeView.open(context, args);
  const files = view.select(args);
  const { edges } = await view.testEdges();
  const ranking = await rankRisk(view, edges, files, args);
  const isUniform = (values: readonly number[]) => values.length > 0 && values.every((value) => value === values[0]);
  let rows = await ranking.best(Math.max(1, context.rowsWanted));
  const concentrations = () => rows.map(({ breakdown }) => breakdown.author_concentration);
  // Only the other files can show whether the term is uniform.
  if (rows.length < files.length && isUniform(concentrations())) rows = await ranking.best(Infinity);

  const components = (Object.keys(RISK_WEIGHTS) as Component[]).map((name) => {
    const values = name === "author_concentration"
      ? concentrations()
      : ranking.terms.map((terms) => rounded(terms[name]));
    return { name, value: isUniform(values) ? values[0] : undefined };
  });
  const warnings = [
    ...view.hidden.size > 0 ? [`Left out ${countOf(view.hidden.size, "untracked source file")}: see working_tree`] : [],
    ...view.known.cutShort ? [`History is cut short: ${view.known.cutShort}`] : [],
  ];
  return {
    files: new FirstRows(rows, files.length),
    _meta: {
      total_files: files.length,
      coupling_threshold: couplingThreshold(view.known.history.length),
      total_test_edges: edges.counts(edges.testedFiles).total,
      total_test_results: recordedResultCount(context),
      effective_components: components.filter(({ value }) => value === undefined).map(({ name }) => name),
      uniform_components: Object.fromEntries(
        components.flatMap(({ name, value }) =>
          value === undefined
            ? []
            : [[name, { value, reason: WHY_UNIFORM[name][value] ?? "it is the same in every file" }]]
        ),
      ),
      reweighted: false,
      coverage_gap_mode: args.coverage_mode,
      cycles: view.imports.cycles().slice(0, CYCLES_SHOWN)
        .map((cycle) => ({ files: cycle.slice(0, CYCLE_FILES_SHOWN), length: cycle.length })),
      branch_coupling_commits: ranking.branchCommits,
      ...warnings.length > 0 && { warnings },
    },
  };
};

export const triage: Handler<RiskArguments & { top_n: number }> = async (args, context) => {
  const view = await CodeView.open(context, args);
  const files = view.select(args);
  const { surveys, edges } = await view.testEdges();
  const ranking = await rankRisk(view, edges, files, args);
  const top = (await ranking.best(args.top_n)).slice(0, args.top_n);
  const gaps = await findGaps(view, edges, top.map(({ file_path }) => [file_path, view.files.get(file_path)!]));
  const stale = await findStaleTests(view, surveys);
  return {
    top_risk_files: top,
    test_gaps: gaps,
    stale_tests: stale,
    summary: {
      files_triaged: top.length,
      total_test_gaps: gaps.total,
      total_stale_tests: stale.length,
      test_edge_count: edges.counts(edges.testedFiles).total,
      test_result_count: recordedResultCount(context),
      coupling_threshold: couplingThreshold(view.known.history.length),
      active_locks: ranking.locks,
    },
  };
};
