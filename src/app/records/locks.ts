import type { DatabaseSync } from "node:sqlite";

/** Times are Unix seconds. */
export type FileLock = {
  readonly file_path: string;
  readonly agent_id: string;
  readonly acquired_at: number;
  readonly expires_at: number;
  readonly purpose: string | null;
};

/** The locks that have not expired, sorted by path: all, or those on these paths. */
export function heldLocks(database: DatabaseSync, now: number, paths?: readonly string[]): FileLock[] {
  const among = paths ? "AND file_path IN (SELECT value FROM json_each(?))" : "";
  return database.prepare(`SELECT * FROM locks WHERE expires_at > ? ${among} ORDER BY file_path`)
    .all(now, ...paths ? [JSON.stringify(paths)] : []) as FileLock[];
}

export function putLocks(database: DatabaseSync, now: number, locks: readonly FileLock[]): void {
  database.prepare("DELETE FROM locks WHERE expires_at <= ?").run(now);
  const put = database.prepare(
    "INSERT OR REPLACE INTO locks VALUES (:file_path, :agent_id, :acquired_at, :expires_at, :purpose)",
  );
  for (const lock of locks) put.run(lock);
}

export function removeLock(database: DatabaseSync, path: string): void {
  database.prepare("DELETE FROM locks WHERE file_path = ?").run(path);
}
