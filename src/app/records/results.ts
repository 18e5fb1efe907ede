import type { DatabaseSync } from "node:sqlite";
import { RECENT_RESULTS } from "../../insight/test_health.ts";
import { remember } from "../../model/collections.ts";

/** One run of one test. */
export interface TestResult {
  /** As `model/test_id.ts` makes it, or a declared target's id. */
  readonly testId: string;
  /** The target that a plan selects it by: its file, or the declared target's id. */
  readonly file: string;
  readonly passed: boolean;
  readonly durationMs?: number;
  /** Milliseconds since 1970. */
  readonly recordedAt: number;
  /** The imported report that it came from. */
  readonly report?: number;
}

/** A test's latest runs. */
export interface RecentResults {
  readonly file: string;
  /** Whether each passed, oldest first. */
  readonly outcomes: boolean[];
  /** Of the latest run that was timed. */
  durationMs?: number;
}

export function addResults(database: DatabaseSync, results: Iterable<TestResult>): void {
  const insert = database.prepare(
    "INSERT INTO results (test_id, file, passed, duration_ms, recorded_at, report) VALUES (?, ?, ?, ?, ?, ?)",
  );
  for (const { testId, file, passed, durationMs, recordedAt, report } of results) {
    insert.run(testId, file, Number(passed), durationMs ?? null, recordedAt, report ?? null);
  }
}

/** By test id, for the tests of these files or of all. */
export function recentResults(database: DatabaseSync, files?: Iterable<string>): Map<string, RecentResults> {
  const rows = database.prepare(`
    SELECT test_id, file, passed, duration_ms FROM (
      SELECT *, row_number() OVER (PARTITION BY file, test_id ORDER BY recorded_at DESC, id DESC) AS age
      FROM results ${files ? "WHERE file IN (SELECT value FROM json_each(?))" : ""}
    ) WHERE age <= ${RECENT_RESULTS} ORDER BY test_id, age DESC
  `).all(...(files ? [JSON.stringify([...files])] : []));
  const tests = new Map<string, RecentResults>();
  for (const row of rows) {
    const test = remember(
      tests,
      row.test_id as string,
      (): RecentResults => ({ file: row.file as string, outcomes: [] }),
    );
    test.outcomes.push(row.passed === 1);
    if (row.duration_ms !== null) test.durationMs = row.duration_ms as number;
  }
  return tests;
}

/** How many results each test has. */
export function resultCounts(database: DatabaseSync): { testId: string; file: string; count: number }[] {
  return database.prepare("SELECT test_id AS testId, file, count(*) AS count FROM results GROUP BY file, test_id")
    .all() as { testId: string; file: string; count: number }[];
}
