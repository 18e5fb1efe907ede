import type { PlannerManifest } from "../manifest/manifest.ts";
import type { Impact } from "../model/impact.ts";
import type { Command, Runner } from "../model/runner.ts";
import type { Globs } from "./globs.ts";
import type { PlanEvidence } from "./plan_evidence.ts";

/** A manifest, ready to be matched against paths. */
export interface Rules {
  readonly manifest: PlannerManifest;
  /** A change to one of these is a change to the manifest. */
  readonly manifestPaths: readonly string[];
  readonly globs: Globs;
}

/** Everything that a plan depends on. Equal inputs give equal plans. */
export interface PlanInput extends Rules {
  readonly change: PlannedChange;
  /** Absent where there is no repository, the graph has nothing to add, or it failed. */
  readonly analysis?: Analysis;
  /** Unix milliseconds. */
  readonly now: number;
  readonly evidence?: PlanEvidence;
  readonly contracts?: ContractImpact;
  /** Selects everything, for this reason. */
  readonly full?: string;
  readonly suite?: string;
  readonly first?: number;
  readonly part?: number;
}

export interface PlannedChange {
  /** Sorted, and normalised. */
  readonly paths: readonly string[];
  readonly label: string;
  readonly snapshot?: string;
  /** Why it is not known what changed, as a sentence. */
  readonly unknown?: string;
  /** If the change selects no test it is unknown, for this reason. */
  readonly unknownIfEmpty?: string;
  /** It starts from an earlier plan's snapshot, so tests that still fail run again. */
  readonly isSince?: boolean;
  readonly notes?: readonly string[];
}

/** What the code graph says. */
export interface Analysis {
  readonly impact: Impact;
  /** The commands that run these sorted files, or with none, all that the runner finds. */
  commandsFor(runner: Runner, files?: readonly string[]): readonly Command[];
}

/** What breaking contract changes add. */
export interface ContractImpact {
  /** By the id of a declared target. */
  readonly targets: ReadonlyMap<string, { readonly reason: string; readonly paths: readonly string[] }>;
  /** The changed contract files that it accounts for. */
  readonly justified: Iterable<string>;
}
