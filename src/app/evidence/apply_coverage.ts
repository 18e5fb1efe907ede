import { coveredTests } from "../../evidence/covered_tests.ts";
import { runsWhenCalled } from "../../evidence/function_map.ts";
import type { Measurement } from "../../evidence/measurement.ts";
import type { Impact, Reached } from "../../model/impact.ts";
import type { Change } from "../../model/snapshot.ts";
import { isFresh } from "../../model/time.ts";
import { pathPolicy } from "../../plan/changed_paths.ts";
import type { EvidenceRequest } from "../load_plan_evidence.ts";
import { readMeasurements } from "../records/measurements.ts";
import type { Records } from "../records/records.ts";
import { readSources } from "./snapshot_sources.ts";

export interface CoverageAtHand {
  readonly records?: Records;
  /** From files that the user named. */
  readonly named: readonly Measurement[];
  /** The targets whose last run failed. */
  readonly failing?: ReadonlySet<string>;
}

/** The fresh coverage of one change's files, and the targets that it links to that change. */
export interface ChangeCoverage {
  readonly measurements: readonly Measurement[];
  readonly covered: Map<string, Reached>;
}

/** The targets that coverage adds to a plan and, if the manifest allows it, those that it takes away. */
export async function applyCoverage(
  request: EvidenceRequest,
  atHand: CoverageAtHand,
): Promise<{ covered: Map<string, Reached>; narrowed: Map<string, string> }> {
  const { change, impact, rules } = request;
  const look = (change: Change, impact?: Impact) => coverageOf(request, atHand, change, impact);
  const own = await look(change, impact);
  if (!rules.manifest.test_policy.narrow_by_coverage || !impact) return { covered: own.covered, narrowed: new Map() };
  const { narrowByCoverage } = await import("./narrow_by_coverage.ts");
  return { covered: own.covered, narrowed: await narrowByCoverage({ ...request, impact }, own, look, atHand.failing) };
}

async function coverageOf(
  request: EvidenceRequest,
  { records, named }: CoverageAtHand,
  change: Change,
  impact: Impact | undefined,
): Promise<ChangeCoverage> {
  const { rules, now, warn } = request;
  const policyOf = pathPolicy(rules);
  const paths = change.files.map(({ path }) => path).filter((path) => policyOf(path) !== "ignored");
  const fresh = (time: number) => isFresh(time, now, rules.manifest.test_policy.stale_after_days);
  const measurements = [
    ...records?.readOrWarn((database) => readMeasurements(database, paths, fresh), warn) ?? [],
    ...named,
  ];

  const withData = new Set(impact?.units.filter((unit) => !runsWhenCalled(unit)).map(({ path }) => path));
  const sources = await readSources(
    request,
    change.files
      .filter(({ path }) => withData.has(path) && measurements.some(({ files }) => files.has(path)))
      .map(({ path, before }) => [path, before]),
  );
  const facts = new Map([...sources].flatMap(([path, { facts }]) => facts ? [[path, facts]] : []));
  const ids = new Set(request.targetIds);
  const covered = [...coveredTests({ paths, impact, facts }, measurements)].filter(([id]) => ids.has(id));
  return { measurements, covered: new Map(covered) };
}
