import { why } from "../../app/why.ts";
import { explanationText } from "../../reports/plan_text.ts";
import type { CliCommand } from "../command.ts";
import { warn } from "../messages.ts";
import { checkPaging, PAGE_OPTIONS, pagedJson } from "../paged_json.ts";
import { formatOf, formatOptions, PLAN_OPTIONS, planOptionsOf } from "../plan_options.ts";
import { withProgressBar } from "../progress_bar.ts";
import { CHANGE_OPTIONS, MANIFEST_ARGUMENT } from "../shared_options.ts";
import { withWorkspace } from "../with_workspace.ts";

export const whyCommand: CliCommand = {
  description: "It reads the plan that test-plan gives with the same options. The exit code is 0 either way.",
  positionals: [
    { name: "test", description: "A test file, a runner's id in one, or a target's id" },
    MANIFEST_ARGUMENT,
  ],
  options: {
    ...CHANGE_OPTIONS,
    base: { ...CHANGE_OPTIONS.base, aliases: ["ref"] },
    changed: { ...CHANGE_OPTIONS.changed, aliases: ["files"] },
    ...PLAN_OPTIONS,
    ...formatOptions(["text", "json"]),
    ...PAGE_OPTIONS,
  },
  examples: [
    ["Why do my edits need this test?", "why tests/test_cart.py --working-tree"],
    ["Would a change to this file reach it?", "why tests/test_cart.py --changed shop/tax.py"],
  ],

  async run(args, terminal) {
    const format = formatOf(args) ?? "text";
    checkPaging(args, format);
    const options = await planOptionsOf(args, terminal);
    const explanation = await withWorkspace(args, (workspace) =>
      withProgressBar(
        terminal,
        (progress) =>
          why({ workspace, progress, warn: (message) => warn(terminal, message) }, args.text("test")!, options),
      ));
    const { paint, write } = terminal.stdout;
    await write(
      format === "json"
        ? await pagedJson(explanation, ["chain", "via"], args, terminal)
        : explanationText(explanation, { paint }),
    );
    return 0;
  },
};
