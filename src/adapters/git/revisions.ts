import { GitError } from "../../app/git_error.ts";
import { UserError } from "../../model/user_error.ts";
import { textOf } from "../bytes.ts";
import { linesOf } from "./git_objects.ts";
import { runGit } from "./git_process.ts";
import type { Repository } from "./repository.ts";

export interface Commit {
  readonly id: string;
  readonly tree: string;
}

/** The id of each named object that exists, in one call. */
export async function findObjects(repository: Repository, names: readonly string[]): Promise<(string | undefined)[]> {
  const args = ["cat-file", "--batch-check=%(objectname)"];
  try {
    const lines = textOf(await runGit(repository.contextWith(), args, { input: linesOf(names) })).split("\n");
    return names.map((_, at) => /^[0-9a-f]+$/.test(lines[at]) ? lines[at] : undefined);
  } catch (error) {
    // Git dies at some names instead of calling them missing: `@{upstream}` without one, or an id in a partial clone.
    if (!(error instanceof GitError) || error.hint !== undefined) throw error;
    if (names.length === 1) return [undefined];
    return (await Promise.all(names.map((name) => findObjects(repository, [name])))).flat();
  }
}

/** The commit that each ref names, if any, in one call. A branch that exists only on `origin` is found there. */
export async function findCommits(repository: Repository, refs: readonly string[]): Promise<(Commit | undefined)[]> {
  const names = refs.flatMap((ref) => {
    checkRef(ref);
    // `origin/HEAD` is the default branch, and no stand-in for a HEAD that has no commit or no such ancestor.
    const onOrigin = /^HEAD($|[~^@])/.test(ref) ? ref : `refs/remotes/origin/${ref.replace(/^refs\/heads\//, "")}`;
    return [ref, onOrigin].flatMap((name) => [`${name}^{commit}`, `${name}^{commit}^{tree}`]);
  });
  const ids = await findObjects(repository, names);
  return refs.map((_, at) => {
    const [id, tree, originId, originTree] = ids.slice(4 * at);
    // A treeless clone may lack the tree, which fails where it is first read.
    if (id) return { id, tree: tree ?? id };
    return originId ? { id: originId, tree: originTree ?? originId } : undefined;
  });
}

export async function findMergeBase(repository: Repository, a: Commit, b: Commit): Promise<string | undefined> {
  if (a.id === b.id) return a.id;
  const output = await runGit(repository.contextWith(), ["merge-base", a.id, b.id], { okCodes: [0, 1] });
  return textOf(output).trim() || undefined;
}

export function unresolved(repository: Repository, ref: string): UserError {
  const fetch = repository.isShallow ? "This clone is shallow: fetch the branch, or use `fetch-depth: 0`" : undefined;
  return new UserError(`Cannot resolve ${JSON.stringify(ref)}: no branch, tag or commit has that name`, {
    hint: ref.includes("..") ? "Give a range as --base A --head B" : fetch ?? "`git branch --all` lists the branches",
  });
}

function checkRef(ref: string): void {
  const refuse = (cause: string, hint?: string) =>
    new UserError(`Cannot use ${JSON.stringify(ref)} as a revision: ${cause}`, { hint });
  if (ref === "") throw refuse("it is empty", "If it comes from a variable, check that the variable is set");
  if (ref.startsWith("-")) throw refuse("it looks like an option");
  if (/\p{Cc}/u.test(ref)) throw refuse("it holds a control character");
}
