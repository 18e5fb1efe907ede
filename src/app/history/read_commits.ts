import { type Commit, type Edit, shortBlob, type Source } from "../../insight/history/commit.ts";
import { SUBMODULE } from "../../model/snapshot.ts";
import type { Git } from "../workspace.ts";
import { gitPieces } from "./git_output.ts";

/** No path starts with a slash, and no other field does as it is written here. */
const COMMIT_START = "\0/";
const FORMAT = "--format=%x00/%H %P%x00%ct %aI%x00 %an <%ae>%x00 %s";
const DIFF_TREE = ["diff-tree", "--stdin", "-r", "-z", "--raw", "--no-abbrev", "--encoding=UTF-8", FORMAT];

type DraftEdit = [path: string, blob: string, ...sources: Source[]];
type Draft = Omit<Commit, "edits"> & { edits: DraftEdit[] };

/**
 * Adds these commits to `known`, in one pass that compares trees and reads no file. Only the few commits that may hold
 * a rename are then looked at again. If git fails, what it had given is kept.
 */
export async function readCommits(
  git: Git,
  hashes: readonly string[],
  known: Map<string, Commit>,
  options: { exactRenamesOnly: boolean; onProgress(done: number): void },
): Promise<void> {
  const drafts = new Map<string, Draft>();
  for await (const commits of diffTree(git, ["--always", "--root", "-c", "--no-renames"], hashes)) {
    for (const commit of commits) {
      drafts.set(commit.hash, commit);
      known.set(commit.hash, commit);
    }
    options.onProgress(drafts.size);
  }

  const pairs = [...drafts.values()].flatMap(({ hash, parents, edits }) =>
    parents.filter((_, parent) => mayHoldRename(edits, parent, parents.length)).map((parent) => `${hash} ${parent}`)
  );
  const renames = [options.exactRenamesOnly ? "-M100%" : "-M", "-l2000", "--diff-filter=R"];
  for await (const commits of diffTree(git, renames, pairs)) {
    for (const { hash, parents: [parent], edits } of commits) addRenames(drafts.get(hash)!, parent, edits);
    options.onProgress(drafts.size);
  }
}

/** A merge lists no file that only one parent lacks, so there any file new to the parent may be a rename. */
function mayHoldRename(edits: readonly DraftEdit[], parent: number, parents: number): boolean {
  return edits.some(([, , ...sources]) => sources[parent][0] === "") &&
    (parents > 1 || edits.some(([, blob]) => blob === ""));
}

function addRenames(commit: Draft, parent: string, renames: readonly Edit[]): void {
  const sources = new Map(renames.map(([path, , source]) => [path, source]));
  const oldPaths = new Set([...sources.values()].map(([, path]) => path));
  const slot = 2 + commit.parents.indexOf(parent);
  for (const edit of commit.edits) edit[slot] = sources.get(edit[0]) ?? edit[slot];
  commit.edits = commit.edits.filter(([path]) => !oldPaths.has(path));
}

async function* diffTree(git: Git, options: readonly string[], lines: readonly string[]): AsyncIterable<Draft[]> {
  if (lines.length === 0) return;
  for await (const piece of gitPieces(git, [...DIFF_TREE, ...options], `${lines.join("\n")}\n`, COMMIT_START)) {
    yield piece.split(COMMIT_START).slice(1).map(parseCommit);
  }
}

function parseCommit(text: string): Draft {
  const [ids, dates, author, subject, ...fields] = text.split("\0");
  const [hash, ...parents] = ids.trim().split(" ");
  const [committedAt, date] = dates.split(" ");
  const edits: DraftEdit[] = [];
  for (let at = 0; at < fields.length; at++) {
    if (fields[at].trim() === "") continue;
    // For each side a mode, then for each a blob, then the status. The commit's own side is the last.
    const words = fields[at].replace(/^\s*:+/, "").split(" ");
    const status = words.pop()!;
    const modes = words.splice(0, words.length / 2);
    const blobs = words.map((id, side) => modes[side] === SUBMODULE ? "" : shortBlob(id));
    const oldPath = /^R\d/.test(status) ? fields[++at] : undefined;
    const path = fields[++at];
    if (blobs.every((blob) => blob === "")) continue;
    const after = blobs.pop()!;
    edits.push([path, after, ...blobs.map((blob): Source => oldPath === undefined ? [blob] : [blob, oldPath])]);
  }
  // Newer versions of git write UTC as `Z`.
  const zoned = date.replace("Z", "+00:00") || "1970-01-01T00:00:00+00:00";
  return {
    hash,
    parents,
    author: author.slice(1),
    date: zoned,
    committedAt: Number(committedAt),
    subject: subject.slice(1),
    edits,
  };
}
