import type { MaintainedCache } from "../../app/workspace.ts";
import { MILLISECONDS_A_DAY } from "../../model/time.ts";
import { CacheDatabase, DamagedCache, MAX_SNAPSHOTS, type Value } from "./cache_database.ts";
import type { FolderStore } from "./folder_store.ts";
import { SNAPSHOT_PREFIX } from "./recent_snapshots.ts";
import { removeSqlite, sqliteMessageOf } from "./sqlite.ts";

const FACTS_PREFIX = "facts:";
/** After a failure, the file is not opened or written for this long, so that each call does not wait anew. */
const REST_MS = 5000;
/** Facts that were stored are also kept in memory up to this many characters, as most are read again at once. */
const MAX_COPIED_LENGTH = 32 * 2 ** 20;

/** SQLite's errors that say nothing against the file itself. */
const PASSING_FAILURE = /is locked|locking protocol|out of memory|readonly|disk I\/O|is full|too big/;

/** A cache in the store. What the file cannot take, for whatever reason, stays in memory. */
export class SqliteCache implements MaintainedCache {
  readonly #memory = new Map<string, Value>();
  readonly #snapshotsInMemory = new Set<string>();
  #copiedLength = 0;
  #database: CacheDatabase | undefined;
  #isDamaged = false;
  #restUntil = -Infinity;

  constructor(readonly store: FolderStore, readonly fileName: string, readonly now: () => number) {}

  lacksFacts(keys: readonly string[]): string[] {
    return keys.map((key) => FACTS_PREFIX + key)
      .filter((key) => !this.#memory.has(key) && !this.#use((database) => database.has(key)))
      .map((key) => key.slice(FACTS_PREFIX.length));
  }

  getFacts(key: string): string | undefined {
    return this.#get(FACTS_PREFIX + key) as string | undefined;
  }

  putFacts(entries: Iterable<readonly [key: string, json: string]>): void {
    const keyed = Array.from(entries, ([key, json]) => [FACTS_PREFIX + key, json] as const);
    if (keyed.length === 0) return;
    const isStored = this.#write(keyed);
    for (const [key, json] of keyed) {
      if (!isStored || (this.#copiedLength += json.length) <= MAX_COPIED_LENGTH) this.#memory.set(key, json);
      else this.#memory.delete(key);
    }
  }

  get(name: string): Uint8Array | undefined {
    return this.#get(name) as Uint8Array | undefined;
  }

  put(name: string, value: Uint8Array): void {
    this.#memory.delete(name);
    this.#snapshotsInMemory.delete(name);
    if (this.#write([[name, value]])) return;
    this.#memory.set(name, value);
    if (name.startsWith(SNAPSHOT_PREFIX) && this.#snapshotsInMemory.add(name).size > MAX_SNAPSHOTS) {
      const [oldest] = this.#snapshotsInMemory;
      this.#snapshotsInMemory.delete(oldest);
      this.#memory.delete(oldest);
    }
  }

  optimize(): { dropped: number; vacuumed: boolean } {
    return this.#use((database) => database.optimize()) ?? { dropped: 0, vacuumed: false };
  }

  close(): void {
    if (this.#database) this.#use((database) => database.touch());
    this.#database?.close();
    this.#database = undefined;
    this.#restUntil = Infinity;
  }

  #get(key: string): Value | undefined {
    return this.#memory.get(key) ?? this.#use((database) => database.get(key));
  }

  #write(entries: readonly (readonly [string, Value])[]): boolean {
    if (this.#isDamaged || performance.now() < this.#restUntil) return false;
    return this.#use((database) => (database.put(entries), true)) ?? false;
  }

  #use<T>(work: (database: CacheDatabase) => T): T | undefined {
    try {
      const database = this.#database ??= this.#open();
      return database && work(database);
    } catch (error) {
      this.#restUntil = performance.now() + REST_MS;
      if (this.#database && !this.#isDamaged && isDamage(error)) {
        // The next process starts afresh. This one can still read what is sound through its open handle.
        this.#isDamaged = true;
        removeSqlite(this.store.pathOf(this.fileName));
      }
    }
  }

  #open(): CacheDatabase | undefined {
    if (performance.now() < this.#restUntil) return undefined;
    const reason = this.store.whyUnavailable();
    if (reason !== undefined) throw new Error(reason);
    const path = this.store.pathOf(this.fileName);
    const open = () => new CacheDatabase(path, () => Math.floor(this.now() / MILLISECONDS_A_DAY));
    try {
      return open();
    } catch (error) {
      if (!isDamage(error)) throw error;
      removeSqlite(path);
      return open();
    }
  }
}

function isDamage(error: unknown): boolean {
  const message = sqliteMessageOf(error);
  return error instanceof DamagedCache || (message !== undefined && !PASSING_FAILURE.test(message));
}
