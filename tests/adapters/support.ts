import { openWorkspace, type WorkspaceOptions } from "../../src/adapters/open_workspace.ts";
import type { ChangeOptions, NamedChange } from "../../src/app/workspace.ts";
import type { Folder } from "../support/repo.ts";

/** A workspace that a `using` block closes. */
export async function open(folder: Folder, options: WorkspaceOptions = {}) {
  const workspace = await openWorkspace({ repo: folder.root, ...options });
  return { ...workspace, [Symbol.dispose]: workspace.close };
}

/** Each changed file as `A path`, `M path` or `D path`, or why the change is unknown. */
export function summarise(named: NamedChange): string[] | string {
  if (named.kind === "unknown") return named.reason;
  return named.change.files.map(({ path, before, after }) => `${before ? after ? "M" : "D" : "A"} ${path}`);
}

export async function changeIn(folder: Folder, options: ChangeOptions, workspaceOptions?: WorkspaceOptions) {
  using workspace = await open(folder, workspaceOptions);
  return summarise(await workspace.nameChange(options));
}

export const text = (bytes: Uint8Array | undefined) => bytes && new TextDecoder().decode(bytes);
export const bytes = (text: string) => new TextEncoder().encode(text);
