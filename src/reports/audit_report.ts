import type { Audit, SkippedFailure } from "../evidence/audit_plan.ts";
import { countOf, duration, groupDigits } from "../model/wording.ts";
import { markdownCode, markdownText, terminalText } from "./escape.ts";
import type { Paint } from "./paint.ts";

const LISTED = 50;

const EXCUSES: Readonly<Record<NonNullable<SkippedFailure["excuse"]>, string>> = {
  known_flaky: "listed as flaky",
  flaky: "flaky",
  broken: "already broken",
};

interface Section {
  readonly title: string;
  readonly rows: readonly (readonly [id: string, note: string])[];
  readonly advice?: string;
}

export function auditText(audit: Audit, paint: Paint): string {
  const sections = sectionsOf(audit).map(({ title, rows, advice }) =>
    [
      paint("bold", title),
      ...listed(rows, (id, note) => `  ${terminalText(id)}${paint("dim", note)}`),
      ...advice ? [paint("dim", advice)] : [],
    ].join("\n")
  );
  const title = paint(audit.verdict === "passed" ? "green" : "red", headline(audit));
  return `${[`${title}\n${totals(audit)}`, ...sections].join("\n\n")}\n`;
}

export function auditMarkdown(audit: Audit): string {
  const sections = sectionsOf(audit).flatMap(({ title, rows, advice }) => [
    `### ${title}`,
    listed(rows, (id, note) => `- ${markdownCode(id)}${note}`).join("\n"),
    ...advice ? [markdownText(advice)] : [],
  ]);
  return `${[`## ${headline(audit)}`, totals(audit), ...sections].join("\n\n")}\n`;
}

function headline({ verdict, missed, untraced_failures }: Audit): string {
  if (verdict === "missed") return `Audit failed: the plan skipped ${countOf(missed.length, "test file")} that failed`;
  if (verdict === "unclear") {
    return `Audit failed: ${countOf(untraced_failures.length, "failure")} cannot be traced to a test file`;
  }
  return "Audit passed: the plan missed no failure";
}

function totals(audit: Audit): string {
  return `It skipped ${groupDigits(audit.tests_skipped)} of ${countOf(audit.tests, "test")}, which saves ` +
    `${duration(audit.seconds_saved)} of ${duration(audit.seconds)}, and caught ${countOf(audit.caught, "failure")}.` +
    (audit.tests_unmatched > 0 ? ` No test file was found for ${countOf(audit.tests_unmatched, "test")}.` : "");
}

function sectionsOf({ skipped_failures, untraced_failures }: Audit): Section[] {
  const sections: Section[] = [{
    title: "Missed",
    rows: skipped_failures.flatMap(({ test_id, excuse }) => excuse ? [] : [[test_id, ""] as const]),
    advice: "Ask `impactweave why TEST` of the same change, and add a link to the manifest for what no parser can see.",
  }, {
    title: "Not traced",
    rows: untraced_failures.map((id) => [id, ""]),
    advice: "Have the runner write each test's file into the report, as jest-junit's addFileAttribute does.",
  }, {
    title: "Skipped and failed, but not because of this change",
    rows: skipped_failures.flatMap(({ test_id, excuse }) =>
      excuse ? [[test_id, ` (${EXCUSES[excuse]})`] as const] : []
    ),
  }];
  return sections.filter(({ rows }) => rows.length > 0);
}

function listed(rows: Section["rows"], show: (id: string, note: string) => string): string[] {
  const rest = rows.length > LISTED ? ["", `And ${groupDigits(rows.length - LISTED)} more, which --json lists.`] : [];
  return [...rows.slice(0, LISTED).map(([id, note]) => show(id, note)), ...rest];
}
