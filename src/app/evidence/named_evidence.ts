import type { Measurement } from "../../evidence/measurement.ts";
import { someOf } from "../../model/wording.ts";
import type { EvidenceRequest } from "../load_plan_evidence.ts";
import { loadTimings } from "./load_timings.ts";
import { Measurer } from "./measurer.ts";
import { readReportOfKind } from "./named_report.ts";
import { SnapshotSources } from "./snapshot_sources.ts";

/** What the files named with `timings` and `coverage` hold. */
export async function namedEvidence(
  request: EvidenceRequest,
): Promise<{ seconds: Map<string, number>; measurements: Measurement[] }> {
  const { workspace, change, impact, rules, options: { timings = [], coverage = [], coverageCommit }, warn } = request;
  const locator = await (await SnapshotSources.open(request, change.head)).locatorOf(impact?.tests ?? []);
  const seconds = await loadTimings(workspace, timings, { ids: new Set(request.targetIds), locator }, warn);
  if (coverage.length === 0) return { seconds, measurements: [] };

  const snapshot = coverageCommit === undefined ? change.base : (await workspace.resolve(coverageCommit)).snapshot;
  const declared = new Set(rules.manifest.tests?.map(({ id }) => id));
  const measurer = new Measurer(await SnapshotSources.open(request, snapshot), locator, declared);
  const measurements: Measurement[] = [];
  for (const name of coverage) {
    const { measurement, unmatchedFiles } = await measurer.measure(await readReportOfKind(workspace, name, "coverage"));
    if (unmatchedFiles.length > 0) {
      warn(`${JSON.stringify(name)} does not fit these files as its commit has them: ${someOf(unmatchedFiles)}`);
    }
    if (measurement.tests.size === 0) {
      warn(`${JSON.stringify(name)} holds the coverage of no test here, and is not used`);
    } else measurements.push(measurement);
  }
  return { seconds, measurements };
}
