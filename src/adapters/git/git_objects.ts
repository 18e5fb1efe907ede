import { GitError } from "../../app/git_error.ts";
import type { FileChange, FileVersion } from "../../model/snapshot.ts";
import { NEWLINE, textOf } from "../bytes.ts";
import { isInStore } from "../store/store_name.ts";
import { commandLinesOf, splitFields } from "./git_paths.ts";
import { runGit, streamGit } from "./git_process.ts";
import type { Repository } from "./repository.ts";

/** Git writes a side that is absent as zeros. */
export function versionOf(mode: string, blob: string): FileVersion | undefined {
  return mode === "000000" ? undefined : { blob, mode };
}

/** The entries of a tree. With `paths`, at least those that are one of them or lie under one. */
export async function listTree(
  repository: Repository,
  tree: string,
  paths: readonly string[] = [],
): Promise<Map<string, FileVersion>> {
  const only = paths.includes("") || commandLinesOf(paths).length > 1 ? [] : paths;
  const output = await runGit(repository.contextWith(), ["ls-tree", "-r", "-z", "--end-of-options", tree, ...only]);
  const entries = new Map<string, FileVersion>();
  for (const field of splitFields(output)) {
    const tab = field.indexOf("\t");
    const path = field.slice(tab + 1);
    if (isInStore(path)) continue;
    entries.set(path, { blob: field.slice(field.indexOf(" ", 7) + 1, tab), mode: field.slice(0, 6) });
  }
  return entries;
}

/** What differs between two trees or commits. */
export async function diffTrees(repository: Repository, base: string, head: string): Promise<FileChange[]> {
  if (base === head) return [];
  const options = ["-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--ignore-submodules=none"];
  const fields = splitFields(await runGit(repository.contextWith(), ["diff-tree", ...options, base, head, "--"]));
  const files: FileChange[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [beforeMode, afterMode, before, after] = fields[at].slice(1).split(" ");
    const path = fields[at + 1];
    if (!isInStore(path)) {
      files.push({ path, before: versionOf(beforeMode, before), after: versionOf(afterMode, after) });
    }
  }
  return files;
}

/** Those of the blobs that git has. */
export async function readBlobs(repository: Repository, blobs: readonly string[]): Promise<Map<string, Uint8Array>> {
  try {
    return await readBatch(repository, blobs);
  } catch (error) {
    // In a partial clone, some versions of git die at a blob that they may not fetch.
    if (!isUnfetched(error)) throw error;
    const args = ["rev-list", "--objects", "--no-walk", "--missing=allow-any", "--ignore-missing", "--stdin"];
    const present = await runGit(repository.contextWith(), args, { input: linesOf(blobs) });
    return readBatch(repository, textOf(present).match(/^\w+/gm) ?? []);
  }
}

/** Whether git failed for want of an object that a partial clone left on the server. */
export function isUnfetched(error: unknown): boolean {
  return error instanceof GitError &&
    /promisor remote|transport '.*' not allowed|unable to read tree/.test(error.message);
}

export function linesOf(values: readonly string[]): string {
  return values.map((value) => `${value}\n`).join("");
}

/** Each blob gets a buffer of its own, so that keeping or posting one does not keep or copy the whole batch. */
async function readBatch(repository: Repository, blobs: readonly string[]): Promise<Map<string, Uint8Array>> {
  const contents = new Map<string, Uint8Array>();
  if (blobs.length === 0) return contents;
  let header = "";
  let unfilled: Uint8Array = new Uint8Array(0);
  const output = streamGit(repository.contextWith(), ["cat-file", "--batch", "--buffer"], { input: linesOf(blobs) });
  for await (let piece of output) {
    while (piece.length > 0) {
      if (unfilled.length > 0) {
        const size = Math.min(unfilled.length, piece.length);
        unfilled.set(piece.subarray(0, size));
        unfilled = unfilled.subarray(size);
        piece = piece.subarray(size);
        continue;
      }
      const end = piece.indexOf(NEWLINE);
      header += textOf(end < 0 ? piece : piece.subarray(0, end));
      if (end < 0) break;
      // The line end after each content reads as an empty header, and `ID missing` has no size.
      const [blob, , size] = header.split(" ");
      if (size !== undefined) contents.set(blob, unfilled = new Uint8Array(Number(size)));
      header = "";
      piece = piece.subarray(end + 1);
    }
  }
  return contents;
}
