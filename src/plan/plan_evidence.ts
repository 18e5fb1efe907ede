import type { Reached } from "../model/impact.ts";

/** What recorded runs and named reports add to a plan. Everything is by target id. */
export interface PlanEvidence {
  /** Of all the evidence that is given here. */
  readonly digest?: string;
  /** They take the place of the manifest's estimates. */
  readonly seconds?: ReadonlyMap<string, number>;
  /** Targets whose last recorded result failed. Once this is given, even empty, a plan orders its tests. */
  readonly failing?: ReadonlySet<string>;
  /** Targets that coverage links to the change. It justifies no path. */
  readonly covered?: ReadonlyMap<string, Reached>;
  /** Test files that the graph reaches and coverage rules out, each with the reason as a clause. */
  readonly narrowed?: ReadonlyMap<string, string>;
  /** Deals the selection into parts. It is given only when a split was asked for. */
  readonly split?: (batches: readonly Batch[]) => readonly BatchGroup[];
}

/** Targets that no split may part: one target, or all of a suite that runs whole. Batches come sorted by id. */
export interface Batch {
  readonly ids: readonly string[];
  /** The manifest's estimate, which no local store can change. */
  readonly declaredSeconds?: number;
}

export interface BatchGroup {
  readonly batches: readonly Batch[];
  /** `null` when the parts were balanced by size. */
  readonly seconds: number | null;
}
