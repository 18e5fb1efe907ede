import type { Decision, Plan } from "../model/plan.ts";
import { countOf, duration, groupDigits } from "../model/wording.ts";
import { markdownBlock, markdownCode, markdownText } from "./escape.ts";
import {
  changedRows,
  commandLine,
  headline,
  placeOf,
  savings,
  selectedDecisions,
  SETTLE_TITLE,
  settlementLines,
  suiteStatus,
  VERDICT_TITLES,
  warnings,
} from "./plan_wording.ts";
import { markdownFold, markdownTable } from "./tables.ts";

/** A longer list is folded. */
const OPEN_ROWS = 10;

/** Characters in one list. With four lists, a report still fits a pull request's comment, which takes 65,536. */
const LIST_CHARACTERS = 14_000;
/** With `explain` it still fits a job summary, which takes 1 MiB. */
const EXPLAINED_LIST_CHARACTERS = 150_000;

const cell = (text: string) => markdownCode(text, { inTable: true });

/** A plan for a pull request or a job summary. */
export function planMarkdown(plan: Plan, { explain = false }: { explain?: boolean } = {}): string {
  const budget = explain ? EXPLAINED_LIST_CHARACTERS : LIST_CHARACTERS;
  const selected = selectedDecisions(plan);
  const skipped = plan.decisions.filter((decision) => !decision.selected);
  const blocks = [
    `## ${VERDICT_TITLES[plan.verdict]}: ${markdownText(headline(plan))}`,
    [`Verdict \`${plan.verdict}\` for ${markdownCode(plan.change)}.`, savings(plan) ?? ""].join(" ").trim(),
    plan.fallback_reasons.map((reason) => `- Reason: ${markdownText(reason)}`).join("\n"),
    ...warnings(plan).map((warning) => `> **Note:** ${markdownText(warning)}`),
    suites(plan),
    table("Changed", ["Path", "What"], changedRows(plan), budget, ({ path, note, isCause }) => [
      cell(path),
      isCause ? `**${note}**` : markdownText(note),
    ]),
    explain
      ? table("Selected", ["Test", "Why", "Chain"], selected, budget, (decision) => [...row(decision), chain(decision)])
      : table("Selected", ["Test", "Why"], selected, budget, row),
    skipped.length > 0
      ? markdownFold(`Skipped (${groupDigits(skipped.length)})`, rows(["Test", "Why"], skipped, budget, row))
      : "",
    parts(plan),
    commands(plan, budget),
    ...plan.settlements.map((each) => `${SETTLE_TITLE}:\n\n${markdownBlock(settlementLines(each), "yaml")}`),
    `<sub>Digest \`${plan.artifact_digest}\`${plan.snapshot ? `, snapshot \`${plan.snapshot}\`` : ""}</sub>`,
  ];
  return `${blocks.filter((block) => block !== "").join("\n\n")}\n`;
}

function row({ test_id, reason }: Decision): string[] {
  return [cell(test_id), markdownText(reason)];
}

function chain({ via }: Decision): string {
  return via.map((step) => `${cell(step.unit)} (${markdownText(placeOf(step))})`).join(" → ");
}

function table<T>(
  title: string,
  header: string[],
  items: readonly T[],
  budget: number,
  cells: (item: T) => string[],
): string {
  if (items.length === 0) return "";
  const body = rows(header, items, budget, cells);
  return items.length > OPEN_ROWS
    ? markdownFold(`${title} (${groupDigits(items.length)})`, body)
    : `### ${title}\n\n${body}`;
}

function rows<T>(header: string[], items: readonly T[], budget: number, cells: (item: T) => string[]): string {
  const shown: string[][] = [];
  let left = budget;
  for (const item of items) {
    const next = cells(item);
    left -= next.join(" | ").length + 5;
    if (left < 0) break;
    shown.push(next);
  }
  const rest = items.length - shown.length;
  return markdownTable(header, shown) + (rest > 0 ? `\n\nAnd ${groupDigits(rest)} more, which JSON lists.` : "");
}

function suites(plan: Plan): string {
  if (!plan.suites || plan.suite !== undefined) return "";
  const cells = Object.entries(plan.suites).map((
    [name, suite],
  ) => [cell(name), `\`${suite.verdict}\``, suiteStatus(suite)]);
  const unassigned = plan.unassigned_tests?.length ?? 0;
  const rest = unassigned > 0 ? `\n\nIn no suite: ${countOf(unassigned, "test file")}.` : "";
  return `### Suites\n\n${markdownTable(["Suite", "Verdict", "Plan"], cells)}${rest}`;
}

function parts(plan: Plan): string {
  if (!plan.parts?.length || plan.part !== undefined) return "";
  return table("Parts", ["Part", "Tests", "Takes"], plan.parts, LIST_CHARACTERS, (part) => [
    `${part.index}`,
    groupDigits(part.tests.length),
    part.estimated_seconds === null ? "" : duration(part.estimated_seconds),
  ]);
}

function commands(plan: Plan, budget: number): string {
  if (plan.commands.length === 0 || plan.verdict === "review") return "";
  const lines = plan.commands.map(commandLine);
  const length = lines.join("\n").length;
  if (length > budget) return `### Run\n\n${countOf(lines.length, "command")}, which \`--format shell\` prints.`;
  const block = markdownBlock(lines, "sh");
  return lines.length > OPEN_ROWS || length > 1000 ? markdownFold("Run", block) : `### Run\n\n${block}`;
}
