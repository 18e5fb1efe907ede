import type { DatabaseSync, StatementSync } from "node:sqlite";
import { remember } from "../../model/collections.ts";
import { Hasher } from "../../model/hash.ts";
import { SNAPSHOT_PREFIX } from "./recent_snapshots.ts";
import { openSqlite, pragma } from "./sqlite.ts";

/** "IWEA", and the version of the tables below. */
const APPLICATION_ID = 0x49574541;
const VERSION = 1;

const TABLES = `
  CREATE TABLE IF NOT EXISTS entries (
    id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, day_used INTEGER NOT NULL, checksum INTEGER NOT NULL, value NOT NULL
  );
  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${VERSION};`;

/** Computing again costs less than a long wait for another process. */
const BUSY_TIMEOUT_MS = 500;
/** An entry's day of use is written only when it is this far behind, so that most reads write nothing. */
const DAYS_BETWEEN_TOUCHES = 7;
const DAYS_KEPT_UNUSED = 45;
export const MAX_SNAPSHOTS = 100;
const MAX_SNAPSHOT_BYTES = 64 * 2 ** 20;

/** SQLite copies a row twice as it writes it, so a larger value is stored in parts. */
const MAX_ROW_BYTES = 8 * 2 ** 20;
const PART_BYTES = 2 ** 20;

export type Value = string | Uint8Array;

/** The file is not a cache of this version, or its bytes are not those that were written. */
export class DamagedCache extends Error {}

/** The cache's file. Every method may throw. */
export class CacheDatabase {
  readonly #database: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  readonly #used = new Set<string>();

  constructor(path: string, readonly today: () => number) {
    const database = this.#database = openSqlite(path, BUSY_TIMEOUT_MS, false);
    try {
      const isOurs = () =>
        pragma(database, "application_id") === APPLICATION_ID && pragma(database, "user_version") === VERSION;
      if (isOurs()) return;
      this.#transaction(() => {
        if (isOurs()) return;
        if (database.prepare("SELECT 1 FROM sqlite_schema").get()) throw new DamagedCache();
        database.exec(TABLES);
      });
    } catch (error) {
      database.close();
      throw error;
    }
  }

  has(key: string): boolean {
    return this.#statement("SELECT 1 FROM entries WHERE key = ?").get(key) !== undefined;
  }

  get(key: string): Value | undefined {
    const value = this.#getRow(key);
    if (typeof value !== "number") return value;
    // One transaction, so that all the parts are of one version.
    this.#database.exec("BEGIN");
    try {
      const length = this.#getRow(key);
      if (typeof length !== "number") return length;
      const whole = new Uint8Array(length);
      for (let at = 0; at < length; at += PART_BYTES) {
        const part = this.#getRow(partKey(key, at));
        if (!(part instanceof Uint8Array) || part.length !== Math.min(PART_BYTES, length - at)) return undefined;
        whole.set(part, at);
      }
      return whole;
    } finally {
      if (this.#database.isTransaction) this.#database.exec("COMMIT");
    }
  }

  /** For a value that is stored in parts, its length. */
  #getRow(key: string): Value | number | undefined {
    const row = this.#statement("SELECT day_used, checksum, value FROM entries WHERE key = ?").get(key);
    if (!row) return undefined;
    const value = row.value as Value | number;
    // SQLite checks its own structure, but not the bytes inside a value.
    if (row.checksum !== checksumOf(key, value)) throw new DamagedCache();
    if (this.today() - Number(row.day_used) >= DAYS_BETWEEN_TOUCHES) this.#used.add(key);
    return value;
  }

  put(entries: readonly (readonly [key: string, value: Value])[]): void {
    const insert = this.#statement(
      "INSERT OR REPLACE INTO entries (key, day_used, checksum, value) VALUES (?, ?, ?, ?)",
    );
    this.#transaction(() => {
      const putRow = (key: string, value: Value | number) =>
        insert.run(key, this.today(), checksumOf(key, value), value);
      for (const [key, value] of entries) {
        const isLarge = typeof value !== "string" && value.length > MAX_ROW_BYTES && !key.startsWith(SNAPSHOT_PREFIX);
        putRow(key, isLarge ? value.length : value);
        for (let at = 0; isLarge && at < value.length; at += PART_BYTES) {
          putRow(partKey(key, at), value.subarray(at, at + PART_BYTES));
        }
      }
      if (entries.some(([key]) => key.startsWith(SNAPSHOT_PREFIX))) this.#dropOldSnapshots();
    });
  }

  /** Writes down which entries were read after a long rest. */
  touch(): void {
    if (this.#used.size === 0) return;
    const update = this.#statement("UPDATE entries SET day_used = ? WHERE key = ?");
    this.#transaction(() => this.#used.forEach((key) => update.run(this.today(), key)));
    this.#used.clear();
  }

  optimize(): { dropped: number; vacuumed: boolean } {
    this.touch();
    const database = this.#database;
    const { changes } = this.#statement("DELETE FROM entries WHERE day_used < ?").run(this.today() - DAYS_KEPT_UNUSED);
    const vacuumed = Number(pragma(database, "freelist_count")) > Number(pragma(database, "page_count")) / 10;
    // Each step frees one page, and `exec` takes only the first.
    if (vacuumed) database.prepare("PRAGMA incremental_vacuum").all();
    database.exec("PRAGMA optimize; PRAGMA wal_checkpoint(TRUNCATE)");
    return { dropped: Number(changes), vacuumed };
  }

  close(): void {
    this.#database.close();
  }

  #dropOldSnapshots(): void {
    this.#statement(`
      DELETE FROM entries WHERE id IN (
        SELECT id FROM (
          SELECT id, count(*) OVER newer AS count, sum(length(value)) OVER newer AS size
          FROM entries WHERE key GLOB '${SNAPSHOT_PREFIX}*' WINDOW newer AS (ORDER BY id DESC)
        ) WHERE count > ${MAX_SNAPSHOTS} OR (count > 1 AND size > ${MAX_SNAPSHOT_BYTES})
      )`).run();
  }

  #statement(sql: string): StatementSync {
    return remember(this.#statements, sql, () => this.#database.prepare(sql));
  }

  #transaction(work: () => void): void {
    this.#database.exec("BEGIN IMMEDIATE");
    try {
      work();
      this.#database.exec("COMMIT");
    } finally {
      if (this.#database.isTransaction) this.#database.exec("ROLLBACK");
    }
  }
}

/** Parts that a shorter value leaves behind are dropped with the other unused entries. */
function partKey(key: string, offset: number): string {
  return `part:${offset}:${key}`;
}

function checksumOf(key: string, value: Value | number): number {
  const hasher = new Hasher().text(key);
  if (typeof value === "number") return hasher.hash(value).digest();
  if (typeof value === "string") return hasher.text(value.toWellFormed()).digest();
  // A stored graph has tens of megabytes. Sums are far quicker than a hash, and any one changed word shows.
  const { buffer, byteOffset } = value.byteOffset % 4 === 0 ? value : new Uint8Array(value);
  const words = new Int32Array(buffer, byteOffset, value.length >> 2);
  let plain = 0;
  let weighted = 0;
  for (let at = 0; at < words.length; at++) {
    plain = plain + words[at] | 0;
    weighted = weighted + Math.imul(words[at], 2 * at + 1) | 0;
  }
  for (let at = words.length * 4; at < value.length; at++) hasher.int(value[at]);
  return hasher.int(plain).int(weighted).int(value.length).digest();
}
