import type { Impact } from "../model/impact.ts";
import type { Change } from "../model/snapshot.ts";
import type { PlanEvidence } from "../plan/plan_evidence.ts";
import type { Rules } from "../plan/plan_input.ts";
import type { CodeIndex } from "./code_index.ts";
import { RECORDS_FILE } from "./records/records.ts";
import type { TestPlanOptions } from "./test_plan_options.ts";
import type { Workspace } from "./workspace.ts";

export interface EvidenceRequest {
  readonly workspace: Workspace;
  readonly index: CodeIndex;
  readonly change: Change;
  readonly impact: Impact | undefined;
  readonly targetIds: readonly string[];
  readonly rules: Rules;
  /** Milliseconds since 1970. */
  readonly now: number;
  readonly options: TestPlanOptions;
  warn(message: string): void;
}

/** What recorded runs and named reports add to a plan. Most plans have neither, and load nothing more. */
export async function loadPlanEvidence(request: EvidenceRequest): Promise<PlanEvidence | undefined> {
  const { split, partSeconds, timings = [], coverage = [] } = request.options;
  const isSplit = split !== undefined || partSeconds !== undefined;
  // Jobs that split one plan must agree on it, whatever each of their stores happens to hold.
  const usesRecords = !isSplit && request.workspace.store.has(RECORDS_FILE);
  if (!isSplit && !usesRecords && timings.length + coverage.length === 0) return undefined;
  return (await import("./evidence/gather_evidence.ts")).gatherEvidence(request, { isSplit, usesRecords });
}
