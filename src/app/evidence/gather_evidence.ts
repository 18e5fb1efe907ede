import type { Measurement } from "../../evidence/measurement.ts";
import { digestOf } from "../../model/digest.ts";
import type { PlanEvidence } from "../../plan/plan_evidence.ts";
import type { EvidenceRequest } from "../load_plan_evidence.ts";
import { hasMeasurements } from "../records/measurements.ts";
import { Records } from "../records/records.ts";
import { latestByFile } from "../records/reports.ts";

/** Each part loads only if it has work: a plan with recorded results alone stays quick. */
export async function gatherEvidence(
  request: EvidenceRequest,
  { isSplit, usesRecords }: { isSplit: boolean; usesRecords: boolean },
): Promise<PlanEvidence | undefined> {
  const { workspace, options: { timings = [], coverage = [] }, warn } = request;
  const ids = new Set(request.targetIds);
  const records = usesRecords ? new Records(workspace.store) : undefined;
  const recorded = records?.readOrWarn(
    (database) => ({
      results: latestByFile(database).filter(({ file }) => ids.has(file)),
      isMeasured: hasMeasurements(database),
    }),
    (message) => warn(`${message}. Planning without them`),
  );
  const results = recorded?.results ?? [];

  const named = timings.length + coverage.length > 0
    ? await (await import("./named_evidence.ts")).namedEvidence(request)
    : { seconds: new Map<string, number>(), measurements: [] as Measurement[] };
  const seconds = new Map([...secondsOf(results), ...named.seconds]);
  const failing = results.length > 0
    ? new Set(results.filter(({ failed }) => failed).map(({ file }) => file))
    : undefined;
  const { covered, narrowed } = recorded?.isMeasured || named.measurements.length > 0
    ? await (await import("./apply_coverage.ts")).applyCoverage(request, {
      records: recorded?.isMeasured ? records : undefined,
      named: named.measurements,
      failing,
    })
    : { covered: new Map(), narrowed: new Map() };

  const used = [seconds, failing ?? new Set(), covered, narrowed];
  const isUsed = failing !== undefined || used.some(({ size }) => size > 0);
  if (!isUsed && !isSplit) return undefined;
  return {
    digest: isUsed ? digestOf(used.map((entries) => Object.fromEntries(entries.entries()))) : undefined,
    seconds,
    failing,
    covered,
    narrowed,
    split: isSplit ? await (await import("./splitter.ts")).splitter(request, seconds) : undefined,
  };
}

export function secondsOf(results: readonly { file: string; seconds?: number }[]): Map<string, number> {
  return new Map(results.flatMap(({ file, seconds }) => seconds === undefined ? [] : [[file, seconds]]));
}
