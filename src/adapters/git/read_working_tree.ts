import { GitError } from "../../app/git_error.ts";
import { type FileVersion, isRegularFile, SUBMODULE, SYMLINK } from "../../model/snapshot.ts";
import { bytesOf, textOf } from "../bytes.ts";
import { isInStore, STORE_NAME } from "../store/store_name.ts";
import type { BlobReader } from "./blob_reader.ts";
import { linesOf, listTree, versionOf } from "./git_objects.ts";
import { commandLinesOf, quotePath, splitFields } from "./git_paths.ts";
import { runGit } from "./git_process.ts";
import { outsideRepository, readDiskFiles, readSymlink } from "./read_disk_files.ts";
import type { Repository } from "./repository.ts";
import { type Commit, findCommits } from "./revisions.ts";
import { differs, sortedByPath, type TreeState } from "./tree_state.ts";

/** Edited files are read as they are hashed, up to this size in all. The rest are read if they are needed. */
const MAX_PREFETCHED_BYTES = 16 * 2 ** 20;
const PROCESSES_AT_ONCE = 8;

/** A path that may differ from HEAD. */
interface Entry {
  readonly path: string;
  before?: FileVersion;
  /** Absent when the file is. */
  mode?: string;
  /** Absent until it is hashed. */
  blob?: string;
  /** It is in conflict, so `git status` does not tell its version in HEAD. */
  readonly unmerged?: boolean;
}

/** The working tree as edits to HEAD. `expected` is HEAD as the caller is resolving it at the same moment. */
export async function readWorkingTree(blobs: BlobReader, expected: Promise<Commit | undefined>): Promise<TreeState> {
  const { repository } = blobs;
  let [{ commit, entries }, untracked, head] = await Promise.all([
    readStatus(repository),
    listUntracked(repository),
    expected,
  ]);
  if (commit !== head?.id) head = commit ? (await findCommits(repository, [commit]))[0] : undefined;
  const tree = head?.tree ?? repository.emptyTree;

  const conflicts = [...entries.values()].filter((entry) => entry.unmerged);
  if (conflicts.length > 0) {
    const versions = await listTree(repository, tree, conflicts.map((entry) => entry.path));
    for (const entry of conflicts) entry.before = versions.get(entry.path);
  }
  for (const { path, mode } of untracked) {
    // After `git rm --cached` a file is both deleted and untracked.
    const before = entries.get(path)?.before;
    entries.set(path, { path, before, mode: mode ?? (before && isRegularFile(before) ? before.mode : "100644") });
  }

  const listed = [...entries.values()].filter((entry) => !isInStore(entry.path));
  const unhashed = listed.filter((entry) => entry.mode !== undefined && entry.blob === undefined);
  await Promise.all([
    hashFiles(blobs, unhashed.filter((entry) => entry.mode!.startsWith("100"))),
    hashLinks(blobs, unhashed.filter((entry) => !entry.mode!.startsWith("100"))),
  ]);
  const edits = listed.map(({ path, before, mode, blob }) => ({
    path,
    before,
    after: mode && blob ? { blob, mode } : undefined,
  }));
  return { tree, edits: sortedByPath(edits.filter(differs)) };
}

async function readStatus(repository: Repository): Promise<{ commit?: string; entries: Map<string, Entry> }> {
  // A full look into a submodule would run the filters that its own configuration names.
  const options = [
    "--branch",
    "--no-ahead-behind",
    "--no-renames",
    "--untracked-files=no",
    "--ignore-submodules=dirty",
  ];
  const entries = new Map<string, Entry>();
  let commit: string | undefined;
  for (const field of splitFields(await repository.run(["status", "--porcelain=v2", "-z", ...options]))) {
    const words = field.split(" ");
    if (words[0] === "#") commit ??= field.match(/^# branch\.oid (\w+)$/)?.[1];
    else if (words[0] === "u") {
      const path = words.slice(10).join(" ");
      entries.set(path, { path, mode: versionOf(words[6], "")?.mode, unmerged: true });
    } else {
      const [, state, , headMode, indexMode, diskMode, headBlob, indexBlob] = words;
      const path = words.slice(8).join(" ");
      const after = state[1] === "." ? versionOf(indexMode, indexBlob) : { mode: versionOf(diskMode, "")?.mode };
      entries.set(path, { path, before: versionOf(headMode, headBlob), ...after });
    }
  }
  return { commit, entries };
}

/** Each has a mode unless it is a regular file. `git status` does not tell those from symlinks, and `--eol` does. */
async function listUntracked(repository: Repository): Promise<{ path: string; mode?: string }[]> {
  const args = ["ls-files", "-z", "--others", "--exclude-standard", `--exclude=/${STORE_NAME}`, "--eol"];
  return splitFields(await runGit(repository.contextWith(), args)).map((field) => {
    const path = field.slice(field.indexOf("\t") + 1);
    if (path.endsWith("/")) return { path: path.slice(0, -1), mode: SUBMODULE };
    return /^i\/\S* +w\/ /.test(field) ? { path, mode: SYMLINK } : { path };
  });
}

async function hashFiles(blobs: BlobReader, entries: Entry[]): Promise<void> {
  if (entries.length === 0) return;
  const { repository } = blobs;
  const [first] = commandLinesOf(entries.map((entry) => entry.path));
  const [prefetched] = await Promise.all([
    readDiskFiles(repository.contextWith(), first, MAX_PREFETCHED_BYTES),
    hashObjects(repository, entries),
  ]);
  await Promise.all(entries.map(async (entry) => {
    const lines = prefetched.get(entry.path);
    if (!lines || !entry.blob) return;
    const content = await blobs.restore(entry.blob, lines);
    // It was edited between the two reads, or git converts it. What we read is what we plan for.
    if (!content) entry.blob = await repository.blobId(lines);
    blobs.hold(entry.blob, content ?? lines);
  }));
  blobs.findOnDisk(new Map(entries.flatMap(({ blob, path }) => blob ? [[blob, path]] : [])));
}

/** Git stops at a file that it cannot open, and is then started again with the next. */
async function hashObjects(repository: Repository, entries: Entry[]): Promise<void> {
  const lines = entries.map((entry) => quotePath(entry.path));
  for (let done = 0; done < entries.length;) {
    let ids = "";
    let failure: GitError | undefined;
    try {
      const input = linesOf(lines.slice(done));
      for await (const piece of repository.stream(["hash-object", "--stdin-paths"], { input })) ids += textOf(piece);
    } catch (error) {
      if (!(error instanceof GitError && /could not open|[Uu]nable to (hash|add)|short read/.test(error.message))) {
        throw error;
      }
      failure = error;
    }
    for (const blob of ids.split("\n").slice(0, -1)) entries[done++].blob = blob;
    if (!failure) return;
    const entry = entries[done++];
    // Editors and builds remove files at any moment. One that is there but unreadable has changed in an unknown way.
    if (!/No such file|Not a directory/.test(failure.message)) {
      entry.blob = await repository.blobId(bytesOf(`\0unreadable\0${entry.path}`));
    }
  }
}

/** Symlinks and submodules, which `git hash-object` would follow or refuse. Each takes a process, and they are few. */
async function hashLinks(blobs: BlobReader, entries: Entry[]): Promise<void> {
  const { repository } = blobs;
  const context = outsideRepository(repository.root, repository.contextWith().timeoutMs);
  const queue = entries.values();
  await Promise.all(Array.from({ length: PROCESSES_AT_ONCE }, async () => {
    for (const entry of queue) {
      if (entry.mode === SYMLINK) {
        const target = bytesOf(await readSymlink(context, entry.path, `${repository.objectFolder}/info`) ?? "");
        blobs.hold(entry.blob = await repository.blobId(target), target);
      } else {
        const inside = { ...context, options: ["-C", repository.root, `--git-dir=${entry.path}/.git`] };
        const head = await runGit(inside, ["rev-parse", "--verify", "--quiet", "HEAD"], { okCodes: [0, 1, 128] });
        entry.blob = textOf(head).trim() || repository.emptyTree;
      }
    }
  }));
}
