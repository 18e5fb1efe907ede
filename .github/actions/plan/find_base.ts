import type { Clone } from "./clone.ts";

/** The parts of GitHub's event payloads that name a base. */
export interface Event {
  readonly pull_request?: { readonly base: { readonly ref: string }; readonly head: { readonly sha: string } };
  readonly merge_group?: { readonly base_sha: string };
  readonly repository?: { readonly default_branch?: string };
  readonly ref?: string;
  readonly before?: string;
}

/** A commit to compare with, or why everything must run. */
export type Base = { readonly commit: string } | { readonly reason: string };

/** `named` is the action's input, which wins over the event. */
export async function findBase(clone: Clone, eventName: string, event: Event, named?: string): Promise<Base> {
  const start = named === undefined ? await startOf(clone, eventName, event) : { ref: named };
  if ("reason" in start) return start;
  const commit = await clone.mergeBaseWith(start.ref);
  if (commit === undefined) return { reason: `no merge base with ${start.ref} could be fetched` };
  // As when pull_request_target has the base branch checked out. An empty change would pass with no test run.
  if (commit === await clone.commitOf("HEAD")) return { reason: `the checkout adds no commit to ${start.ref}` };
  return { commit };
}

async function startOf(clone: Clone, eventName: string, event: Event): Promise<{ ref: string } | { reason: string }> {
  const { pull_request: pull, merge_group: group, ref = "", before = "" } = event;
  if (pull) {
    // The payload's base.sha can lag behind what GitHub merged into. The merge commit knows.
    const [merged, proposed] = await clone.parentsOfHead();
    return { ref: proposed === pull.head.sha ? merged : `refs/heads/${pull.base.ref}` };
  }
  if (group) return { ref: group.base_sha };
  if (eventName !== "push") return { reason: `a ${eventName} event names no change` };
  if (!ref.startsWith("refs/heads/")) return { reason: "a tag was pushed" };
  // A branch is judged whole: the run for its last push may have failed, or been cancelled.
  const main = event.repository?.default_branch;
  if (main !== undefined && ref !== `refs/heads/${main}`) return { ref: `refs/heads/${main}` };
  return /^0*$/.test(before) ? { reason: "this is the branch's first push" } : { ref: before };
}
