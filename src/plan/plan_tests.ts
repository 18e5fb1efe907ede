import { EMPTY_MANIFEST, type PlannerManifest } from "../manifest/manifest.ts";
import { sortedUnique } from "../model/collections.ts";
import type { Plan } from "../model/plan.ts";
import { compileGlob } from "./compile_glob.ts";
import { Globs } from "./globs.ts";
import { makePlan } from "./make_plan.ts";
import type { PlanInput } from "./plan_input.ts";

/** A plan's inputs as plain values. */
export interface PlanRequest
  extends Pick<PlanInput, "analysis" | "evidence" | "contracts" | "suite" | "full" | "first" | "part"> {
  /** From the repository's root, with forward slashes. */
  readonly changedPaths: Iterable<string>;
  /** As `parseManifest` gives it. */
  readonly manifest?: PlannerManifest;
  /** The manifest's own path, a change to which selects everything. Default `impactweave.yaml`. */
  readonly manifestPath?: string;
  /** Observations go stale by this clock, in Unix milliseconds. */
  readonly now: number;
}

/** The planner alone, with no repository behind it. */
export function planTests(request: PlanRequest): Promise<Plan> {
  const { changedPaths, manifest = EMPTY_MANIFEST, manifestPath = "impactweave.yaml", ...rest } = request;
  return makePlan({
    ...rest,
    manifest,
    manifestPaths: [manifestPath],
    globs: new Globs(compileGlob),
    change: { paths: sortedUnique(changedPaths), label: "the named paths" },
  });
}
