import type { Recorded, RecordedReport } from "../evidence/recorded.ts";
import { countOf, groupDigits } from "../model/wording.ts";
import { terminalText } from "./escape.ts";
import type { Paint } from "./paint.ts";

export function recordedText({ reports }: Recorded, paint: Paint): string {
  return reports.flatMap((report) => [
    `${paint("bold", terminalText(report.file))}: ${outcomeOf(report)}`,
    ...report.unmatched > 0 ? [paint("yellow", `  Unmatched: ${countOf(report.unmatched, "entry", "entries")}`)] : [],
    ...report.unmatched_examples.map((entry) => `    ${terminalText(entry)}`),
    ...report.hint ? [`  ${report.hint}`] : [],
  ]).map((line) => `${line}\n`).join("");
}

function outcomeOf({ status, kind, tests = 0, failed = 0, test_files, source_files = 0 }: RecordedReport): string {
  if (status === "already_recorded") return "already recorded";
  if (status === "nothing_matched") return "nothing recorded";
  return kind === "results"
    ? `recorded ${countOf(tests, "result")} in ${countOf(test_files, "test file")}, ${groupDigits(failed)} failed`
    : `recorded the coverage of ${countOf(source_files, "file")} by ${countOf(test_files, "test file")}`;
}
