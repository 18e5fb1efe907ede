import { pathInside } from "../../app/path_inside.ts";
import { testPlan } from "../../app/test_plan.ts";
import { UserError } from "../../model/user_error.ts";
import { PLAIN } from "../../reports/paint.ts";
import { PLAN_FORMATS, type PlanFormat, renderPlan, untold } from "../../reports/render_plan.ts";
import type { CliCommand } from "../command.ts";
import { warn } from "../messages.ts";
import { checkPaging, PAGE_OPTIONS, pagedJson } from "../paged_json.ts";
import { formatOf, formatOptions, PLAN_OPTIONS, planOptionsOf } from "../plan_options.ts";
import { withProgressBar } from "../progress_bar.ts";
import { CHANGE_OPTIONS, MANIFEST_ARGUMENT, OUTPUT_OPTION } from "../shared_options.ts";
import { withWorkspace } from "../with_workspace.ts";

/** GitHub Actions refuses a larger matrix. */
const MAX_MATRIX_JOBS = 256;

export const testPlanCommand: CliCommand = {
  description: [
    "With no option, the change is all that your branch and working tree add to the default branch.",
    "The report is text on a terminal, else Markdown. No test is run.",
    "Exit code: 0 for a plan, 1 if it needs review, 2 for an error.",
  ].join("\n"),
  positionals: [MANIFEST_ARGUMENT],
  options: {
    ...CHANGE_OPTIONS,
    ...PLAN_OPTIONS,
    full: { type: "string", value: "REASON", description: "Select everything, as for a nightly run" },
    "on-error": { type: "string", value: "MODE", choices: ["fail", "full"], description: "What a failure gives" },
    split: { type: "integer", minimum: 1, description: "Deal the tests into N balanced parts" },
    part: { type: "integer", minimum: 1, value: "K", description: "Keep one part, from 1" },
    "part-seconds": { type: "number", value: "S", description: "Make no more parts than S seconds each need" },
    timings: { type: "list", value: "FILE", description: "Durations to balance by: JUnit, or JSON of id to seconds" },
    ...formatOptions([...PLAN_FORMATS, "html"]),
    explain: { type: "boolean", description: "List everything, with the chain from each test to the change" },
    ...PAGE_OPTIONS,
    ...OUTPUT_OPTION,
  },
  examples: [
    ["What do my uncommitted edits need, and why?", "test-plan --working-tree --explain"],
    ["Run what a pull request needs", "test-plan --base origin/main --head HEAD --format shell | sh"],
    ["What would a change to these files need?", "test-plan --changed src/price.py src/tax.py"],
    ["A page to read or share", "test-plan --format html > plan.html"],
    ["One CI job's share, or all of it if planning fails", "test-plan --suite backend --on-error full --format json"],
  ],

  async run(args, terminal) {
    const output = args.text("output");
    const onScreen = output === undefined && terminal.stdout.isTerminal;
    const format = formatOf<PlanFormat | "html">(args) ?? (onScreen ? "text" : "markdown");
    checkPaging(args, format);
    const options = await planOptionsOf(args, terminal);
    if (format === "matrix" && (options.split ?? 0) > MAX_MATRIX_JOBS) {
      throw new UserError(`Cannot make a matrix of ${options.split} parts: GitHub Actions takes ${MAX_MATRIX_JOBS}`, {
        hint: "Lower --split",
      });
    }
    return await withWorkspace(args, async (workspace) => {
      const write = output === undefined || output === "-"
        ? terminal.stdout.write
        : await workspace.prepareOutput(output);
      const warnings: string[] = [];
      const plan = await withProgressBar(
        terminal,
        (progress) => testPlan({ workspace, progress, warn: (message) => warnings.push(message) }, options),
      );
      if (format === "html") await write((await import("../../reports/html/plan_html.ts")).planHtml(plan));
      else if (format === "json") await write(await pagedJson(plan, ["commands"], args, terminal));
      else {
        const paint = onScreen ? terminal.stdout.paint : PLAIN;
        await write(renderPlan(plan, format, { explain: args.flag("explain"), paint }));
        warnings.push(...untold(plan, format));
      }
      if (format === "shell" && pathInside(workspace.root, Deno.cwd()) === undefined) {
        warnings.push("The script must be run inside the repository that --repo names.");
      }
      for (const message of warnings) await warn(terminal, message);
      return plan.verdict === "review" ? 1 : 0;
    });
  },
};
