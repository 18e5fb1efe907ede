import { coverageOf, type CoverageReport, type FileCoverage, ReportFault, traceOf } from "../report.ts";

type Row = Record<string, unknown>;

/** The part of a SQLite database that reads. */
export interface Queries {
  prepare(sql: string): { all(): Row[]; get(): Row | undefined; iterate(): Iterable<Row> };
}

const SCHEMA = 7;
const TABLES = ["coverage_schema", "file", "context", "line_bits", "arc"];

/** coverage.py's own `.coverage` file. */
export function readCoverageDatabase(database: Queries): CoverageReport {
  // A view under one of these names could run without end.
  const tables = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all().map((row) => row.name);
  if (!TABLES.every((name) => tables.includes(name))) throw new ReportFault("it is a database, but not coverage.py's");
  const version = database.prepare("SELECT version FROM coverage_schema").get()?.version;
  if (version !== SCHEMA) throw new ReportFault(`its schema is ${version}, and only coverage.py's ${SCHEMA} is read`);

  const files = new Map<string, FileCoverage>();
  const byId = <T>(query: string, make: (text: string) => T) =>
    new Map(database.prepare(query).all().map(({ id, text }) => [id, make(String(text))]));
  const fileOf = byId("SELECT id, path AS text FROM file", (path) => coverageOf(files, path));
  const contextOf = byId("SELECT id, context AS text FROM context", String);
  const linesOf = (row: Row) => {
    const file = fileOf.get(row.file_id as number);
    const context = contextOf.get(row.context_id as number);
    if (!file || context === undefined) throw new ReportFault("it is damaged: a row names no file or context");
    return traceOf(file, context).lines;
  };

  for (const row of database.prepare("SELECT file_id, context_id, numbits FROM line_bits").iterate()) {
    if (!(row.numbits instanceof Uint8Array)) throw new ReportFault("it is damaged: a row holds no lines");
    const lines = linesOf(row);
    row.numbits.forEach((byte, at) => {
      for (let bit = 0; byte >> bit !== 0; bit++) if (byte >> bit & 1) lines.push(8 * at + bit);
    });
  }
  // A run that measures branches fills only this table. Every line that ran is jumped to; a negative one is an exit.
  const arcs =
    "SELECT file_id, context_id, json_group_array(DISTINCT tono + 0) AS lines FROM arc WHERE tono > 0 GROUP BY 1, 2";
  for (const row of database.prepare(arcs).iterate()) {
    const lines = linesOf(row);
    for (const line of JSON.parse(row.lines as string)) lines.push(line);
  }
  return { kind: "coverage", format: "coverage.py", files };
}
