import { basename, resolve } from "node:path";
import { MAX_MANIFEST_BYTES } from "../manifest/manifest.ts";
import type { ManifestFile } from "../manifest/parse_manifest.ts";
import type { Snapshot } from "../model/snapshot.ts";
import { UserError } from "../model/user_error.ts";
import { pathInside } from "./path_inside.ts";
import type { Workspace } from "./workspace.ts";

export const DEFAULT_MANIFEST_NAMES: readonly string[] = ["impactweave.yaml", "impactweave.yml"];

export interface LoadedManifest extends ManifestFile {
  /** Its repository path, if it lies inside the repository. */
  readonly path?: string;
}

/**
 * The manifest that is named or given, else the one at the root, if any. The parser and the schema, which are heavy,
 * load only when there is one.
 */
export async function loadManifest(
  workspace: Workspace,
  source?: string | { readonly text: string },
): Promise<LoadedManifest | undefined> {
  if (typeof source === "object") return await parse(source.text, "(standard input)");
  const read = (file: string) => workspace.readFile(file, { maxBytes: MAX_MANIFEST_BYTES });
  if (source === undefined) {
    const contents = await Promise.all(DEFAULT_MANIFEST_NAMES.map((name) => read(`${workspace.root}/${name}`)));
    const at = contents.findIndex((bytes) => bytes !== undefined);
    return at < 0 ? undefined : await parseFile(contents[at]!, DEFAULT_MANIFEST_NAMES[at]);
  }
  const bytes = await read(source);
  if (!bytes) {
    throw new UserError(`Cannot read the manifest ${JSON.stringify(source)}: no such file`, {
      hint: "Check the path. To plan for changed files, put --changed before them",
    });
  }
  const path = pathInside(workspace.root, resolve(source));
  // No report may hold an absolute path.
  return path ? await parseFile(bytes, path) : await parse(new TextDecoder().decode(bytes), basename(source));
}

/** The root's manifest in a snapshot: for a head that is not checked out, or a sparse checkout that leaves it out. */
export async function loadCommittedManifest(
  workspace: Workspace,
  snapshot: Snapshot,
): Promise<LoadedManifest | undefined> {
  const names = DEFAULT_MANIFEST_NAMES.filter((name) => !snapshot.edits.has(name));
  if (!workspace.isRepository || names.length === 0) return undefined;
  const listing = new TextDecoder().decode(await workspace.git.run(["ls-tree", snapshot.tree, "--", ...names]));
  const [, blob, path] = /^100\d+ blob (\w+)\t(.*)$/m.exec(listing) ?? [];
  if (blob === undefined) return undefined;
  const bytes = (await workspace.objects.readBlobs([blob])).get(blob);
  if (bytes) return await parseFile(bytes, path);
  throw new UserError(`Cannot read ${path}: this partial clone lacks it`, { hint: "Check the file out" });
}

async function parseFile(bytes: Uint8Array, path: string): Promise<LoadedManifest> {
  return { ...await parse(new TextDecoder().decode(bytes), path), path };
}

async function parse(text: string, name: string): Promise<LoadedManifest> {
  const { parseManifest } = await import("../manifest/parse_manifest.ts");
  return parseManifest(text, name);
}
