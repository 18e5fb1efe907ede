import { httpHandler } from "../../http/http_handler.ts";
import { UserError } from "../../model/user_error.ts";
import type { CliCommand } from "../command.ts";
import { CHECKOUT_OPTIONS, withCheckout } from "./with_checkout.ts";

const LOOPBACK = ["127.0.0.1", "localhost", "::1"];

export const serveCommand: CliCommand = {
  description: "It answers GET /health, GET /tools and POST /call, and MCP at /mcp. Deno must be given " +
    "--allow-net=127.0.0.1 as well.",
  options: {
    host: {
      type: "string",
      value: "ADDRESS",
      description: "Where to listen (default: 127.0.0.1); others need --token",
    },
    port: { type: "integer", minimum: 0, description: "The port, or 0 for any that is free (default: 8377)" },
    token: { type: "string", value: "TOKEN", description: "A bearer token to ask of callers; - reads standard input" },
    ...CHECKOUT_OPTIONS,
  },
  examples: [["Serve this machine's agents", "serve --port 8377"]],
  async run(args, terminal) {
    const hostname = args.text("host") ?? "127.0.0.1";
    const port = args.number("port") ?? 8377;
    const token = (args.text("token") === "-" ? await terminal.readStdin() : args.text("token"))?.trim();
    const address = hostname.includes(":") ? `[${hostname}]` : hostname;
    const refusal = (cause: string, hint?: string) =>
      new UserError(`Cannot serve on ${address}:${port}: ${cause}`, { hint });
    if (port > 65535) throw refusal("the highest port is 65535");
    if (token === "") throw refusal("the token is empty");
    if (token === undefined && !LOOPBACK.includes(hostname)) {
      throw refusal("other machines could read this repository's history", "Give --token, or leave --host out");
    }
    return withCheckout(args, async (checkout) => {
      let server: Deno.HttpServer<Deno.NetAddr>;
      try {
        server = Deno.serve(
          { hostname, port, signal: terminal.closed, onListen() {} },
          httpHandler(checkout, { token }),
        );
      } catch (error) {
        if (error instanceof Deno.errors.NotCapable) {
          throw refusal(
            `Deno was not given --allow-net=${address}`,
            "Add that flag to the three that every command needs",
          );
        }
        const isTaken = error instanceof Deno.errors.AddrInUse;
        throw isTaken ? refusal("the port is in use", "Choose another with --port") : refusal((error as Error).message);
      }
      await terminal.stdout.write(`Listening on http://${address}:${server.addr.port}\n`);
      await server.finished;
      return 0 as const;
    });
  },
};
