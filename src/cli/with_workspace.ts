import { endGitOnSignals } from "../adapters/git/running_processes.ts";
import { openWorkspace } from "../adapters/open_workspace.ts";
import type { Workspace } from "../app/workspace.ts";
import type { Arguments } from "./parse_arguments.ts";

/** Runs `use` on the checkout that `--repo` names, else the current one, and closes it. */
export async function withWorkspace<T>(args: Arguments, use: (workspace: Workspace) => Promise<T>): Promise<T> {
  const plugin = args.text("plugin");
  if (plugin !== undefined) await (await import("./tool_commands/load_plugin.ts")).loadPlugin(plugin);
  endGitOnSignals();
  const workspace = await openWorkspace({ repo: args.text("repo"), storageDir: args.text("storage-dir") });
  try {
    return await use(workspace);
  } finally {
    workspace.close();
  }
}
