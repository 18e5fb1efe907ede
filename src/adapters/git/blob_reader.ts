import type { ObjectReader } from "../../app/ports.ts";
import type { FileVersion } from "../../model/snapshot.ts";
import { NEWLINE } from "../bytes.ts";
import { listTree, readBlobs } from "./git_objects.ts";
import { commandLinesOf } from "./git_paths.ts";
import { readDiskFiles } from "./read_disk_files.ts";
import type { Repository } from "./repository.ts";

/** How much working-tree content stays in memory. The oldest goes first. */
const MAX_HELD_BYTES = 64 * 2 ** 20;
const CARRIAGE_RETURN = 0x0d;

/** Reads blobs from git's objects and from the working tree, whose blobs are never written anywhere by git. */
export class BlobReader implements ObjectReader {
  readonly #held = new Map<string, Uint8Array>();
  #heldBytes = 0;
  #pathsOnDisk: ReadonlyMap<string, string> = new Map();

  constructor(readonly repository: Repository) {}

  listTree(tree: string): Promise<Map<string, FileVersion>> {
    return listTree(this.repository, tree);
  }

  async readBlobs(blobs: Iterable<string>): Promise<Map<string, Uint8Array>> {
    const wanted = [...new Set(blobs)];
    const held = wanted.flatMap((blob) => this.#held.has(blob) ? [[blob, this.#held.get(blob)!] as const] : []);
    const contents = await readBlobs(this.repository, wanted.filter((blob) => !this.#held.has(blob)));
    for (const [blob, content] of held) contents.set(blob, content);

    const onDisk = new Map<string, string>();
    for (const blob of wanted) {
      const path = this.#pathsOnDisk.get(blob);
      if (path !== undefined && !contents.has(blob)) onDisk.set(path, blob);
    }
    for (const paths of commandLinesOf([...onDisk.keys()].sort())) {
      const files = await readDiskFiles(this.repository.contextWith(), paths);
      await Promise.all(paths.map(async (path) => {
        // A file that was edited since it was hashed is left out, or its facts would be cached under the wrong id.
        const content = await this.restore(onDisk.get(path)!, files.get(path) ?? new Uint8Array());
        if (content) contents.set(onDisk.get(path)!, content);
      }));
    }
    return contents;
  }

  /** The blob's exact bytes, if `lines` is what `git grep` prints for it. */
  async restore(blob: string, lines: Uint8Array): Promise<Uint8Array | undefined> {
    for (const content of spellingsOf(lines)) {
      if (await this.repository.blobId(content) === blob) return content;
    }
  }

  /** The content of a working-tree blob, if it is at hand. */
  held(blob: string): Uint8Array | undefined {
    return this.#held.get(blob);
  }

  hold(blob: string, content: Uint8Array): void {
    if (!this.#held.delete(blob)) this.#heldBytes += content.length;
    this.#held.set(blob, content);
    for (const [oldest, { length }] of this.#held) {
      if (this.#heldBytes <= MAX_HELD_BYTES) break;
      this.#held.delete(oldest);
      this.#heldBytes -= length;
    }
  }

  /** Tells where the blobs of the latest working tree can be read when they are needed. */
  findOnDisk(pathsByBlob: ReadonlyMap<string, string>): void {
    this.#pathsOnDisk = pathsByBlob;
  }
}

/** With and without the last line end, and with CRLF as it is and as `core.autocrlf` stores it. */
function* spellingsOf(lines: Uint8Array): Generator<Uint8Array> {
  for (const content of [lines, lines.subarray(0, -1)]) {
    yield content;
    if (content.includes(CARRIAGE_RETURN)) {
      yield content.filter((byte, at) => byte !== CARRIAGE_RETURN || content[at + 1] !== NEWLINE);
    }
  }
}
