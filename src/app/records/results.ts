import type { DatabaseSync } from "node:sqlite";
import { RECENT_RESULTS } from "../../insight/test_health.ts";
import { remember, sumOf } from "../../model/collections.ts";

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

/** How many results there are, without those that were set aside. */
export function resultCount(database: DatabaseSync): number {
  return database.prepare("SELECT count(*) AS count FROM results WHERE NOT set_aside").get()!.count as number;
}

/** A test that has results. It comes twice if only some of them are set aside. */
export interface RecordedTest {
  readonly testId: string;
  readonly file: string;
  readonly isSetAside: boolean;
}

export function recordedTests(database: DatabaseSync): RecordedTest[] {
  return database.prepare("SELECT DISTINCT file, test_id, set_aside FROM results").all()
    .map((row) => ({ testId: row.test_id as string, file: row.file as string, isSetAside: row.set_aside === 1 }));
}

/** Sets the results of these tests aside, or brings them back, and says how many that moved. */
export function setAside(database: DatabaseSync, tests: readonly RecordedTest[], aside: boolean): number {
  const update = database.prepare("UPDATE results SET set_aside = ? WHERE file = ? AND test_id = ? AND set_aside = ?");
  return sumOf(tests, ({ file, testId }) => Number(update.run(Number(aside), file, testId, Number(!aside)).changes));
}
