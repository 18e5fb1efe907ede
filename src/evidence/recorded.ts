import type { Report } from "./report.ts";

/** What an import did. */
export interface Recorded {
  readonly reports: readonly RecordedReport[];
  /** Of all the reports together. */
  readonly unmatched: number;
}

export interface RecordedReport {
  /** As the user typed it. */
  readonly file: string;
  readonly format: Report["format"];
  readonly kind: Report["kind"];
  readonly status: "recorded" | "already_recorded" | "nothing_matched";
  readonly test_files: number;
  /** Of results: the tests that ran, and those that failed. */
  readonly tests?: number;
  readonly failed?: number;
  /** Of coverage. */
  readonly source_files?: number;
  /** Entries that match no test or file, and the first few of them. */
  readonly unmatched: number;
  readonly unmatched_examples: readonly string[];
  readonly hint?: string;
}
