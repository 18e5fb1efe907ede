import type { ChangedUnit, PathFinding, Step } from "./impact.ts";
import type { Command } from "./runner.ts";

/** `partial` comes only of asking for the first few tests. */
export type Verdict = "safe_subset" | "full_suite" | "review" | "partial";

/** A test plan, exactly as the JSON report has it. Lists are sorted unless they say otherwise. */
export interface Plan {
  readonly schema_version: "1";
  readonly verdict: Verdict;
  /** For people: `origin/main...working tree`. */
  readonly change: string;
  /** The working tree's id, which `since` takes. */
  readonly snapshot?: string;
  /** The suite that the plan is scoped to. */
  readonly suite?: string;
  readonly changed_paths: readonly string[];
  readonly changed_units: readonly ChangedUnit[];
  /** What the code graph took each changed file for, unless it is source code or unknown. */
  readonly path_findings: readonly (PathFinding & { readonly path: string })[];
  readonly ignored_paths: readonly string[];
  /** Changed paths that make tests run whole by the manifest's word, the manifest's own path among them. */
  readonly tracked_paths: readonly string[];
  readonly unknown_paths: readonly string[];
  readonly fallback_reasons: readonly string[];
  /** Manifest lines that would keep these paths from running everything the next time. */
  readonly settlements: readonly Settlement[];
  readonly decisions: readonly Decision[];
  /** With recorded results or `first`, this and `selected_test_files` have the most telling tests first. */
  readonly selected_tests: readonly string[];
  readonly skipped_tests: readonly string[];
  readonly selected_test_files: readonly string[];
  readonly commands: readonly PlannedCommand[];
  /** False when the commands cannot stand for the plan: there are no targets, or some could not be listed. */
  readonly runnable: boolean;
  /** Only when the manifest has suites. */
  readonly suites?: Readonly<Record<string, SuitePlan>>;
  readonly unassigned_tests?: readonly string[];
  /** Only with `first`: how many tests, and which, are left for later. */
  readonly deferred?: number;
  readonly deferred_tests?: readonly string[];
  /** Only with `split`. */
  readonly parts?: readonly PlanPart[];
  /** The part that the plan is scoped to, from 1. */
  readonly part?: number;
  readonly unplanned_runners: readonly string[];
  readonly missing_blobs: readonly string[];
  /** What else a reader should know, in no fixed order. */
  readonly notes: readonly string[];
  /** Only when recorded evidence was used. */
  readonly evidence_digest?: string;
  readonly summary: PlanSummary;
  /** The SHA-256 of every other field as canonical JSON. */
  readonly artifact_digest: string;
}

export interface Decision {
  readonly test_id: string;
  /** A `suite` target stands for a suite in which no test file was discovered. */
  readonly kind: "declared" | "discovered" | "suite";
  readonly selected: boolean;
  readonly reason: string;
  readonly matched_paths: readonly string[];
  /** Set when `matched_paths` has only the first, as in a plan that would list over a million in all. */
  readonly matched_paths_cut?: true;
  /** Runs this target, from `cwd`. */
  readonly command: readonly string[];
  readonly cwd: string;
  readonly tags: readonly string[];
  readonly estimated_seconds: number | null;
  readonly evidence_sources: readonly string[];
  /** The shortest chain from the test to the change. */
  readonly via: readonly Step[];
}

export interface PlannedCommand extends Command {
  /** Only where a suite accepts other codes than 0. */
  readonly ok_exit_codes?: readonly number[];
}

export interface SuitePlan {
  readonly verdict: Verdict;
  /** Whether any of it is selected. */
  readonly run: boolean;
  /** Whether all of it is, so that its coverage stands for the whole. */
  readonly complete: boolean;
  readonly test_files: readonly string[];
  readonly commands: readonly PlannedCommand[];
}

export interface PlanPart {
  /** From 1. */
  readonly index: number;
  /** Target ids. */
  readonly tests: readonly string[];
  readonly test_files: readonly string[];
  readonly commands: readonly PlannedCommand[];
  readonly estimated_seconds: number | null;
}

export interface Settlement {
  readonly paths: readonly string[];
  /** The user picks the one that is true. */
  readonly choices: readonly { readonly when: string; readonly yaml: string }[];
}

export interface PlanSummary {
  readonly changed_paths: number;
  readonly unknown_paths: number;
  readonly total_tests: number;
  readonly selected_tests: number;
  readonly skipped_tests: number;
  /** Sums over the targets that have an estimate. */
  readonly estimated_seconds_selected: number;
  readonly estimated_seconds_saved: number;
  readonly tests_without_estimate: number;
}

/** Whether running the plan leaves nothing of the change untested, so that a later plan may start from its snapshot. */
export function coversChange({ verdict }: Plan): boolean {
  return verdict === "safe_subset" || verdict === "full_suite";
}

/** Why one test is selected, or is not. */
export interface Explanation {
  readonly test_id: string;
  readonly selected: boolean;
  readonly reason: string;
  /** The files that lead from the change to the test. */
  readonly chain: readonly string[];
  /** The same unit by unit, from the test to the change. */
  readonly via: readonly Step[];
  readonly matched_paths: readonly string[];
  readonly verdict: Verdict;
  readonly fallback_reasons: readonly string[];
}
