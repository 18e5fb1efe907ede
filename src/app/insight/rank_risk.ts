import { bestRows } from "../../insight/best_rows.ts";
import { churnScore } from "../../insight/churn.ts";
import type { CodeFile, CodeUnit } from "../../insight/code_file.ts";
import { dynamicEdges } from "../../insight/edges/survey.ts";
import type { TestEdges } from "../../insight/edges/test_edges.ts";
import { coChangePartners, couplingThreshold, type Partner } from "../../insight/history/co_change.ts";
import {
  authorConcentration,
  type Breakdown,
  breakdownOf,
  PROXIMITY_HOPS,
  type RiskInput,
  riskOf,
} from "../../insight/risk.ts";
import { rounded } from "../../insight/rounded.ts";
import { compareText, sumOf } from "../../model/collections.ts";
import { LineHistory } from "../history/line_history.ts";
import { lockHolders } from "../tools/handlers/locks.ts";
import { branchCommits } from "./branch.ts";
import type { CodeView } from "./code_view.ts";
import { countEvaluations } from "./count_evaluations.ts";
import { RecordedHealth } from "./recorded_health.ts";

const PARTNERS_SHOWN = 3;

export interface RiskOptions {
  readonly proximity_adjustment?: boolean;
  readonly coverage_mode?: "line" | "unit";
  readonly exclude_new_file_boost: boolean;
}

/** All of a file's risk but who wrote it. */
interface Assessment extends RiskInput {
  readonly path: string;
  readonly partners: readonly Partner[];
  readonly neighbours: readonly string[];
}

export type RiskRow = ReturnType<typeof rowOf>;

export interface RiskRanking {
  /** Each file's terms, with `author_concentration` at its highest. */
  readonly terms: readonly Breakdown[];
  readonly branchCommits: number;
  readonly locks: number;
  /** The riskiest files, and perhaps more. Only files that may be among them are blamed. */
  best(wanted: number): Promise<RiskRow[]>;
}

export async function rankRisk(
  view: CodeView,
  edges: TestEdges,
  files: readonly (readonly [string, CodeFile])[],
  options: RiskOptions,
): Promise<RiskRanking> {
  const { context, imports, known, known: { history } } = view;
  const { workspace } = context.checkout;
  const onBranch = await branchCommits(workspace.git, history);
  const health = new RecordedHealth(context);
  const holders = lockHolders(context);
  const threshold = couplingThreshold(history.length);
  const distances = imports.distancesFrom(
    options.proximity_adjustment === false ? [] : edges.testedFiles,
    PROXIMITY_HOPS,
  );
  const sizeOf = (unit: CodeUnit) => options.coverage_mode === "unit" ? 1 : unit.endLine - unit.line + 1;

  const assessments = files.map(([path, file]): Assessment => {
    const partners = coChangePartners(history, path, threshold);
    const neighbours = imports.partnersOf(path);
    const covered = sumOf(file.coverable, (unit) => edges.isTested(path, unit) ? sizeOf(unit) : 0);
    const flips = edges.testIds(path, (testFile) => health.hasFile(testFile)).flatMap((id) =>
      health.of(id).instability ?? []
    );
    return {
      path,
      partners,
      neighbours,
      churnScore: churnScore(history.commitsOf(path), history.data.times, context.now),
      coChangePartners: partners.length,
      branchPartners: onBranch.size === 0 ? 0 : coChangePartners(history, path, 1, onBranch).length,
      importPartners: neighbours.length,
      coverageFraction: covered && covered / sumOf(file.coverable, sizeOf),
      hopsToTested: distances.get(path) || undefined,
      coveringTests: edges.testCount(path),
      edges: edges.counts([path]),
      instability: flips.length && sumOf(flips, (share) => share) / flips.length,
      boostsNewFiles: !options.exclude_new_file_boost,
    };
  });

  const lineHistory = new LineHistory(workspace, known, context);
  const rowsOf = async (batch: readonly Assessment[]) => {
    const paths = batch.map(({ path }) => path);
    const [lines, evaluations] = await Promise.all([lineHistory.linesByAuthor(paths), countEvaluations(view, paths)]);
    return batch.map((each) =>
      rowOf(
        each,
        authorConcentration([...lines.get(each.path)!.values()]),
        evaluations.get(each.path) ?? 0,
        holders.get(each.path),
      )
    );
  };
  return {
    terms: assessments.map((each) => breakdownOf(each, 1)),
    branchCommits: onBranch.size,
    locks: holders.size,
    best: (wanted) =>
      bestRows(assessments, wanted, {
        ceilingOf: (each) => riskOf(breakdownOf(each, 1)),
        rowsOf,
        scoreOf: (row) => row.risk_score,
        compare: (a, b) => compareText(a.file_path, b.file_path),
      }),
  };
}

function rowOf(assessment: Assessment, concentration: number, evaluations: number, holder: string | undefined) {
  const { path, edges, partners, neighbours } = assessment;
  const terms = breakdownOf(assessment, concentration);
  const breakdown = Object.fromEntries(
    Object.entries(terms).map(([name, value]) => [name, rounded(value)]),
  ) as Breakdown;
  return {
    file_path: path,
    unit_name: null,
    risk_score: riskOf(terms),
    shadow_edge_count: edges.total - edges.call,
    dynamic_edge_count: dynamicEdges(edges),
    unknown_require_count: evaluations,
    hidden_risk_factor: breakdown.hidden_risk,
    new_file_boost: breakdown.new_file_boost,
    coupling_partners: partners.slice(0, PARTNERS_SHOWN).map(({ path, commits }) => ({
      file: path,
      co_commits: commits,
    })),
    import_partners: neighbours.slice(0, PARTNERS_SHOWN).map((file) => ({ file })),
    breakdown,
    ...holder !== undefined && { locked_by: holder },
  };
}
