import { joinPaths } from "../../model/paths.ts";
import { UserError } from "../../model/user_error.ts";
import { gitText } from "../history/git_output.ts";
import { isAbsolutePath, pathInside } from "../path_inside.ts";
import type { Workspace } from "../workspace.ts";
import type { Caller } from "./tool.ts";

/**
 * The one root-relative spelling of a path argument. On the command line a relative path starts at the current folder,
 * unless only the root has such a path, as when one of our own answers is pasted back.
 */
export async function repositoryPath(
  typed: string,
  { name, kind, caller }: { name: string; kind: "file" | "folder"; caller: Caller },
  workspace: Workspace,
): Promise<string> {
  const refusal = (cause: string) => new UserError(`Cannot use ${JSON.stringify(typed)} for "${name}": ${cause}`);
  if (typed.includes("\0")) throw refusal("it holds a NUL byte");
  const slashed = typed.replaceAll("\\", "/");
  let path = joinPaths(slashed);
  if (isAbsolutePath(typed)) {
    path = pathInside(workspace.root, slashed) ?? "..";
  } else if (caller === "cli" && workspace.prefix !== "") {
    const near = joinPaths(workspace.prefix, slashed);
    const mayBeFromRoot = !/^\.\.?(\/|$)/.test(slashed) && !leavesRoot(path);
    const exists = (path: string) => isInCheckout(path, kind, workspace);
    if (!mayBeFromRoot || await exists(near) || !await exists(path)) path = near;
  }
  if (leavesRoot(path)) throw refusal("it is outside the repository");
  if (path === "" && kind === "file") throw refusal("it names no file");
  return path;
}

function leavesRoot(path: string): boolean {
  return path === ".." || path.startsWith("../");
}

/** Whether git tracks the path, or would if it were added. */
export async function isInCheckout(path: string, kind: "file" | "folder", { git }: Workspace): Promise<boolean> {
  const listed = await gitText(git, [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
    "--",
    path || ".",
  ]);
  return kind === "file" ? listed.startsWith(`${path}\0`) : listed !== "";
}
