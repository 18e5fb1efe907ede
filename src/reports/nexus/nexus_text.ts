import type { NexusReport } from "../../contracts/nexus_report.ts";
import { groupDigits } from "../../model/wording.ts";
import { terminalText } from "../escape.ts";
import type { Paint } from "../paint.ts";
import { alignColumns } from "../tables.ts";
import { coverageOf, headline, reasonOf, sectionsOf, usesOf } from "./wording.ts";

const COLOURS = { pass: "green", warn: "yellow", review: "yellow", fail: "red" } as const;
const ROWS = 20;
const COMPATIBLE_ROWS = 5;

/** Nexus's report for a terminal. */
export function nexusText(report: NexusReport, paint: Paint): string {
  const lines = [`${paint("bold", paint(COLOURS[report.verdict], report.verdict))}: ${headline(report)}`];
  const section = <T>(heading: string, items: readonly T[], show: (items: T[]) => string[], most = ROWS) => {
    if (items.length === 0) return;
    lines.push("", paint("bold", heading), ...show(items.slice(0, most)));
    if (items.length > most) {
      lines.push(paint("dim", `  and ${groupDigits(items.length - most)} more; --json lists all`));
    }
  };

  for (const [heading, changes] of sectionsOf(report)) {
    section(heading, changes, (shown) =>
      shown.flatMap((change) => {
        const subject = change.contract === change.file ? change.path : `${change.contract} ${change.path}`;
        const place = paint("dim", terminalText(`${change.file}:${change.line}`));
        return [`  ${terminalText(subject)}`, `    ${terminalText(reasonOf(change))}  ${place}`];
      }), heading === "Compatible" ? COMPATIBLE_ROWS : ROWS);
  }
  section("Consumers", usesOf(report), (uses) => {
    const rows = uses.map((
      use,
    ) => [use.consumer, coverageOf(use), `score ${use.impact_score}`, use.graph_path.join(" -> ")]);
    return alignColumns(rows.map((row) => row.map(terminalText)), { indent: "  " });
  });
  section("Not certain", report.review_reasons, (reasons) => reasons.map((reason) => `  ${terminalText(reason)}`));
  if (report.notes.length > 0) lines.push("", ...report.notes.map((note) => paint("dim", terminalText(note))));
  return `${lines.join("\n")}\n`;
}
