import { basename, dirname, resolve } from "node:path";
import { GitError } from "../../app/git_error.ts";
import { pathInside } from "../../app/path_inside.ts";
import { UserError } from "../../model/user_error.ts";
import { bytesOf, concatBytes, textOf } from "../bytes.ts";
import { runGit } from "./git_process.ts";
import { grepFiles, outsideRepository, readSymlink } from "./read_disk_files.ts";

const MAX_SYMLINK_HOPS = 8;

class NoSuchFile extends UserError {}

/** Reads the files that a user names, in a repository or not. */
export class NamedFiles {
  constructor(readonly root: string, readonly timeoutMs?: number) {}

  async read(typed: string, maxBytes = Infinity): Promise<Uint8Array | undefined> {
    const pieces: Uint8Array[] = [];
    let size = 0;
    try {
      for await (const piece of this.stream(typed)) {
        pieces.push(piece);
        // One byte more may be the line end that git adds.
        if ((size += piece.length) > maxBytes + 1) {
          throw new UserError(cannotRead(typed, `it is larger than ${maxBytes / 2 ** 20} MiB`));
        }
      }
    } catch (error) {
      if (error instanceof NoSuchFile) return undefined;
      throw error;
    }
    return concatBytes(pieces);
  }

  async *stream(typed: string): AsyncGenerator<Uint8Array> {
    if (typed === "" || typed.includes("\0")) throw new UserError(cannotRead(typed, "it is not a path"));
    let path: string | undefined = resolve(Deno.cwd(), typed);
    try {
      for (let hops = 0; path !== undefined; hops++) {
        if (hops > MAX_SYMLINK_HOPS) throw new UserError(cannotRead(typed, "its symlinks form a loop"));
        if (yield* this.#lines(path, typed)) return;
        path = await this.#follow(path, typed);
      }
    } catch (error) {
      if (!(error instanceof GitError) || !error.message.includes("cannot change to")) throw error;
      throw whyUnreadable(typed, error.message);
    }
  }

  /** Gives the file's content, and tells whether it had any. */
  async *#lines(path: string, typed: string): AsyncGenerator<Uint8Array, boolean> {
    const context = outsideRepository(dirname(path), this.timeoutMs);
    const heading = bytesOf(`${basename(path)}\n`);
    let seen = 0;
    for await (const piece of grepFiles(context, [basename(path)], ["--no-line-number"])) {
      const start = piece.subarray(0, heading.length - seen);
      // The name of a file inside a folder goes on with a slash.
      if (start.some((byte, at) => byte !== heading[seen + at])) {
        throw new UserError(cannotRead(typed, "it is a folder"));
      }
      seen += start.length;
      if (piece.length > start.length) yield piece.subarray(start.length);
    }
    return seen > 0;
  }

  /** For a path that gave no content: where it points, or `undefined` if it is an empty file. */
  async #follow(path: string, typed: string): Promise<string | undefined> {
    const context = outsideRepository(dirname(path), this.timeoutMs);
    const name = basename(path);
    const found = await runGit(context, ["diff", "--no-index", "--raw", "--", `./${name}`, "/dev/null"], {
      okCodes: [0, 1, 128],
    });
    if (found.length === 0) throw whyUnreadable(typed, "");
    if (textOf(found).startsWith(":120000")) {
      const target = resolve(dirname(path), await readSymlink(context, name) ?? name);
      // A pull request could otherwise point the manifest at a secret, and read it in an error message.
      if (this.#holds(path) && !(this.#holds(target) && await this.#isReachedDirectly(target))) {
        throw new UserError(cannotRead(typed, "it is a symlink that leads to no file in the repository"), {
          hint: "Name the file that it points to",
        });
      }
      return target;
    }
    if (/^\/(dev|proc)\//.test(path)) throw new UserError(cannotRead(typed, "it is not a regular file"));
    await runGit(context, ["hash-object", "--no-filters", "--", name]).catch((error) => {
      throw whyUnreadable(typed, error.message);
    });
  }

  /** Whether the path exists, and no folder between it and the root is a symlink. */
  async #isReachedDirectly(path: string): Promise<boolean> {
    const context = outsideRepository(this.root, this.timeoutMs);
    // Git's own walk does not look through a symlink. A file is listed by one of these, whatever it holds.
    const lists = await Promise.all(
      ["--files-with-matches", "--files-without-match"].map((option) =>
        runGit(context, ["grep", "--no-index", option, "-e", "", "--", pathInside(this.root, path)!], {
          okCodes: [0, 1],
        })
      ),
    );
    return lists.some((list) => list.length > 0);
  }

  #holds(path: string): boolean {
    // On macOS and Windows, `.GIT` is the same folder.
    return pathInside(this.root, path)?.toLowerCase().split("/").includes(".git") === false;
  }
}

function cannotRead(typed: string, cause: string): string {
  return `Cannot read ${JSON.stringify(typed)}: ${cause}`;
}

function whyUnreadable(typed: string, complaint: string): UserError {
  if (complaint.includes("Permission denied")) return new UserError(cannotRead(typed, "permission denied"));
  return new NoSuchFile(cannotRead(typed, "there is no such file"), { hint: "Paths start at the current folder" });
}
