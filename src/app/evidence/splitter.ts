import { splitBatches } from "../../evidence/split_batches.ts";
import { sumOf } from "../../model/collections.ts";
import type { PlanEvidence } from "../../plan/plan_evidence.ts";
import type { EvidenceRequest } from "../load_plan_evidence.ts";
import { SnapshotSources } from "./snapshot_sources.ts";

/** The most jobs that a GitHub Actions matrix may have. */
const MOST_PARTS = 256;

/** Balances by these durations, else by the manifest's estimates, else by the size of the test files. */
export async function splitter(
  request: EvidenceRequest,
  seconds: ReadonlyMap<string, number>,
): Promise<NonNullable<PlanEvidence["split"]>> {
  const { workspace, change, targetIds, options: { split, partSeconds }, warn } = request;
  const { files } = await SnapshotSources.open(request, change.head);
  const blobs = targetIds.flatMap((id) => files.get(id)?.blob ?? []);
  const contents = blobs.length > 0 ? await workspace.objects.readBlobs(blobs) : undefined;
  const sizeOf = (id: string) => contents?.get(files.get(id)?.blob ?? "")?.length ?? 0;

  // The pace of all timed files, selected or not, tells best how long a new one takes.
  const timedFiles = [...seconds].filter(([id]) => sizeOf(id) > 0);
  const pace = sumOf(timedFiles, ([, time]) => time) / sumOf(timedFiles, ([id]) => sizeOf(id));
  const secondsOf = (id: string) =>
    seconds.get(id) ?? (timedFiles.length > 0 && sizeOf(id) > 0 ? sizeOf(id) * pace : undefined);

  return (batches) => {
    const work = batches.map((batch) => {
      const times = batch.ids.flatMap((id) => secondsOf(id) ?? []);
      return {
        ...batch,
        size: sumOf(batch.ids, sizeOf),
        seconds: times.length > 0 ? sumOf(times, Number) : batch.declaredSeconds,
      };
    });
    const isTimed = work.some(({ seconds }) => seconds !== undefined);
    if (partSeconds !== undefined && work.length > 0 && !isTimed) {
      warn("--part-seconds has no effect, because no selected test's duration is known. Give --timings");
    }
    return splitBatches(work, { parts: split ?? (isTimed ? MOST_PARTS : 1), partSeconds });
  };
}
