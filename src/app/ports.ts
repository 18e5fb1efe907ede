import type { FileVersion } from "../model/snapshot.ts";

/** The content of a repository. */
export interface ObjectReader {
  /** Every entry under a tree, by path. */
  listTree(tree: string): Promise<Map<string, FileVersion>>;
  /** Reads in one batch, working-tree blobs too. A blob that a partial clone lacks is left out. */
  readBlobs(blobs: Iterable<string>): Promise<Map<string, Uint8Array>>;
}

/**
 * Only ever a cache: it never throws, it gives back only the very bytes that it was given, and whatever it loses or
 * refuses costs time and changes no answer.
 */
export interface Cache {
  /** Which of these keys have no facts yet. */
  lacksFacts(keys: readonly string[]): string[];
  /** Facts as JSON text. What was put is there for the life of this object, even if it could not be stored. */
  getFacts(key: string): string | undefined;
  putFacts(entries: Iterable<readonly [key: string, json: string]>): void;
  /** A large value that is replaced whole and atomically, such as the linked graph. */
  get(name: string): Uint8Array | undefined;
  put(name: string, value: Uint8Array): void;
}

/** One blob to parse. */
export interface ParseJob {
  readonly language: string;
  readonly dialect: string;
  readonly content: Uint8Array;
}

/** Runs `languages/extract_facts.ts`, on all cores where there is enough work. */
export interface Parser {
  /** Each job's facts as JSON text, in order. Calls may overlap. */
  parse(jobs: readonly ParseJob[], onParsed?: (count: number) => void): Promise<string[]>;
}

/** Told how far long work has come. It may throw to cancel the work, which then changes nothing that is stored. */
export type Progress = (
  phase: "scan" | "parse" | "history" | "edges" | "cleanup" | "replay",
  done: number,
  total: number,
) => void;

/** All that the code index needs from the world. */
export interface IndexPorts {
  readonly objects: ObjectReader;
  readonly cache: Cache;
  readonly parser: Parser;
}
