import { groupDigits } from "../model/wording.ts";
import { terminalText } from "./escape.ts";
import type { Paint } from "./paint.ts";
import { alignColumns } from "./tables.ts";

type Row = Readonly<Record<string, unknown>>;

const RISK = ["risk_score", "file_path", "churn", "coupling", "coverage_gap", "author_concentration", "locked_by"];
const IMPACT = ["score", "test_id", "source", "reason"];
const GAPS = ["churn_score", "file_path", "line_start", "unit_type", "name"];

/** The columns of each table that would be too wide with all, by the tool or the field that holds it. */
const COLUMNS: Readonly<Record<string, readonly string[]>> = {
  files: RISK,
  top_risk_files: RISK,
  impact: IMPACT,
  diff_impact: IMPACT,
  suggest_tests: ["relevance", "test_id", "health", "source", "reason"],
  test_gaps: GAPS,
  stale_tests: ["test_id", "missing_code_id", "edge_type"],
  history: ["hash", "date", "author", "insertions", "deletions", "message"],
  ownership: ["percentage", "line_count", "author", "author_email"],
  who_reviews: ["percentage", "recent_commits", "days_since_last_commit", "author", "author_email"],
  co_change_partners: ["co_commit_count", "file_a", "file_b", "last_co_commit"],
  locks: ["file_path", "agent_id", "ttl_remaining", "purpose"],
};

/** What to say for an empty list, where "None" would leave a doubt. */
const WHEN_EMPTY: Readonly<Record<string, string>> = {
  impact: "No test reaches this code.",
  diff_impact: "No test reaches the change.",
  suggest_tests: "No test reaches this file.",
  test_gaps: "Every unit has a test that refers to it.",
  stale_tests: "No test refers to code that is gone.",
  history: "No commit has changed this file.",
};

/** Fields that only a program has use for. */
const HIDDEN = new Set(["_meta", "events"]);
const BAR_CELLS = 10;

/** A tool's result for people: lists as aligned tables, and the other fields one a line. */
export function toolText(tool: string, result: unknown, paint: Paint): string {
  if (Array.isArray(result)) return `${table(tool, result, paint).join("\n")}\n`;
  const { status, message } = result as Row;
  if (status !== undefined && typeof message === "string") return `${terminalText(message)}\n`;

  const entries = Object.entries(result as Row).filter(([name]) => !HIDDEN.has(name));
  const sections = entries.flatMap(([name, rows]) => {
    if (!Array.isArray(rows)) return [];
    // A folder's suggestions are listed under the names of its files.
    const [title, kind] = tool === "suggest_tests" ? [terminalText(name), tool] : [label(name), name];
    return [[...entries.length > 1 || kind === tool ? [paint("bold", title)] : [], ...table(kind, rows, paint)]];
  });
  const fields = entries.filter(([, value]) => !Array.isArray(value))
    .flatMap(([name, value]) => isRow(value) ? Object.entries(value) : [[name, value] as const])
    .filter(([, value]) => value !== null && value !== undefined);
  if (fields.length > 0) {
    sections.push(alignColumns(fields.map(([name, value]) => [paint("dim", label(name)), cell(name, value)])));
  }
  return `${sections.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

function table(kind: string, nested: readonly Row[], paint: Paint): string[] {
  if (nested.length === 0) return [WHEN_EMPTY[kind] ?? "None."];
  const rows = nested.map((row): Row => ({ ...row.breakdown as Row, ...row }));
  const columns = (COLUMNS[kind] ?? Object.keys(rows[0])).filter((name) =>
    rows.some((row) => (row[name] ?? "") !== "")
  );
  const cells = rows.map((row) =>
    columns.map((name) => name === "risk_score" ? riskBar(row[name] as number, paint) : cell(name, row[name]))
  );
  const right = columns.flatMap((name, at) => typeof rows[0][name] === "number" && name !== "risk_score" ? [at] : []);
  return alignColumns([columns.map((name) => paint("dim", label(name))), ...cells], { right });
}

function riskBar(risk: number, paint: Paint): string {
  const filled = Math.min(BAR_CELLS, Math.round(risk * BAR_CELLS));
  const colour = risk >= 0.6 ? "red" : risk >= 0.35 ? "yellow" : "green";
  return `${paint(colour, "█".repeat(filled))}${paint("dim", "░".repeat(BAR_CELLS - filled))} ${risk.toFixed(2)}`;
}

function cell(name: string, value: unknown): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number") {
    if (name.endsWith("_at")) return new Date(value * 1000).toISOString().replace(/\.\d+/, "");
    if (name === "percentage") return `${value.toFixed(1)}%`;
    if (name === "ttl_remaining") return `${Math.round(value)} s`;
    if (name === "churn_score") return value.toFixed(4);
    return /score|relevance|churn$|coupling$|_gap$|concentration|ratio$/.test(name)
      ? value.toFixed(2)
      : groupDigits(value);
  }
  const text = String(value ?? "");
  return terminalText(name === "hash" || name === "date" || name === "last_co_commit" ? text.slice(0, 10) : text);
}

function label(name: string): string {
  return name.replaceAll("_", " ").replace(/^./, (letter) => letter.toUpperCase());
}

function isRow(value: unknown): value is Row {
  return typeof value === "object" && value !== null;
}
