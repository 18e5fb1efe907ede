import { dynamicEdges, type EdgeType } from "./edges/survey.ts";
import { rounded } from "./rounded.ts";

/** The weight of each term. Risk is never capped or reweighted, so scores compare across repositories. */
export const RISK_WEIGHTS = {
  churn: 0.35,
  coupling: 0.25,
  coverage_gap: 0.15,
  coverage_depth: 0.1,
  author_concentration: 0.1,
  test_instability: 0.05,
} as const;

/** The most import hops from a tested file that lower an untested one's gap. */
export const PROXIMITY_HOPS = 4;

/** What was found of one file. */
export interface RiskInput {
  readonly churnScore: number;
  readonly coChangePartners: number;
  readonly branchPartners: number;
  readonly importPartners: number;
  readonly coverageFraction: number;
  /** For an untested file near a tested one, if that is to count. */
  readonly hopsToTested: number | undefined;
  readonly coveringTests: number;
  readonly edges: Readonly<Record<EdgeType | "total", number>>;
  readonly instability: number;
  readonly boostsNewFiles: boolean;
}

/** Each term before weighting. */
export type Breakdown = ReturnType<typeof breakdownOf>;

export function coChangeCoupling(partners: number): number {
  return Math.min(1, partners / 10);
}

export function importCoupling(partners: number): number {
  return Math.min(1, partners / 8);
}

/** The sum of the squares of each author's share of lines; 1 without any. */
export function authorConcentration(lines: readonly number[]): number {
  const total = lines.reduce((sum, count) => sum + count, 0);
  return total === 0 ? 1 : lines.reduce((sum, count) => sum + (count / total) ** 2, 0);
}

export function breakdownOf(input: RiskInput, author_concentration: number) {
  const { coverageFraction, hopsToTested, edges } = input;
  const [cochange_global, cochange_branch] = [input.coChangePartners, input.branchPartners].map(coChangeCoupling);
  const import_coupling = importCoupling(input.importPartners);
  const gap = Math.round((1 - coverageFraction) * 20) / 20;
  return {
    churn: Math.min(1, input.churnScore / 5),
    coupling: Math.max(cochange_global, cochange_branch, import_coupling),
    import_coupling,
    cochange_coupling: Math.max(cochange_global, cochange_branch),
    cochange_global,
    cochange_branch,
    coverage_gap: hopsToTested === undefined ? gap : gap * (0.85 + 0.03 * hopsToTested),
    coverage_fraction: coverageFraction,
    coverage_depth: Math.min(1, input.coveringTests / 5),
    edge_type_quality: edges.total === 0 ? 0 : edges.call / edges.total,
    author_concentration,
    test_instability: input.instability,
    hidden_risk: 0.15 * Math.min(1, dynamicEdges(edges) / 20),
    new_file_boost: input.boostsNewFiles && input.churnScore === 0 && coverageFraction === 0 ? 0.5 : 0,
  };
}

/** What each term adds to the risk. */
export function sharesOf(terms: Breakdown) {
  const weights = RISK_WEIGHTS;
  return {
    churn: weights.churn * terms.churn,
    coupling: weights.coupling * terms.coupling,
    coverage_gap: weights.coverage_gap * terms.coverage_gap,
    coverage_depth: weights.coverage_depth * (1 - terms.coverage_depth),
    author_concentration: weights.author_concentration * terms.author_concentration,
    test_instability: weights.test_instability * terms.test_instability,
    hidden_risk: terms.hidden_risk,
    new_file_boost: terms.new_file_boost,
  };
}

export function riskOf(terms: Breakdown): number {
  return rounded(Object.values(sharesOf(terms)).reduce((sum, share) => sum + share));
}
