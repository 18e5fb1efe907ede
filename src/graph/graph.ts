import type { Target } from "../languages/language.ts";
import type { Facts } from "../model/facts.ts";
import type { Runner } from "../model/runner.ts";
import type { FileVersion } from "../model/snapshot.ts";
import type { NodeTable } from "./node_table.ts";

/**
 * One snapshot, linked. It is a value: an update makes a new graph, in which the old nodes keep their ids.
 *
 * An edge is three integers, `from, to, guard`: a test that reaches `from`, and `guard` too, reaches `to`. A guard of
 * `NONE` always holds. A negative guard holds if no edge leads to that node, which is how a member that nothing names
 * comes to count as called from outside.
 */
export interface Graph {
  /** Names the snapshot. */
  readonly id: string;
  readonly nodes: NodeTable;
  readonly edges: Int32Array;
  /** Hashes of the names that linking looked up in other files. */
  readonly lookups: Int32Array;
  /** For each file or project in turn: its node, and how many integers of `edges` and of `lookups` are its own. */
  readonly spans: Int32Array;
  /** By language, for those that have source here. */
  readonly projects: Readonly<Record<string, ProjectSummary>>;
  /** The runners of languages that we do not read. */
  readonly foreignRunners: readonly string[];
  /** The path that each symlink leads to. */
  readonly symlinks: readonly (readonly [link: string, target: string])[];
  /** Blobs that a partial clone lacks. A graph that has any is incomplete. */
  readonly missingBlobs: readonly string[];
  /** How many nodes it had when it was last built from nothing. */
  readonly builtSize: number;
  /** Every file. It is decoded on first use, which a plan for an edit inside functions never comes to. */
  ledger(): Ledger;
}

export interface ProjectSummary {
  readonly runners: readonly Runner[];
  readonly unplannedRunners: readonly string[];
  /** The files that it read as it opened. */
  readonly reads: readonly string[];
}

export interface Ledger {
  readonly files: ReadonlyMap<string, FileEntry>;
  /** The files of each group, by `language:label`. */
  readonly groups: ReadonlyMap<string, readonly string[]>;
}

export interface FileEntry extends FileVersion {
  /** Absent unless it is source. */
  readonly source?: SourceEntry;
}

/** Enough of a file's facts to resolve it again, and to follow what it loads, without decoding them. */
export interface SourceEntry {
  readonly specifiers: readonly string[];
  /** What each import resolved to. */
  readonly targets: readonly (readonly Target[])[];
  /** The indexes of the imports that loading it carries out. */
  readonly eager: readonly number[];
  readonly declares: readonly string[];
  /** Loading it does more than define names. */
  readonly hasEffects: boolean;
}

/** The facts of a source file's version. */
export type FactsLookup = (path: string, version: FileVersion) => Facts;

export function runnersOf(graph: Pick<Graph, "projects">): Runner[] {
  return Object.keys(graph.projects).sort().flatMap((language) => graph.projects[language].runners);
}

/** Every test file, sorted. */
export function testsOf(graph: Graph): string[] {
  return [...new Set(runnersOf(graph).flatMap((runner) => runner.tests))].sort();
}

/** The test files that hold nothing but tests. */
export function pureTestsOf(graph: Pick<Graph, "projects">): Set<string> {
  return new Set(runnersOf(graph).flatMap((runner) => runner.inlineTests ? [] : runner.tests));
}

/** The files that any project read as it opened. */
export function projectReadsOf(graph: Graph): Set<string> {
  return new Set(Object.values(graph.projects).flatMap((project) => project.reads));
}

export function groupKey(language: string, label: string): string {
  return `${language}:${label}`;
}
