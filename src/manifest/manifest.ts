import type { ContractKeys } from "./contract_keys.ts";

/** A checked manifest, with its defaults filled in. It is plain JSON, and its keys are those of the file. */
export interface Manifest extends ContractKeys {
  /** Absent when the file has no such key. */
  readonly tests?: readonly DeclaredTarget[];
  readonly test_observations: readonly TestObservation[];
  readonly test_policy: TestPolicy;
  readonly suites: Readonly<Record<string, Suite>>;
  readonly links: readonly Link[];
  /** Folders that each get an index of their own. */
  readonly shards?: readonly string[];
}

export interface DeclaredTarget {
  readonly id: string;
  readonly command: readonly string[];
  /** The folder that the command runs in. The root is `""`. */
  readonly cwd: string;
  readonly paths: readonly string[];
  readonly always: boolean;
  readonly tags: readonly string[];
  readonly estimated_seconds?: number;
  /** A breaking change to one of these contracts, or one that reaches these consumers, selects the target. */
  readonly contracts: readonly string[];
  readonly components: readonly string[];
}

/** A test was seen to depend on these paths. */
export interface TestObservation {
  readonly test_id: string;
  readonly paths: readonly string[];
  readonly source: string;
  /** ISO 8601, with a zone. */
  readonly observed_at: string;
}

export interface TestPolicy {
  readonly tracked_paths: readonly string[];
  readonly ignored_paths: readonly string[];
  readonly fallback_on_unknown: boolean;
  /** When absent, declared targets have a limit of their own and discovered ones have none. */
  readonly max_selected?: number;
  readonly stale_after_days: number;
  /** When absent, tests are discovered unless the manifest has `tests` and no suite that asks for files. */
  readonly discover?: boolean;
  readonly narrow_by_coverage: boolean;
}

/** One CI job's tests. */
export interface Suite {
  readonly tests: readonly string[];
  readonly exclude: readonly string[];
  /** The folder that `command` runs in. The root is `""`. */
  readonly cwd: string;
  /** When absent, its tests run by their runners' own commands. */
  readonly command?: readonly string[];
  readonly ok_exit_codes: readonly number[];
  readonly inputs: readonly string[];
  readonly drives: readonly string[];
  readonly atomic: boolean;
}

export interface Link {
  readonly when: readonly string[];
  readonly affects: readonly string[];
}

export const MAX_MANIFEST_BYTES = 8 * 1024 * 1024;

/** The argument of a suite's command that becomes the selected files. */
export const FILES_PLACEHOLDER = "{files}";

/** Part of an argument that is repeated for each selected file, for runners that want `--include={file}`. */
export const FILE_PLACEHOLDER = "{file}";

export function standsForFiles(argument: string): boolean {
  return argument === FILES_PLACEHOLDER || argument.includes(FILE_PLACEHOLDER);
}

export const DEFAULT_POLICY: TestPolicy = {
  tracked_paths: [],
  ignored_paths: [],
  fallback_on_unknown: true,
  stale_after_days: 30,
  narrow_by_coverage: false,
};

/** The keys that a test plan reads. */
export type PlannerManifest = Pick<Manifest, "tests" | "test_observations" | "test_policy" | "suites" | "links">;

/** What having no manifest means. */
export const EMPTY_MANIFEST: PlannerManifest = {
  test_observations: [],
  test_policy: DEFAULT_POLICY,
  suites: {},
  links: [],
};

export function discoversTests(manifest: PlannerManifest): boolean {
  return manifest.test_policy.discover ??
    (manifest.tests === undefined || Object.values(manifest.suites).some((suite) => suite.tests.length > 0));
}
