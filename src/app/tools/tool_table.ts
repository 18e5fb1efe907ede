import { choiceHint } from "../../model/nearest.ts";
import { CODE_TOOLS } from "./table/code_tools.ts";
import { EVIDENCE_TOOLS } from "./table/evidence_tools.ts";
import { HISTORY_TOOLS } from "./table/history_tools.ts";
import { INDEX_TOOLS } from "./table/index_tools.ts";
import { LOCK_TOOLS } from "./table/lock_tools.ts";
import { NEXUS_TOOLS } from "./table/nexus_tools.ts";
import { PLAN_TOOLS } from "./table/plan_tools.ts";
import type { Tool } from "./tool.ts";

/** Every tool. The command line, MCP, HTTP and validation are all made from this. */
export const TOOLS: readonly Tool[] = [
  ...PLAN_TOOLS,
  ...EVIDENCE_TOOLS,
  ...CODE_TOOLS,
  ...HISTORY_TOOLS,
  ...INDEX_TOOLS,
  ...LOCK_TOOLS,
  ...NEXUS_TOOLS,
];

export function toolNamed(name: string): Tool | undefined {
  return TOOLS.find((tool) => tool.name === name);
}

/** What to tell a caller whose tool is not in the table. */
export function unknownTool(name: string): string {
  return `Unknown tool ${JSON.stringify(name)}. ${choiceHint(name, TOOLS.map((tool) => tool.name))}`;
}
