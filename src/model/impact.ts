import type { UnitKind } from "./facts.ts";
import type { Runner } from "./runner.ts";

/** What the code graph says of a change, before any manifest or policy. */
export interface Impact {
  /** The runners at the head. */
  readonly runners: readonly Runner[];
  /** Every test file at the head, sorted. */
  readonly tests: readonly string[];
  /** Runners that are configured here and that we cannot plan for, sorted. */
  readonly unplannedRunners: readonly string[];
  /** The test files that reach the change. */
  readonly reached: ReadonlyMap<string, Reached>;
  /** The manual links that the change sets off, by label. */
  readonly links: ReadonlyMap<string, Reached>;
  /** What each changed path was taken for. */
  readonly paths: ReadonlyMap<string, PathFinding>;
  /** The units that differ, sorted by path and line. */
  readonly units: readonly ChangedUnit[];
  /** Blobs that a partial clone lacks and that would have made the answer narrower, sorted. */
  readonly missingBlobs: readonly string[];
}

export interface Reached {
  /** One clause: `reaches gross in shop/price.py`. */
  readonly reason: string;
  /** The shortest chain from the test to the change. */
  readonly via: readonly Step[];
  /** The changed paths that it reaches, sorted. */
  readonly paths: readonly string[];
}

/** One link of a chain. */
export interface Step {
  readonly file: string;
  /** A unit's qualified name, or a few words in brackets such as `(load)`. */
  readonly unit: string;
  /** From 1; 0 where no line applies. */
  readonly line: number;
}

export interface PathFinding {
  /** Only `unknown` is unjustified: the graph cannot say which tests such a path affects. */
  readonly kind: "code" | "configuration" | "data" | "inert" | "linked" | "unknown";
  readonly reason: string;
}

export interface ChangedUnit {
  readonly path: string;
  /** Qualified by its holders: `Cart.total`. */
  readonly name: string;
  readonly kind: UnitKind;
  readonly change: "edited" | "added" | "removed";
  /** At the head, or at the base for a removed unit. */
  readonly line: number;
  /** It selects tests like any other, and no report lists it. */
  readonly standIn?: true;
}

/** A dependency that no parser can see: a change to `when`, or one that its code reaches, changes all of `affects`. */
export interface ManualLink {
  /** How it is shown in a chain. */
  readonly label: string;
  when(path: string): boolean;
  affects(path: string): boolean;
}
