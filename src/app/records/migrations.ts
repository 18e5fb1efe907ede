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
    recorded_at INTEGER NOT NULL,
    report INTEGER REFERENCES reports
  );
  CREATE INDEX results_by_file ON results (file, test_id, recorded_at);

  -- What every plan asks, kept apart so that its cost does not grow with history.
  CREATE TABLE latest_results (
    file TEXT NOT NULL,
    test_id TEXT NOT NULL,
    passed INTEGER NOT NULL,
    duration_ms REAL,
    recorded_at INTEGER NOT NULL,
    PRIMARY KEY (file, test_id)
  ) WITHOUT ROWID;
  CREATE TRIGGER note_latest AFTER INSERT ON results BEGIN
    INSERT INTO latest_results VALUES (new.file, new.test_id, new.passed, new.duration_ms, new.recorded_at)
    ON CONFLICT DO UPDATE
    SET passed = new.passed, duration_ms = coalesce(new.duration_ms, duration_ms), recorded_at = new.recorded_at
    WHERE new.recorded_at >= recorded_at;
  END;
  CREATE TRIGGER forget_latest AFTER DELETE ON results BEGIN
    DELETE FROM latest_results WHERE file = old.file AND test_id = old.test_id AND recorded_at = old.recorded_at;
  END;

  CREATE TABLE reports (id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE);

  CREATE TABLE measurements (report INTEGER PRIMARY KEY REFERENCES reports, snapshot TEXT NOT NULL, measured_at INTEGER NOT NULL);
  CREATE TABLE measured_tests (
    test TEXT NOT NULL,
    report INTEGER NOT NULL REFERENCES measurements ON DELETE CASCADE,
    position INTEGER NOT NULL,
    partly_seen INTEGER NOT NULL,
    PRIMARY KEY (report, test)
  ) WITHOUT ROWID;
  CREATE INDEX measured_tests_by_test ON measured_tests (test);
  CREATE TABLE measured_files (
    report INTEGER NOT NULL REFERENCES measurements ON DELETE CASCADE,
    path TEXT NOT NULL,
    blob TEXT NOT NULL,
    functions TEXT NOT NULL,
    PRIMARY KEY (report, path)
  );

  CREATE TABLE locks (
    file_path TEXT PRIMARY KEY,
    agent_id TEXT NOT NULL,
    acquired_at REAL NOT NULL,
    expires_at REAL NOT NULL,
    purpose TEXT
  );

  CREATE TABLE jobs (id INTEGER PRIMARY KEY, job_id TEXT NOT NULL UNIQUE, details TEXT NOT NULL);
  `,
  "ALTER TABLE results ADD COLUMN set_aside INTEGER NOT NULL DEFAULT 0",
];
