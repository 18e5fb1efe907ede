import { nexus } from "../../app/nexus.ts";
import { isRefusal } from "../../contracts/nexus_report.ts";
import { parseNow } from "../../model/time.ts";
import { NEXUS_FORMATS, type NexusFormat, renderNexus } from "../../reports/nexus/render_nexus.ts";
import { PLAIN } from "../../reports/paint.ts";
import type { CliCommand } from "../command.ts";
import { formatOf, formatOptions } from "../plan_options.ts";
import {
  CHANGE_OPTIONS,
  changeOptionsOf,
  MANIFEST_ARGUMENT,
  manifestOf,
  NOW_OPTION,
  OUTPUT_OPTION,
} from "../shared_options.ts";
import { CHECKOUT_OPTIONS } from "../tool_commands/with_checkout.ts";
import { withWorkspace } from "../with_workspace.ts";

export const nexusCommand: CliCommand = {
  description: [
    "With no `contracts` in a manifest, it finds the OpenAPI, AsyncAPI and JSON Schema files that the change touches.",
    "The report is text on a terminal, else Markdown.",
    "Exit code: 0 for pass or warn, 1 for fail or review, 2 for an error.",
  ].join("\n"),
  positionals: [MANIFEST_ARGUMENT],
  options: {
    ...CHANGE_OPTIONS,
    ...CHECKOUT_OPTIONS,
    ...NOW_OPTION,
    ...formatOptions([...NEXUS_FORMATS, "html"]),
    ...OUTPUT_OPTION,
  },
  examples: [
    ["Does this branch break an API or an event?", "nexus --base main"],
    ["Whom do a manifest's proposed contracts break?", "nexus fixtures/nexus.yaml"],
    ["Mark the lines in a pull request", "nexus --base origin/main --head HEAD --format sarif > nexus.sarif"],
  ],

  async run(args, terminal) {
    const file = args.text("output") === "-" ? undefined : args.text("output");
    const onScreen = file === undefined && terminal.stdout.isTerminal;
    const format = formatOf<NexusFormat | "html">(args) ?? (onScreen ? "text" : "markdown");
    const now = args.text("now");
    const options = {
      ...await changeOptionsOf(args, terminal),
      manifest: await manifestOf(args, terminal),
      now: now === undefined ? undefined : parseNow(now),
    };
    return await withWorkspace(args, async (workspace) => {
      const write = file === undefined ? terminal.stdout.write : await workspace.prepareOutput(file);
      const report = await nexus(workspace, options);
      if (format === "html") await write((await import("../../reports/html/nexus_html.ts")).nexusHtml(report));
      else await write(renderNexus(report, format, onScreen ? terminal.stdout.paint : PLAIN));
      return isRefusal(report.verdict) ? 1 : 0;
    });
  },
};
