import { join } from "node:path";
import type { Plan } from "../../../src/model/plan.ts";
import { planHtml } from "../../../src/reports/html/plan_html.ts";
import { renderPlan } from "../../../src/reports/render_plan.ts";

/** A job's outputs may take 1 MB in all, counted in UTF-16. */
const MAX_FILES_CHARACTERS = 400_000;

/** Writes the plan's reports into `folder`, and gives the action's outputs. */
export function outputsOf(plan: Plan, folder: string, warn: (message: string) => void): Record<string, string> {
  const save = (name: string, text: string) => {
    Deno.writeTextFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const files = renderPlan(plan, "files").replace(/\n$/, "");
  const fits = files.length <= MAX_FILES_CHARACTERS;
  if (!fits) warn("The selected files are too many for an output, so `files` is empty. Use `script` or `json`.");
  const suites = Object.entries(plan.suites ?? {}).map((
    [name, { verdict, run, complete }],
  ) => [name, { verdict, run, complete }]);
  const matrix = renderPlan(plan, "matrix").trim();
  return {
    verdict: plan.verdict,
    // A plan that cannot be run counts, so that its script is started and fails.
    run: String(plan.selected_tests.length > 0 || !plan.runnable || plan.verdict === "review"),
    files: fits ? files : "",
    suites: JSON.stringify(Object.fromEntries(suites)),
    matrix,
    script: save("plan.sh", renderPlan(plan, "shell")),
    sarif: save("plan.sarif", renderPlan(plan, "sarif")),
    json: save("plan.json", renderPlan(plan, "json")),
    html: save("plan.html", planHtml(plan)),
  };
}

/** In the form of `GITHUB_OUTPUT`. No file name can guess the delimiter. */
export function outputLines(outputs: Readonly<Record<string, string>>): string {
  const delimiter = crypto.randomUUID();
  return Object.entries(outputs).map(([name, value]) => `${name}<<${delimiter}\n${value}\n${delimiter}\n`).join("");
}
