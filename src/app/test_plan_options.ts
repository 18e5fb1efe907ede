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
}
