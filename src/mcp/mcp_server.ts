import {
  type CallToolResult,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool as McpTool,
} from "@modelcontextprotocol/server";
import type { Progress } from "../app/ports.ts";
import type { Checkout } from "../app/tools/checkout.ts";
import { failureOf } from "../app/tools/failure_of.ts";
import { descriptionOf, inputSchema } from "../app/tools/input_schema.ts";
import { serveCall } from "../app/tools/serve_call.ts";
import { isFailure, type Tool } from "../app/tools/tool.ts";
import { toolNamed, TOOLS, unknownTool } from "../app/tools/tool_table.ts";
import { VERSION } from "../model/product.ts";
import { UserError } from "../model/user_error.ts";
import { outputSchema } from "./output_schema.ts";

const INSTRUCTIONS = "ImpactWeave answers from the checkout as it is now, uncommitted edits included, and needs no " +
  "set-up. It never runs a test. After an edit, call test_plan for the commands to run, or diff_impact for single " +
  "tests. Before one, call impact, risk_map or coupling, and acquire_file_lock if others share the checkout. Paths " +
  "start at the repository's root. Lists stop at 50 rows; `page` then gives the total, and `offset` gets the rest.";

const NOTIFY_EVERY_MS = 100;

/** The MCP face of the table of tools, for one connection or request. */
export function mcpServer(checkout: Checkout): Server {
  // `McpServer` would validate with schemas of its own, and its errors would differ from the other interfaces'.
  const server = new Server({ name: "impactweave", version: VERSION }, {
    capabilities: { tools: {} },
    instructions: INSTRUCTIONS,
  });
  server.setRequestHandler("tools/list", () => ({ tools: TOOLS.map(listing) }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const tool = toolNamed(params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, unknownTool(params.name));
    try {
      const options = { caller: "mcp", progress: progressOf(context) } as const;
      const envelope = await serveCall(checkout, tool, params.arguments ?? {}, options);
      const { result } = envelope;
      return isFailure(result)
        ? reply({ status: "error", message: result.message, ...envelope }, true)
        : reply(envelope);
    } catch (error) {
      return reply({ ...failureOf(error), status: "error" }, true);
    }
  });
  return server;
}

function listing(tool: Tool): McpTool {
  return {
    name: tool.name,
    description: descriptionOf(tool),
    inputSchema: inputSchema(tool),
    outputSchema: outputSchema(tool.name),
    annotations: {
      readOnlyHint: tool.effect === "reads",
      destructiveHint: tool.effect === "removes",
      idempotentHint: tool.effect !== "adds",
      openWorldHint: false,
    },
  };
}

function reply(content: object, isError = false): CallToolResult {
  return { content: [{ type: "text", text: JSON.stringify(content) }], structuredContent: content, isError };
}

/** Phases come in any order and number, so what rises is a count of reports, and the message says how far one is. */
function progressOf({ mcpReq }: ServerContext): Progress {
  const progressToken = mcpReq._meta?.progressToken;
  let reports = 0;
  let nextReport = 0;
  return (phase, done, total) => {
    if (mcpReq.signal.aborted) throw new UserError("The call was cancelled");
    if (progressToken === undefined || performance.now() < nextReport) return;
    nextReport = performance.now() + NOTIFY_EVERY_MS;
    const params = { progressToken, progress: ++reports, message: `${phase}: ${done} of ${total}` };
    // A client that has gone needs no progress.
    mcpReq.notify({ method: "notifications/progress", params }).catch(() => {});
  };
}
