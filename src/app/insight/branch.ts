import { listAt } from "../../insight/history/lists.ts";
import type { History } from "../../insight/history/history.ts";
import { gitLines } from "../history/git_output.ts";
import { DEFAULT_BRANCHES, type Git } from "../workspace.ts";

/** What is checked out, and the default branch if that is another. */
export interface Branch {
  /** `null` for a detached HEAD. */
  readonly name: string | null;
  readonly base: string | undefined;
}

export async function currentBranch(git: Git): Promise<Branch> {
  const [name = null] = await gitLines(git, ["branch", "--show-current"]);
  if (name === "main" || name === "master") return { name, base: undefined };
  const refOf = (branch: string) => `refs/${branch.includes("/") ? "remotes" : "heads"}/${branch}`;
  const lines = await gitLines(git, ["for-each-ref", "--format=%(refname) %(symref)", ...DEFAULT_BRANCHES.map(refOf)]);
  const targets = new Map(lines.map((line) => line.split(" ") as [string, string]));
  const base = DEFAULT_BRANCHES.find((branch) => targets.has(refOf(branch)));
  return { name, base: base && targets.get(refOf(base)) === refOf(`origin/${name}`) ? undefined : base };
}

/** The commits since the merge base with the default branch. */
export async function branchCommits(git: Git, history: History): Promise<Set<number>> {
  const { base } = history.length === 0 ? { base: undefined } : await currentBranch(git);
  const hashes = new Set(base ? await gitLines(git, ["rev-list", history.commit(0).hash, `^${base}`, "--"]) : []);
  const commits = new Set(hashes.size === 0 ? [] : [0]);
  for (const at of commits) {
    for (const parent of listAt(history.data.parents, at)) {
      if (hashes.has(history.commit(parent).hash)) commits.add(parent);
    }
  }
  return commits;
}
