// The program has no permission to read the user's files, so git reads them. `git grep` with an empty pattern prints
// every line of many files in one call, writes nothing and follows no symlink. It ends each last line with a line end.

import { concatBytes, NEWLINE, textOf } from "../bytes.ts";
import { decodePath, pathspecOf } from "./git_paths.ts";
import { type GitContext, runGit, streamGit } from "./git_process.ts";

const PRINT_EVERY_LINE = ["grep", "--no-index", "--no-color", "--no-column", "--no-textconv", "-a", "-z", "--heading"];

/** What `git grep` prints for the paths: each file's name, then its lines. An empty file or a symlink gives nothing. */
export function grepFiles(context: GitContext, paths: readonly string[], options: readonly string[]) {
  // The order of files is fixed either way, but threads would hold each one's whole output in memory.
  const args = [...PRINT_EVERY_LINE, "--threads=1", ...options, "-G", "-e", "", "--", ...paths.map(pathspecOf)];
  const env = { ...context.env, GIT_LITERAL_PATHSPECS: "0" };
  return streamGit({ ...context, env }, args, { okCodes: [0, 1] });
}

/** The files that were read whole before the output passed `maxBytes`. The paths must fit a command line. */
export async function readDiskFiles(
  context: GitContext,
  paths: readonly string[],
  maxBytes = Infinity,
): Promise<Map<string, Uint8Array>> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  for await (const piece of grepFiles(context, paths, ["--line-number", "--no-full-name"])) {
    pieces.push(piece);
    if ((size += piece.length) > maxBytes) break;
  }
  return splitFiles(concatBytes(pieces), size > maxBytes);
}

/** Each line is `NUMBER \0 TEXT \n`, and a file's first line has `NAME \n` before it. */
function splitFiles(output: Uint8Array, isCutShort: boolean): Map<string, Uint8Array> {
  const files = new Map<string, Uint8Array>();
  let path: string | undefined;
  // The text is gathered at the front of `output`, over what has been read.
  let gathered = 0;
  for (let at = 0; at < output.length;) {
    const nul = output.indexOf(0, at);
    const end = output.indexOf(NEWLINE, nul) + 1;
    if (nul < 0 || end === 0) break;
    if (nul - at > 2 && output[nul - 2] === NEWLINE) {
      if (path !== undefined) files.set(path, output.slice(0, gathered));
      path = decodePath(output.subarray(at, nul - 2));
      gathered = 0;
    }
    output.copyWithin(gathered, nul + 1, end);
    gathered += end - nul - 1;
    at = end;
  }
  if (path !== undefined && !isCutShort) files.set(path, output.slice(0, gathered));
  return files;
}

/** Outside any repository, git knows no attributes and so runs no filter. */
export function outsideRepository(folder: string, timeoutMs?: number): GitContext {
  return { options: ["-C", folder, "--git-dir=/dev/null"], clearEnv: true, timeoutMs };
}

/** Where a symlink points, or `undefined` for anything else. `smallFolder` is any folder that exists. */
export async function readSymlink(
  context: GitContext,
  path: string,
  smallFolder?: string,
): Promise<string | undefined> {
  // Git takes a link to a folder for that folder, unless the other side is a folder too.
  for (const other of smallFolder ? ["/dev/null", smallFolder] : ["/dev/null"]) {
    const options = ["--no-index", "--no-color", "--no-ext-diff", "--no-textconv", "--diff-filter=D"];
    const args = ["diff", ...options, "--", `./${path}`, other];
    const patch = textOf(await runGit(context, args, { okCodes: [0, 1, 128] }));
    const target = patch.match(/^diff .*\ndeleted file mode 120000\n[^]*?\n@@ .*\n-([^]*?)\n\\ No newline/)?.[1];
    if (target !== undefined) return target.replaceAll("\n-", "\n");
  }
}
