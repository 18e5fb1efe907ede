import type { FileVersion, Snapshot } from "../model/snapshot.ts";
import type { ObjectReader } from "./ports.ts";

/** Every file of a snapshot, by path. */
export async function filesOf(objects: ObjectReader, { tree, edits }: Snapshot): Promise<Map<string, FileVersion>> {
  const files = new Map(await objects.listTree(tree));
  for (const [path, version] of edits) version ? files.set(path, version) : files.delete(path);
  return files;
}
