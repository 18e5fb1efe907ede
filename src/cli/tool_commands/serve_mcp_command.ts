import { serveOnStdio } from "../../mcp/serve_stdio.ts";
import type { CliCommand } from "../command.ts";
import { warn } from "../messages.ts";
import { CHECKOUT_OPTIONS, withCheckout } from "./with_checkout.ts";

export const serveMcpCommand: CliCommand = {
  description: "An MCP client starts this at the repository's root. It keeps the graph in memory, and asks git what " +
    "changed on every call.",
  options: CHECKOUT_OPTIONS,
  examples: [["The command to give an MCP client", "serve-mcp"]],
  run: (args, terminal) =>
    withCheckout(args, async (checkout) => {
      await serveOnStdio(checkout, (error) => warn(terminal, error.message));
      return 0 as const;
    }),
};
