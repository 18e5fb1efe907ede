import { rounded } from "../insight/rounded.ts";
import { append, compareText, sumOf } from "../model/collections.ts";
import type { Plan, Settlement, Verdict } from "../model/plan.ts";

/** What planning recent commits one by one would have saved. */
export interface Replay {
  readonly suite?: string;
  /** Newest first. */
  readonly commits: readonly ReplayedCommit[];
  readonly summary: ReplaySummary;
}

export interface ReplayedCommit {
  readonly commit: string;
  readonly subject: string;
  readonly verdict: Verdict;
  /** Counts of targets. A `review` counts as running them all. */
  readonly selected: number;
  readonly total: number;
  /** Over the targets whose duration is known. */
  readonly seconds_selected: number;
  readonly seconds_saved: number;
  readonly fallback_reasons: readonly string[];
  /** The unknown and tracked paths that made it run everything. */
  readonly forced_by: readonly string[];
}

export interface ReplaySummary {
  readonly commits: number;
  readonly verdicts: Readonly<Record<"safe_subset" | "full_suite" | "review", number>>;
  readonly selected: number;
  readonly total: number;
  /** From 0 to 1. */
  readonly share_skipped: number;
  readonly median_selected: number;
  /** Commits that needed no test at all. */
  readonly commits_without_tests: number;
  /** `null` where no duration is known. */
  readonly seconds_saved: number | null;
  readonly share_seconds_saved: number | null;
  /** The paths that most often forced a full suite, most often first. */
  readonly forcing_paths: readonly ForcingPath[];
  readonly unplanned_runners: readonly string[];
  readonly notes: readonly string[];
}

export interface ForcingPath {
  readonly path: string;
  readonly commits: number;
  /** The manifest lines that would settle it. None for a path that the manifest asks to run everything. */
  readonly settle: Settlement["choices"];
}

const LISTED_PATHS = 10;

export function replayedCommit(commit: string, subject: string, plan: Plan): ReplayedCommit {
  const { selected_tests, total_tests, estimated_seconds_selected: spent, estimated_seconds_saved: saved } =
    plan.summary;
  const isSubset = plan.verdict === "safe_subset";
  return {
    commit,
    subject,
    verdict: plan.verdict,
    selected: isSubset ? selected_tests : total_tests,
    total: total_tests,
    seconds_selected: isSubset ? spent : rounded(spent + saved, 3),
    seconds_saved: isSubset ? saved : 0,
    fallback_reasons: plan.fallback_reasons,
    forced_by: isSubset ? [] : [...plan.unknown_paths, ...plan.tracked_paths].sort(),
  };
}

export function summariseReplay(
  commits: readonly ReplayedCommit[],
  settle: (path: string) => Settlement["choices"],
): Omit<ReplaySummary, "unplanned_runners" | "notes"> {
  const totalOf = (count: (commit: ReplayedCommit) => number) => sumOf(commits, count);
  const countOf = (verdict: Verdict) => commits.filter((commit) => commit.verdict === verdict).length;
  const [selected, total] = [totalOf((c) => c.selected), totalOf((c) => c.total)];
  const [spent, saved] = [totalOf((c) => c.seconds_selected), totalOf((c) => c.seconds_saved)];
  const forced = new Map<string, string[]>();
  for (const { commit, forced_by } of commits) for (const path of forced_by) append(forced, path, commit);
  return {
    commits: commits.length,
    verdicts: { safe_subset: countOf("safe_subset"), full_suite: countOf("full_suite"), review: countOf("review") },
    selected,
    total,
    share_skipped: shareOf(total - selected, total),
    median_selected: commits.map((c) => c.selected).sort((a, b) => a - b)[commits.length >> 1] ?? 0,
    commits_without_tests: commits.filter((c) => c.selected === 0 && c.total > 0).length,
    seconds_saved: spent + saved > 0 ? rounded(saved, 3) : null,
    share_seconds_saved: spent + saved > 0 ? shareOf(saved, spent + saved) : null,
    forcing_paths: [...forced]
      .sort(([a, some], [b, others]) => others.length - some.length || compareText(a, b))
      .slice(0, LISTED_PATHS)
      .map(([path, { length }]) => ({ path, commits: length, settle: settle(path) })),
  };
}

function shareOf(part: number, whole: number): number {
  return whole === 0 ? 0 : rounded(part / whole);
}
