import type { DatabaseSync } from "node:sqlite";
import type { MeasuredFile, Measurement } from "../../evidence/measurement.ts";
import { remember } from "../../model/collections.ts";
import { canonicalJson } from "../../model/canonical_json.ts";
import type { FileVersion, Snapshot } from "../../model/snapshot.ts";

/** A `MeasuredFile` as JSON. Tests are given by their `position`. */
type StoredFunctions = Record<"ran" | "traced", [name: string, tests: number[]][]>;

/** Equal snapshots give equal text. */
export function snapshotText({ tree, edits }: Snapshot): string {
  return canonicalJson({ tree, edits: Object.fromEntries(edits) });
}

function snapshotOf(text: string): Snapshot {
  const { tree, edits } = JSON.parse(text);
  return { tree, edits: new Map(Object.entries<FileVersion | null>(edits)) };
}

/** A test's coverage replaces what it had from other snapshots, and adds to what it has from this one. */
export function addMeasurement(database: DatabaseSync, report: number, measurement: Measurement, now: number): void {
  const snapshot = snapshotText(measurement.snapshot);
  const positions = new Map([...measurement.tests].map((test, position) => [test, position]));
  const encode = (functions: MeasuredFile["ran"]): StoredFunctions["ran"] =>
    [...functions].map(([name, tests]) => [name, [...tests].flatMap((test) => positions.get(test) ?? [])]);
  const supersede = database.prepare(`
    DELETE FROM measured_tests WHERE test = ?
    AND (SELECT snapshot FROM measurements WHERE measurements.report = measured_tests.report) != ?
  `);
  const addTest = database.prepare("INSERT INTO measured_tests VALUES (?, ?, ?, ?)");
  const addFile = database.prepare("INSERT INTO measured_files VALUES (?, ?, ?, ?)");

  database.prepare("INSERT INTO measurements VALUES (?, ?, ?)").run(report, snapshot, now);
  for (const [test, position] of positions) {
    supersede.run(test, snapshot);
    addTest.run(test, report, position, Number(measurement.partlySeen.has(test)));
  }
  for (const [path, { blob, ran, traced }] of measurement.files) {
    const functions: StoredFunctions = { ran: encode(ran), traced: encode(traced) };
    addFile.run(report, path, blob, JSON.stringify(functions));
  }
  database.exec(
    "DELETE FROM measurements WHERE NOT EXISTS (SELECT 1 FROM measured_tests AS t WHERE t.report = measurements.report)",
  );
}

export function hasMeasurements(database: DatabaseSync): boolean {
  return database.prepare("SELECT 1 FROM measurements").get() !== undefined;
}

/** The measurements that are fresh, each with only these of its files. */
export function readMeasurements(
  database: DatabaseSync,
  paths: readonly string[],
  isFresh: (time: number) => boolean,
): Measurement[] {
  const testsOf = database.prepare("SELECT test, position, partly_seen FROM measured_tests WHERE report = ?");
  const filesOf = database.prepare(
    "SELECT path, blob, functions FROM measured_files WHERE report = ? AND path IN (SELECT value FROM json_each(?))",
  );
  const snapshots = new Map<string, Snapshot>();
  const wanted = JSON.stringify(paths);
  return database.prepare("SELECT * FROM measurements ORDER BY report").all()
    .filter(({ measured_at }) => isFresh(measured_at as number))
    .map(({ report, snapshot }) => {
      const rows = testsOf.all(report);
      const tests = new Map(rows.map(({ test, position }) => [position as number, test as string]));
      const decode = (functions: StoredFunctions["ran"]) =>
        new Map(functions.map(([name, positions]) => [name, new Set(positions.flatMap((at) => tests.get(at) ?? []))]));
      const files = filesOf.all(report, wanted).map(({ path, blob, functions }): [string, MeasuredFile] => {
        const { ran, traced }: StoredFunctions = JSON.parse(functions as string);
        return [path as string, { blob: blob as string, ran: decode(ran), traced: decode(traced) }];
      });
      return {
        snapshot: remember(snapshots, snapshot as string, () => snapshotOf(snapshot as string)),
        tests: new Set(tests.values()),
        partlySeen: new Set(rows.filter(({ partly_seen }) => partly_seen).map(({ test }) => test as string)),
        files: new Map(files),
      };
    });
}
