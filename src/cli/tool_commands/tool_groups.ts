import type { CommandGroup } from "../command.ts";
import { toolEntries } from "./tool_entries.ts";

/** The commands that are made from the table of tools, and those that serve it. */
export const TOOL_GROUPS: readonly CommandGroup[] = [
  {
    title: "Tests, risk and history",
    entries: async () => {
      const [{ CODE_TOOLS }, { HISTORY_TOOLS }] = await Promise.all([
        import("../../app/tools/table/code_tools.ts"),
        import("../../app/tools/table/history_tools.ts"),
      ]);
      return [...toolEntries([...CODE_TOOLS, ...HISTORY_TOOLS]), {
        name: "run",
        summary: "Record the results in `pytest -v` or Jest JSON output piped to it",
        load: async () => (await import("./run_command.ts")).runCommand,
      }];
    },
  },
  {
    title: "Locks",
    entries: async () => toolEntries((await import("../../app/tools/table/lock_tools.ts")).LOCK_TOOLS),
  },
  {
    title: "The index",
    entries: async () => toolEntries((await import("../../app/tools/table/index_tools.ts")).INDEX_TOOLS),
  },
  {
    title: "Servers",
    entries: () => [
      {
        name: "serve-mcp",
        summary: "Serve every tool over MCP on standard input and output",
        load: async () => (await import("./serve_mcp_command.ts")).serveMcpCommand,
      },
      {
        name: "serve",
        summary: "Serve every tool over HTTP, with MCP at /mcp",
        load: async () => (await import("./serve_command.ts")).serveCommand,
      },
    ],
  },
];
