import type { Command, Runner } from "./runner.ts";

/** What a first manifest and a first workflow are written from. Lists are sorted. */
export interface RepositorySurvey {
  readonly files: readonly string[];
  /** Those that have tests. */
  readonly runners: readonly Runner[];
  readonly unplannedRunners: readonly string[];
  /** Files whose change would run everything, one of each kind. */
  readonly unknownPaths: readonly string[];
  /** Likely to install what the tests need, in the order of their runners. */
  readonly installs: readonly Command[];
  readonly defaultBranch: string;
}
