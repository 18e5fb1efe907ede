import type { FileVersion, Snapshot } from "../../model/snapshot.ts";
import { ToolFailure } from "../tools/failure_of.ts";
import type { ToolContext } from "../tools/tool.ts";
import type { Workspace } from "../workspace.ts";

const STATE_KEY = "indexed-state";

interface Stored {
  readonly tree: string;
  readonly edits: [string, FileVersion | null][];
  /** The root that the index was made for. */
  readonly fingerprint: string;
}

/** The snapshot that the tools last indexed. */
export function indexedSnapshot({ cache }: Workspace): Snapshot | undefined {
  const stored: Stored | null = JSON.parse(cache.getFacts(STATE_KEY) ?? "null");
  return stored ? { tree: stored.tree, edits: new Map(stored.edits) } : undefined;
}

/** The snapshot that a query is about: the working tree, or with `auto_update` off, the one that was last indexed. */
export async function snapshotToQuery({ checkout }: ToolContext, { auto_update = true }): Promise<Snapshot> {
  const snapshot = auto_update ? await checkout.workspace.workingTree() : indexedSnapshot(checkout.workspace);
  if (!snapshot) throw ToolFailure.noData();
  return snapshot;
}

/** Notes what was indexed, and says so if the store was made for another root. With `adopts` it now is this root's. */
export function noteIndexed(context: ToolContext, { tree, edits }: Snapshot, adopts = false): string | undefined {
  const { cache, root } = context.checkout.workspace;
  const mismatch = warnOfOtherRoot(context, adopts);
  const earlier = cache.getFacts(STATE_KEY);
  const fingerprint = adopts ? root : fingerprintOf(context.checkout.workspace);
  const json = JSON.stringify({ tree, edits: [...edits], fingerprint } satisfies Stored);
  if (json !== earlier) cache.putFacts([[STATE_KEY, json]]);
  return mismatch;
}

/** Warns if the store was made for another root, and gives the warning. */
export function warnOfOtherRoot({ checkout: { workspace }, warn }: ToolContext, adopts = false): string | undefined {
  const fingerprint = fingerprintOf(workspace);
  if (fingerprint === workspace.root) return undefined;
  const mismatch =
    `The store was made for the project at ${JSON.stringify(fingerprint)}, so its results and locks may ` +
    `be another project's${adopts ? "" : ". Run analyze to adopt it"}`;
  warn(mismatch);
  return mismatch;
}

function fingerprintOf({ cache, root }: Workspace): string {
  return (JSON.parse(cache.getFacts(STATE_KEY) ?? "null") as Stored | null)?.fingerprint ?? root;
}
