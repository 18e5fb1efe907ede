import { compareText, remember } from "../../model/collections.ts";
import type { Commit, ShortBlob } from "./commit.ts";
import type { HistoryData } from "./history.ts";
import { packLists } from "./lists.ts";

/**
 * Indexes the commits that `head` reaches. Their order depends only on the commits themselves, so a history that was
 * updated equals one that was read afresh.
 */
export function buildHistory(
  head: string | undefined,
  known: ReadonlyMap<string, Commit>,
  headBlobs: ReadonlyMap<string, ShortBlob>,
): HistoryData {
  const commits = head === undefined ? [] : newestFirst(head, known);
  const positions = new Map(commits.map((commit, at) => [commit.hash, at]));
  const pathIds = new Map<string, number>();
  const idOf = (path: string) => remember(pathIds, path, () => pathIds.size);
  const editedAt: number[][] = [];
  commits.forEach((commit, at) => commit.edits.forEach(([path]) => (editedAt[idOf(path)] ??= []).push(at)));

  const filesOfCommits = latestNames(commits, headBlobs).map((names) => names.map(idOf));
  const commitsOfFiles = editedAt.map((): number[] => []);
  filesOfCommits.forEach((files, at) => new Set(files).forEach((file) => commitsOfFiles[file].push(at)));

  const encoder = new TextEncoder();
  const text = encoder.encode(commits.map((commit) => `${JSON.stringify(commit)}\n`).join(""));
  const offsets = new Uint32Array(commits.length + 1);
  for (let at = 0; at < commits.length; at++) offsets[at + 1] = text.indexOf(0x0a, offsets[at]) + 1;
  const paths = [...pathIds.keys()];
  return {
    paths,
    headBlobs: paths.map((path) => headBlobs.get(path) ?? ""),
    times: Float64Array.from(commits, (commit) => Date.parse(commit.date)),
    parents: packLists(commits.map((commit) => commit.parents.flatMap((hash) => positions.get(hash) ?? []))),
    editedAt: packLists(editedAt),
    filesOfCommits: packLists(filesOfCommits),
    commitsOfFiles: packLists(commitsOfFiles),
    text,
    offsets,
  };
}

/** By commit date, but never a parent before its child, whatever their clocks said. */
function newestFirst(head: string, known: ReadonlyMap<string, Commit>): Commit[] {
  const ranks = new Map<string, number>();
  const stack = known.has(head) ? [head] : [];
  while (stack.length > 0) {
    const commit = known.get(stack.at(-1)!)!;
    const unranked = commit.parents.find((parent) => known.has(parent) && !ranks.has(parent));
    if (unranked) stack.push(unranked);
    else {
      const afterParents = commit.parents.map((parent) => (ranks.get(parent) ?? 0) + 1);
      ranks.set(stack.pop()!, Math.max(commit.committedAt * 1000, ...afterParents));
    }
  }
  return [...ranks].sort(([a, rankA], [b, rankB]) => rankB - rankA || compareText(a, b))
    .map(([hash]) => known.get(hash)!);
}

/** For each edit of each commit, the name that its file has now, or had last. Merges count for no file. */
function latestNames(commits: readonly Commit[], headBlobs: ReadonlyMap<string, ShortBlob>): string[][] {
  // Going back in time, what each path will be called.
  const future = new Map<string, string>();
  // Paths whose latest file begins later than the commit in hand.
  const begun = new Set<string>();
  // A branch may edit a file under its old name after another has renamed it.
  const strays = new Map<string, string>();
  const names = commits.map(({ parents, edits }) => {
    if (parents.length > 1) return [];
    const names = edits.map(([path]) => future.get(path) ?? path);
    edits.forEach(([path, , [before, oldPath]], at) => {
      if (before === "" || oldPath !== undefined) begun.add(path);
      if (oldPath === undefined) return;
      const hasLaterFile = begun.delete(oldPath);
      if (!hasLaterFile && !future.has(oldPath)) {
        // The old name lives on, so a merge threw this rename away.
        if (headBlobs.has(oldPath)) return;
        strays.set(oldPath, names[at]);
      }
      future.set(oldPath, names[at]);
    });
    return names;
  });
  return names.map((list) => list.map((name) => strays.get(name) ?? name));
}
