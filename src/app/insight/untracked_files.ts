import type { History } from "../../insight/history/history.ts";
import type { Snapshot } from "../../model/snapshot.ts";
import { gitText } from "../history/git_output.ts";
import type { Git } from "../workspace.ts";

/** The files of a working tree that git has not been told of. */
export async function untrackedFiles(git: Git, snapshot: Snapshot, history: History): Promise<Set<string>> {
  const added = [...snapshot.edits].flatMap(([path, version]) =>
    version && history.headBlob(path) === "" ? [path] : []
  );
  const staged = new Set(added.length === 0 ? [] : (await gitText(git, ["ls-files", "-z", "--cached"])).split("\0"));
  return new Set(added.filter((path) => !staged.has(path)));
}
