import { setTimeout as sleep } from "node:timers/promises";
import { canonicalJson } from "../model/canonical_json.ts";
import { coversChange, type Plan } from "../model/plan.ts";
import { UserError } from "../model/user_error.ts";
import { CodeIndex } from "./code_index.ts";
import { GitError } from "./git_error.ts";
import { type PlanContext, testPlan } from "./test_plan.ts";
import type { TestPlanOptions } from "./test_plan_options.ts";

export interface WatchOptions extends Omit<TestPlanOptions, "head" | "changed"> {
  /** Each plan after the first is `since` the one before. */
  readonly incremental?: boolean;
  /** How long to wait between two looks at the working tree. Default 500. */
  readonly intervalMs?: number;
  /** Ends the watch. */
  readonly signal?: AbortSignal;
}

/**
 * Gives a plan now, and another whenever the working tree changes. A mistake in the options is thrown. One that an edit
 * brings, such as a half-typed manifest, is given in place of a plan, and the watch goes on.
 *
 * It asks git, because watching the file system would take permission to read the whole repository.
 */
export async function* watchPlans(context: PlanContext, options: WatchOptions = {}): AsyncGenerator<Plan | UserError> {
  const { workspace, progress } = context;
  const { incremental, intervalMs = 500, signal } = options;
  const warm = { ...context, index: context.index ?? new CodeIndex(workspace, { progress }) };
  let { since } = options;
  let seen: string | undefined;
  let last: Plan | UserError | undefined;

  while (!signal?.aborted) {
    const before = last;
    try {
      // The state is noted before the plan is made, so an edit made meanwhile gets a plan of its own.
      const { tree, edits } = await workspace.workingTree();
      const state = canonicalJson([tree, Object.fromEntries(edits)]);
      if (state !== seen) {
        seen = state;
        last = await testPlan(warm, { ...options, since });
        if (incremental && coversChange(last)) since = last.snapshot;
      }
    } catch (error) {
      if (last === undefined || !(error instanceof UserError)) throw error;
      // Git can fail while a rebase or an editor moves files, and succeed at the next look.
      if (error instanceof GitError) seen = undefined;
      if (!(last instanceof UserError) || last.message !== error.message) last = error;
    }
    if (last !== before) yield last!;
    await sleep(intervalMs, undefined, { signal }).catch(() => {});
  }
}
