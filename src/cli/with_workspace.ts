import { endGitOnSignals } from "../adapters/git/running_processes.ts";
import { openWorkspace } from "../adapters/open_workspace.ts";
import type { Workspace } from "../app/workspace.ts";
import { UserError } from "../model/user_error.ts";
import type { Arguments } from "./parse_arguments.ts";

/** Runs `use` on the checkout that `--repo` names, else the current one, and closes it. */
export async function withWorkspace<T>(args: Arguments, use: (workspace: Workspace) => Promise<T>): Promise<T> {
  const plugin = args.text("plugin");
  if (plugin !== undefined) await (await import("./tool_commands/load_plugin.ts")).loadPlugin(plugin);
  const storageDir = args.text("storage-dir");
  if (storageDir !== undefined) checkPermitted(storageDir);
  endGitOnSignals();
  const workspace = await openWorkspace({ repo: args.text("repo"), storageDir });
  try {
    return await use(workspace);
  } finally {
    workspace.close();
  }
}

/** Without the default store a query works in memory. Doing so here would ignore what the user asked for. */
function checkPermitted(path: string): void {
  const lacking = (["read", "write"] as const)
    .filter((name) => Deno.permissions.querySync({ name, path }).state !== "granted");
  if (lacking.length === 0) return;
  throw new UserError(
    `Cannot use ${JSON.stringify(path)} for --storage-dir: Deno's ${
      lacking.map((name) => `--allow-${name}`).join(" and ")
    } must include it`,
    { hint: "Add it there, or name a folder in .impactweave" },
  );
}
