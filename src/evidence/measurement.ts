import type { Facts } from "../model/facts.ts";
import type { Snapshot } from "../model/snapshot.ts";

/** One coverage report, in the repository's own terms. It names units and not lines, so it outlives edits. */
export interface Measurement {
  /** What was measured. */
  readonly snapshot: Snapshot;
  /** The targets that it holds the coverage of. */
  readonly tests: ReadonlySet<string>;
  /** Those of them that may have run more than it shows, in another process. */
  readonly partlySeen: ReadonlySet<string>;
  readonly files: ReadonlyMap<string, MeasuredFile>;
}

export interface MeasuredFile {
  readonly blob: string;
  /** The targets that ran each function, by its qualified name. Under `ANYWHERE`, those that ran any line. */
  readonly ran: ReadonlyMap<string, ReadonlySet<string>>;
  /**
   * The functions whose every run is accounted for, each with the targets that may use the result of another's run. A
   * target that is neither here nor in `ran` does not depend on the function.
   */
  readonly traced: ReadonlyMap<string, ReadonlySet<string>>;
}

export const ANYWHERE = "";

/** One version of one file. */
export interface Source {
  readonly blob: string;
  readonly lines: readonly string[];
  /** Absent for a file in no language of ours. */
  readonly facts?: Facts;
}
