import type { Progress } from "../../app/ports.ts";
import { watchPlans } from "../../app/watch_plans.ts";
import { UserError } from "../../model/user_error.ts";
import { renderPlan, untold } from "../../reports/render_plan.ts";
import type { CliCommand } from "../command.ts";
import { reportFailure, warn } from "../messages.ts";
import { formatOf, formatOptions, PLAN_OPTIONS, planOptionsOf } from "../plan_options.ts";
import { withProgressBar } from "../progress_bar.ts";
import { BASE_OPTION, MANIFEST_ARGUMENT, WORKING_TREE_OPTION } from "../shared_options.ts";
import { withWorkspace } from "../with_workspace.ts";

const CLEAR_SCREEN = "\x1b[H\x1b[2J";

export const watchCommand: CliCommand = {
  description: "It keeps the graph in memory, and runs until it is interrupted. JSON is one plan a line.",
  positionals: [MANIFEST_ARGUMENT],
  options: {
    ...BASE_OPTION,
    ...WORKING_TREE_OPTION,
    incremental: { type: "boolean", description: "Plan each edit since the one before" },
    ...PLAN_OPTIONS,
    interval: { type: "integer", minimum: 10, value: "MS", description: "Time between looks (default: 500)" },
    ...formatOptions(["text", "markdown", "json", "files"]),
    explain: { type: "boolean", description: "List everything, with the chain from each test to the change" },
  },
  examples: [
    ["Keep the plan for my uncommitted edits on screen", "watch --working-tree"],
    ["Feed a script the tests of each edit", "watch --working-tree --incremental --format json"],
  ],

  async run(args, terminal) {
    const { stdout, closed } = terminal;
    const format = formatOf(args) ?? "text";
    const options = {
      ...await planOptionsOf(args, terminal),
      incremental: args.flag("incremental"),
      intervalMs: args.number("interval"),
      signal: closed,
    };
    await withWorkspace(args, async (workspace) => {
      let bar: Progress | undefined;
      const plans = watchPlans(
        { workspace, progress: (...report) => bar?.(...report), warn: (message) => warn(terminal, message) },
        options,
      );
      // Only the first plan can take long, as it may have to build the index.
      let next = await withProgressBar(terminal, (progress) => {
        bar = progress;
        return plans.next();
      });
      for (bar = undefined; !next.done; next = await plans.next()) {
        const plan = next.value;
        if (plan instanceof UserError) await reportFailure(terminal, plan);
        else if (format === "json") await stdout.write(`${JSON.stringify(plan)}\n`);
        else {
          const report = renderPlan(plan, format, { explain: args.flag("explain"), paint: stdout.paint });
          await stdout.write(stdout.isTerminal && format === "text" ? CLEAR_SCREEN + report : `${report}\n`);
          for (const message of untold(plan, format)) await warn(terminal, message);
        }
      }
    });
    return 0;
  },
};
