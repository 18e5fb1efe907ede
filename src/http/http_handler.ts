import {
  createMcpHandler,
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  validateHostHeader,
  validateOriginHeader,
} from "@modelcontextprotocol/server";
import { createHash, timingSafeEqual } from "node:crypto";
import type { Checkout } from "../app/tools/checkout.ts";
import { failureOf } from "../app/tools/failure_of.ts";
import { descriptionOf, inputSchema } from "../app/tools/input_schema.ts";
import { serveCall } from "../app/tools/serve_call.ts";
import { toolNamed, TOOLS, unknownTool } from "../app/tools/tool_table.ts";
import { mcpServer } from "../mcp/mcp_server.ts";
import { UserError } from "../model/user_error.ts";

const MAX_BODY_BYTES = 4 * 2 ** 20;

type Route = (request: Request) => Response | Promise<Response>;

/** The HTTP face of the table of tools. With a token, every request but `/health` must bear it. */
export function httpHandler(
  checkout: Checkout,
  { token }: { token?: string } = {},
): (request: Request) => Promise<Response> {
  const mcp = createMcpHandler(() => mcpServer(checkout), { maxRequestBodySize: MAX_BODY_BYTES });
  const tools = TOOLS.map((tool) => ({
    name: tool.name,
    description: descriptionOf(tool),
    parameters: inputSchema(tool),
  }));
  const routes = new Map<string, readonly [method: string | undefined, Route]>([
    ["/health", ["GET", () => Response.json({ status: "ok" })]],
    ["/tools", ["GET", () => Response.json({ tools })]],
    ["/call", ["POST", (request) => call(checkout, request)]],
    ["/mcp", [undefined, (request) => mcp.fetch(request)]],
  ]);
  return async (request) => {
    try {
      const refusal = refusalOf(request, token);
      if (refusal) return refusal;
      const { pathname } = new URL(request.url);
      const [method, route] = routes.get(pathname) ?? [];
      if (route && (method ?? request.method) === request.method) return await route(request);
      return failure(
        404,
        `There is no route ${request.method} ${pathname}`,
        "Use GET /health, GET /tools, POST /call or /mcp",
      );
    } catch (error) {
      const { message, hint } = failureOf(error);
      return failure(error instanceof UserError ? 400 : 500, message, hint);
    }
  };
}

/** A web page can reach a local port, directly or by pointing its own name at it. Its Origin or Host gives it away. */
function refusalOf({ headers, url }: Request, token: string | undefined): Response | undefined {
  const origin = validateOriginHeader(headers.get("origin"), localhostAllowedOrigins());
  if (!origin.ok) return failure(403, origin.message);
  if (token === undefined) {
    const host = validateHostHeader(headers.get("host"), localhostAllowedHostnames());
    return host.ok ? undefined : failure(403, host.message);
  }
  const [given, expected] = [/^Bearer +(.*)/i.exec(headers.get("authorization") ?? "")?.[1] ?? "", token]
    .map((text) => createHash("sha256").update(text).digest());
  if (timingSafeEqual(given, expected) || new URL(url).pathname === "/health") return undefined;
  const refusal = failure(401, "The token is missing or wrong", "Send the header `Authorization: Bearer TOKEN`");
  refusal.headers.set("www-authenticate", "Bearer");
  return refusal;
}

async function call(checkout: Checkout, request: Request): Promise<Response> {
  const text = await boundedText(request);
  if (text === undefined) return failure(413, `Cannot read the body: it is over ${MAX_BODY_BYTES / 2 ** 20} MiB`);
  const hint = 'Send {"tool": "stats", "arguments": {}}';
  let body: { tool?: unknown; arguments?: unknown } | null;
  try {
    body = JSON.parse(text);
  } catch (error) {
    return failure(400, `Cannot read the body as JSON: ${(error as Error).message}`, hint);
  }
  if (typeof body?.tool !== "string") return failure(400, 'Cannot read the body: "tool" must be a string', hint);
  const stray = Object.keys(body).find((key) => key !== "tool" && key !== "arguments");
  if (stray !== undefined) {
    return failure(400, `Cannot read the body: it has the unknown key ${JSON.stringify(stray)}`, hint);
  }
  const tool = toolNamed(body.tool);
  if (!tool) return failure(404, unknownTool(body.tool));
  return Response.json(await serveCall(checkout, tool, body.arguments ?? {}, { caller: "http" }));
}

async function boundedText({ body, headers }: Request): Promise<string | undefined> {
  if (Number(headers.get("content-length")) > MAX_BODY_BYTES) return undefined;
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let length = 0;
  for await (const chunk of body ?? []) {
    if ((length += chunk.length) > MAX_BODY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return new Blob(chunks).text();
}

function failure(status: number, error: string, hint?: string): Response {
  return Response.json({ error, hint }, { status });
}
