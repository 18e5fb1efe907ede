import { FactsNotReady, type Sources } from "../../graph/sources.ts";
import { opaqueFacts } from "../../languages/opaque_facts.ts";
import { dialectOf } from "../../languages/registry.ts";
import type { Facts } from "../../model/facts.ts";
import type { FileVersion } from "../../model/snapshot.ts";
import type { IndexPorts, ParseJob, Progress } from "../ports.ts";
import { INDEX_VERSION } from "./version.ts";

/** Blobs are read and parsed this many at a time, so that a large repository is never in memory whole. */
const BATCH = 1000;
/** Past this many decoded files, the memory of them starts afresh. */
const MAX_DECODED = 30_000;

/** Supplies facts from the cache, and parses what it lacks. */
export class FactsStore implements Sources {
  readonly #decoded = new Map<string, Facts>();
  /** Keys whose blobs could not be had. They stand as opaque and empty, and the graph that uses them is incomplete. */
  readonly #absent = new Set<string>();

  constructor(readonly ports: IndexPorts, public progress?: Progress) {}

  /** With `verify`, it does not take the cache's word for what it holds. */
  async prepare(files: Iterable<readonly [string, FileVersion]>, verify = false): Promise<string[]> {
    const { cache, objects, parser } = this.ports;
    const wanted = new Map<string, readonly [string, FileVersion]>();
    for (const file of files) wanted.set(factsKey(...file), file);
    const unknown = [...wanted.keys()].filter((key) => !this.#decoded.has(key));
    const lacking = verify || unknown.length < 10
      ? unknown.filter((key) => cache.getFacts(key) === undefined)
      : cache.lacksFacts(unknown);
    const missing: string[] = [];
    let done = 0;
    const parseBatch = async (keys: string[]): Promise<void> => {
      const contents = await objects.readBlobs(keys.map((key) => wanted.get(key)![1].blob));
      const jobs = new Map<string, ParseJob>();
      for (const key of keys) {
        const [path, { blob }] = wanted.get(key)!;
        const [content, { language, name }] = [contents.get(blob), dialectOf(path)!];
        if (content) jobs.set(key, { language: language.name, dialect: name, content });
        else {
          missing.push(blob);
          this.#absent.add(key);
        }
      }
      const facts = await parser.parse(
        [...jobs.values()],
        (count) => this.progress?.("parse", done += count, lacking.length),
      );
      cache.putFacts([...jobs.keys()].map((key, index) => [key, facts[index]]));
    };
    // Two lanes, so that one batch is read and stored while the other is parsed.
    let next = 0;
    const lane = async (): Promise<void> => {
      while (next < lacking.length) await parseBatch(lacking.slice(next, next += BATCH));
    };
    const outcomes = await Promise.allSettled([lane(), lane()]);
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
    return missing;
  }

  factsOf(path: string, version: FileVersion): Facts {
    const key = factsKey(path, version);
    let facts = this.#decoded.get(key);
    if (facts) return facts;
    const json = this.ports.cache.getFacts(key);
    if (json === undefined) {
      if (this.#absent.has(key)) return opaqueFacts("");
      throw new FactsNotReady(path);
    }
    if (this.#decoded.size >= MAX_DECODED) this.#decoded.clear();
    this.#decoded.set(key, facts = JSON.parse(json) as Facts);
    return facts;
  }

  read(blobs: Iterable<string>): Promise<Map<string, Uint8Array>> {
    return this.ports.objects.readBlobs(blobs);
  }

  onLinked(done: number, total: number): void {
    this.progress?.("edges", done, total);
  }
}

export function factsKey(path: string, { blob }: FileVersion): string {
  return `${dialectOf(path)!.name}:${INDEX_VERSION}:${blob}`;
}
