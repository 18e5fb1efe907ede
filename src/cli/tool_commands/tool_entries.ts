import type { Tool } from "../../app/tools/tool.ts";
import type { CommandEntry } from "../command.ts";

export function dashed(name: string): string {
  return name.replaceAll("_", "-");
}

/** A subcommand for each tool that has none of its own. */
export function toolEntries(tools: readonly Tool[]): CommandEntry[] {
  return tools.filter((tool) => !tool.ownCommand).map((tool) => ({
    name: dashed(tool.name),
    aliases: tool.aliases,
    summary: tool.summary,
    load: async () =>
      tool.name === "risk_map"
        ? (await import("./risk_map_command.ts")).riskMapCommand(tool)
        : (await import("./tool_command.ts")).toolCommand(tool),
  }));
}
