import { manifestJsonSchema } from "../../manifest/manifest_json_schema.ts";
import { jsonText } from "../../reports/escape.ts";
import type { CliCommand } from "../command.ts";

export const schemaCommand: CliCommand = {
  description:
    "Editors use it for completion and checks. Save it, and make this the first line of impactweave.yaml:\n\n" +
    "  # yaml-language-server: $schema=impactweave.schema.json",
  options: {},
  examples: [["Save it beside the manifest", "schema > impactweave.schema.json"]],
  async run(_args, terminal) {
    await terminal.stdout.write(jsonText(manifestJsonSchema()));
    return 0;
  },
};
