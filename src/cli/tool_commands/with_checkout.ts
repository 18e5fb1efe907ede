import { Checkout } from "../../app/tools/checkout.ts";
import type { Option } from "../command.ts";
import type { Arguments } from "../parse_arguments.ts";
import { REPO_OPTION } from "../shared_options.ts";
import { withWorkspace } from "../with_workspace.ts";

/** The options that say which checkout a tool or a server works on, and how. */
export const CHECKOUT_OPTIONS: Readonly<Record<string, Option>> = {
  ...REPO_OPTION,
  "storage-dir": { type: "string", value: "DIR", description: "The store, if Deno may use it (default: .impactweave)" },
  shards: { type: "string", value: "A,B/*", description: "Folders that analyze gives a database each" },
  plugin: { type: "string", value: "FILE", description: "Import a module that calls registerExtractor" },
};

export const JSON_OPTION: Readonly<Record<string, Option>> = {
  json: { type: "boolean", description: "Print the result as JSON, whatever the exit code" },
};

export function withCheckout<T>(args: Arguments, use: (checkout: Checkout) => Promise<T>): Promise<T> {
  return withWorkspace(args, (workspace) => use(new Checkout(workspace, { shards: args.text("shards")?.split(",") })));
}
