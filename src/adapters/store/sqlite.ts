import { DatabaseSync } from "node:sqlite";

/** Opens or creates a database that many processes can share. */
export function openSqlite(path: string, busyTimeoutMs: number, isDurable: boolean): DatabaseSync {
  const database = new DatabaseSync(path);
  try {
    // A restored file may carry a schema of anyone's making.
    database.exec(`PRAGMA busy_timeout = ${busyTimeoutMs}; PRAGMA trusted_schema = OFF`);
    // SQLite does not wait for the lock that it needs to change the journal, so processes that start together retry.
    for (const deadline = Date.now() + busyTimeoutMs;;) {
      try {
        database.exec(`PRAGMA synchronous = ${isDurable ? "FULL" : "OFF"}`);
        if (pragma(database, "journal_mode") === "wal") return database;
        // `VACUUM` needs permissions that we lack, and these can only be chosen while the file is empty.
        database.exec("PRAGMA page_size = 16384; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL");
        return database;
      } catch (error) {
        if (!isBusy(error) || Date.now() > deadline) throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 10);
      }
    }
  } catch (error) {
    database.close();
    throw error;
  }
}

export function pragma(database: DatabaseSync, name: string): unknown {
  return Object.values(database.prepare(`PRAGMA ${name}`).get()!)[0];
}

/** Deno gives no result codes, so SQLite's errors are told apart by their fixed messages. */
export function sqliteMessageOf(error: unknown): string | undefined {
  return (error as { code?: string }).code === "ERR_SQLITE_ERROR" ? (error as Error).message : undefined;
}

function isBusy(error: unknown): boolean {
  return /is locked|locking protocol/.test(sqliteMessageOf(error) ?? "");
}

/** Removes a database's files, as far as it can. */
export function removeSqlite(path: string): void {
  for (const suffix of ["-wal", "-shm", "-journal", ""]) {
    try {
      Deno.removeSync(path + suffix, { recursive: true });
    } catch {
      // It is not there, or the next open fails and says why.
    }
  }
}
