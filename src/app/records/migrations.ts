/**
 * The steps that build the records database. A file's format version is the number of steps that it has been through,
 * so a released step never changes: a new format is a new step at the end.
 */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE results (
    id INTEGER PRIMARY KEY,
    test_id TEXT NOT NULL,
    file TEXT NOT NULL,
    passed INTEGER NOT NULL,
    duration_ms REAL,
    recorded_at INTEGER NOT NULL
  );
  CREATE INDEX results_by_file ON results (file, test_id, recorded_at);

  CREATE TABLE locks (
    file_path TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL,
    acquired_at REAL NOT NULL,
    expires_at REAL NOT NULL,
    purpose TEXT
  );

  CREATE TABLE jobs (
    job_id TEXT PRIMARY KEY,
    status TEXT NOT NULL,
    cancel_requested INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL,
    details TEXT NOT NULL
  );

  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  `,
];
