import type { DatabaseSync } from "node:sqlite";
import { MILLISECONDS_A_DAY } from "../../model/time.ts";

/** Notes that a report is being imported, and gives its id; or `undefined` if it was imported before. */
export function addReport(database: DatabaseSync, digest: string): number | undefined {
  return database.prepare("INSERT OR IGNORE INTO reports (digest) VALUES (?) RETURNING id").get(digest)?.id as number;
}

/** A test that has not run for so long while others in its file have is taken to be gone. */
const GONE_AFTER = 7 * MILLISECONDS_A_DAY;

/** How each target did when it last ran. */
export function latestByFile(database: DatabaseSync): { file: string; failed: boolean; seconds?: number }[] {
  return database.prepare(`
    SELECT file, min(passed) AS passed, sum(duration_ms) AS duration_ms
    FROM (SELECT file, max(recorded_at) AS last FROM latest_results GROUP BY file) JOIN latest_results USING (file)
    WHERE recorded_at > last - ${GONE_AFTER} GROUP BY file ORDER BY file
  `).all().map(({ file, passed, duration_ms }) => ({
    file: file as string,
    failed: passed === 0,
    seconds: duration_ms === null ? undefined : Math.round(duration_ms as number) / 1000,
  }));
}

/**
 * Whether each run of a test passed, oldest first, up to the first of these reports. A run under audit may have been
 * recorded already, and must not vouch for its own failures.
 */
export function outcomesBefore(
  database: DatabaseSync,
  file: string,
  testId: string,
  digests: readonly string[],
): boolean[] {
  const rows = database.prepare(`
    SELECT passed, digest FROM results LEFT JOIN reports ON reports.id = report
    WHERE file = ? AND test_id = ? ORDER BY recorded_at, results.id
  `).all(file, testId);
  const own = rows.findIndex(({ digest }) => digests.includes(digest as string));
  return rows.slice(0, own < 0 ? undefined : own).map(({ passed }) => passed === 1);
}
