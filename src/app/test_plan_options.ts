import { parseNow } from "../model/time.ts";
import { UserError } from "../model/user_error.ts";
import type { ChangeOptions } from "./workspace.ts";

/** What to plan. The command line, the library and the tools all take these. */
export interface TestPlanOptions extends ChangeOptions {
  /** A manifest's file name, or its text. The default is `impactweave.yaml` or `.yml` at the root, if there is one. */
  readonly manifest?: string | { readonly text: string };
  /** ISO 8601. It fixes the clock by which observations and coverage go stale. */
  readonly now?: string;
  /** Scopes the plan to one suite. */
  readonly suite?: string;
  /** Selects everything, for this reason. */
  readonly full?: string;
  /** With `full`, a failure after the manifest was read gives a `full_suite` plan and throws nothing. */
  readonly onError?: "fail" | "full";
  /** Keeps only this many of the most telling tests. */
  readonly first?: number;

  /** Deals the selection into at most this many parts. */
  readonly split?: number;
  /** Keeps one part, from 1. */
  readonly part?: number;
  /** Makes no more parts than work of this many seconds each needs. */
  readonly partSeconds?: number;
  /** Files of durations, and of coverage. */
  readonly timings?: readonly string[];
  readonly coverage?: readonly string[];
  /** The commit that `coverage` was measured on. Default: the base. */
  readonly coverageCommit?: string;
}

/** Refuses what is wrong whatever the repository holds, so that `onError` never hides a mistyped option. */
export function checkTestPlanOptions(options: TestPlanOptions): void {
  const { now, full, first, split, part, partSeconds } = options;
  if (now !== undefined) parseNow(now);
  if (full?.trim() === "") {
    throw new UserError("Cannot run the full suite without a reason", { hint: "Write it like --full nightly" });
  }
  for (const [name, value] of Object.entries({ first, split, part })) {
    if (value === undefined || (Number.isInteger(value) && value >= 1)) continue;
    throw new UserError(`Cannot use ${value} for --${name}: it is not a whole number from 1`);
  }
  if (partSeconds !== undefined && !(partSeconds > 0)) {
    throw new UserError(`Cannot use ${partSeconds} for --part-seconds: it is not a positive number`);
  }
  if (part !== undefined && split === undefined && partSeconds === undefined) {
    throw new UserError("Cannot keep one --part of a plan that is not split", { hint: "Add --split N" });
  }
}
