import type { JSONRPCMessage, Transport } from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import process from "node:process";
import { PassThrough } from "node:stream";
import type { Checkout } from "../app/tools/checkout.ts";
import { mcpServer } from "./mcp_server.ts";

/** Serves MCP on standard input and output, until the input has ended and every request has its answer. */
export async function serveOnStdio(checkout: Checkout, onError: (error: Error) => void): Promise<void> {
  // The SDK drops the calls under way when its input ends, as it does at once for a script that pipes them in.
  const input = process.stdin.pipe(new PassThrough(), { end: false });
  const transport: Transport = new StdioServerTransport(input, process.stdout);
  const server = serveStdio(() => mcpServer(checkout), { transport, onerror: onError });
  const finished = Promise.withResolvers<void>();
  const unanswered = new Set<unknown>();
  const finishIfIdle = () => process.stdin.readableEnded && unanswered.size === 0 && finished.resolve();

  const [receive, send] = [transport.onmessage!, transport.send.bind(transport)];
  transport.onmessage = (message: JSONRPCMessage, extra) => {
    if ("method" in message && "id" in message && message.method.startsWith("tools/")) unanswered.add(message.id);
    if ("method" in message && message.method === "notifications/cancelled") {
      unanswered.delete(message.params?.requestId);
    }
    receive(message, extra);
  };
  transport.send = async (message, options) => {
    await send(message, options).finally(() => "id" in message && unanswered.delete(message.id));
    finishIfIdle();
  };
  // Lines that came just before the end are still on their way to the transport.
  process.stdin.on("end", () => setTimeout(finishIfIdle, 10));
  process.stdout.on("error", () => finished.resolve());
  await finished.promise;
  await server.close();
}
