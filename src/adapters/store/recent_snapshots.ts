import type { Cache } from "../../app/ports.ts";
import { bytesOf, concatBytes, hexDigest, textOf } from "../bytes.ts";
import type { BlobReader } from "../git/blob_reader.ts";
import type { TreeState } from "../git/tree_state.ts";

/** Starts the names of snapshots in the cache, which keeps only the latest of them. */
export const SNAPSHOT_PREFIX = "snapshot:";

/** Content kept with one snapshot, smallest files first. A file that is left out later counts as wholly changed. */
const MAX_CONTENT_BYTES = 4 * 2 ** 20;
const ID_LENGTH = 16;

/** Stored as JSON, then a NUL, then the blobs' bytes in order. */
interface Header {
  readonly state: TreeState;
  readonly sizes: [blob: string, size: number][];
}

/** The working trees that were planned lately, with the content that git does not have. */
export class RecentSnapshots {
  constructor(readonly cache: Cache, readonly blobs: BlobReader) {}

  /** Gives the state's id, which depends on nothing but its content. */
  async keep(state: TreeState): Promise<string> {
    const content = [state.tree, state.edits.map(({ path, after }) => [path, after?.mode, after?.blob])];
    const id = (await hexDigest("SHA-256", bytesOf(JSON.stringify(content)))).slice(0, ID_LENGTH);
    let size = 0;
    const kept = state.edits
      .flatMap(({ after }) => after && this.blobs.held(after.blob) ? [after.blob] : [])
      .map((blob) => ({ blob, bytes: this.blobs.held(blob)! }))
      .sort((a, b) => a.bytes.length - b.bytes.length)
      .filter(({ bytes }) => (size += bytes.length) <= MAX_CONTENT_BYTES);
    const header: Header = { state, sizes: kept.map(({ blob, bytes }) => [blob, bytes.length]) };
    const value = concatBytes([bytesOf(`${JSON.stringify(header)}\0`), ...kept.map(({ bytes }) => bytes)]);
    this.cache.put(SNAPSHOT_PREFIX + id, value);
    return id;
  }

  /** The state with this id, whose blobs can then be read. */
  find(id: string): TreeState | undefined {
    const value = this.cache.get(SNAPSHOT_PREFIX + id);
    if (!value) return undefined;
    let at = value.indexOf(0) + 1;
    const { state, sizes }: Header = JSON.parse(textOf(value.subarray(0, at - 1)));
    for (const [blob, size] of sizes) this.blobs.hold(blob, value.slice(at, at += size));
    return state;
  }
}
