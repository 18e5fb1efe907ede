import type { Tool } from "../../app/tools/tool.ts";
import type { CliCommand } from "../command.ts";
import { formatOf, formatOptions } from "../plan_options.ts";
import { Arguments } from "../parse_arguments.ts";
import { toolCommand } from "./tool_command.ts";

/** The tool's subcommand, with a page as one more format. */
export function riskMapCommand(tool: Tool): CliCommand {
  const plain = toolCommand(tool);
  return {
    ...plain,
    options: { ...plain.options, ...formatOptions(["text", "json", "html"]) },
    examples: [...plain.examples, ["Draw it as a treemap", "risk-map --format html > risk.html"]],
    async run(args, terminal) {
      const format = formatOf<"text" | "html">(args);
      if (format !== "html") {
        return plain.run(new Arguments(new Map(args.values).set("json", format === "json")), terminal);
      }
      const [{ riskWithLengths }, { riskHtml }] = await Promise.all([
        import("../../app/insight/risk_with_lengths.ts"),
        import("../../reports/html/risk_html.ts"),
      ]);
      return toolCommand({ ...tool, load: () => Promise.resolve(riskWithLengths) }, riskHtml).run(args, terminal);
    },
  };
}
