import { pathArgument } from "../languages/split_arguments.ts";
import type { Plan } from "../model/plan.ts";
import { jsonText, terminalText } from "./escape.ts";
import { planMarkdown } from "./plan_markdown.ts";
import { planSarif } from "./plan_sarif.ts";
import { planShell } from "./plan_shell.ts";
import { planText, type TextOptions } from "./plan_text.ts";
import { warnings } from "./plan_wording.ts";

export type PlanFormat = "text" | "markdown" | "json" | "sarif" | "files" | "shell" | "matrix";

const RENDERERS: Readonly<Record<PlanFormat, (plan: Plan, options: TextOptions) => string>> = {
  text: planText,
  markdown: planMarkdown,
  json: jsonText,
  sarif: planSarif,
  files: planFiles,
  shell: planShell,
  matrix: planMatrix,
};

export const PLAN_FORMATS = Object.keys(RENDERERS) as readonly PlanFormat[];

export function renderPlan(plan: Plan, format: PlanFormat, options: TextOptions = {}): string {
  return RENDERERS[format](plan, options);
}

/** What a reader must know and this format has no place for, to be told on standard error. */
export function untold(plan: Plan, format: PlanFormat): string[] {
  if (format !== "files" && format !== "matrix") return [];
  const others = plan.selected_tests.length - plan.selected_test_files.length;
  return [
    ...plan.verdict === "review" || !plan.runnable ? plan.fallback_reasons : [],
    ...format === "files" && others > 0
      ? ["Some selected targets are not test files. Use --format shell to run them."]
      : [],
    ...warnings(plan),
  ];
}

function planFiles(plan: Plan): string {
  // A name with a line break is quoted as git does it, or it would read as two.
  const line = (file: string) => terminalText(file) === file ? pathArgument(file) : terminalText(JSON.stringify(file));
  return plan.selected_test_files.map((file) => `${line(file)}\n`).join("");
}

/** For `strategy.matrix` in GitHub Actions, on one line as `GITHUB_OUTPUT` wants it. */
function planMatrix(plan: Plan): string {
  const counts = plan.parts?.map(({ index, tests }) => ({ part: index, tests: tests.length })) ??
    [];
  // No job at all would read as a pass, so a plan that cannot be run gets one, which fails.
  const needsJob = plan.selected_tests.length > 0 || !plan.runnable || plan.verdict === "review";
  const include = counts.length === 0 && needsJob ? [{ part: 1, tests: plan.selected_tests.length }] : counts;
  return `${JSON.stringify({ include })}\n`;
}
