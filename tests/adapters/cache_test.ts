import { deepStrictEqual, equal, ok } from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import type { MaintainedCache } from "../../src/app/workspace.ts";
import { MILLISECONDS_A_DAY } from "../../src/model/time.ts";
import { Repo } from "../support/repo.ts";
import { bytes, open, text } from "./support.ts";

const FILE = ".impactweave/cache.db";
const FACTS = Array.from({ length: 50 }, (_, at) => [`key${at}`, `"é😀${`${at} `.repeat(2000)}"`] as const);
const KEYS = FACTS.map(([key]) => key);

/** Uses the cache as one process would. */
async function withCache<T>(repo: Repo, use: (cache: MaintainedCache) => T, day = 0): Promise<T> {
  using workspace = await open(repo, { now: () => day * MILLISECONDS_A_DAY });
  return use(workspace.cache);
}

function fill(cache: MaintainedCache) {
  cache.putFacts(FACTS);
  cache.put("graph", bytes("the graph"));
}

function checkFull(cache: MaintainedCache) {
  deepStrictEqual(cache.lacksFacts([...KEYS, "other"]), ["other"]);
  deepStrictEqual(KEYS.map((key) => [key, cache.getFacts(key)]), FACTS);
  equal(text(cache.get("graph")), "the graph");
}

function inSql(repo: Repo, sql: string) {
  const database = new DatabaseSync(repo.path(FILE));
  database.exec(sql);
  return database;
}

Deno.test("what one process puts, the next one gets without writing", async () => {
  using repo = Repo.create();
  await withCache(repo, fill);
  const stored = Deno.readFileSync(repo.path(FILE));
  await withCache(repo, checkFull, 3);
  deepStrictEqual(Deno.readFileSync(repo.path(FILE)), stored);
});

const DAMAGE: Record<string, (repo: Repo, file: Uint8Array) => unknown> = {
  "garbage": (repo) => repo.write({ [FILE]: "not a database".repeat(999) }),
  "a folder": (repo) => repo.write({ [FILE]: null, [`${FILE}/inner`]: "" }),
  "cut short": (repo, file) => repo.write({ [FILE]: file.subarray(0, file.length / 2) }),
  "zeroed after its header": (repo, file) => repo.write({ [FILE]: file.fill(0, 4096) }),
  "changed inside a value": (repo) => inSql(repo, "UPDATE entries SET value = replace(value, '7', '8')").close(),
  "another program's": (repo) => inSql(repo.write({ [FILE]: null }), "CREATE TABLE entries (other)").close(),
  "of a newer version": (repo) => inSql(repo, "PRAGMA user_version = 999").close(),
  "without its table": (repo) => inSql(repo, "DROP TABLE entries").close(),
};

for (const [title, damage] of Object.entries(DAMAGE)) {
  Deno.test(`a cache that is ${title} gives nothing wrong, and is replaced`, async () => {
    using repo = Repo.create();
    await withCache(repo, fill);
    damage(repo, Deno.readFileSync(repo.path(FILE)));
    await withCache(repo, (cache) => {
      for (const [key, json] of FACTS) equal(cache.getFacts(key) ?? json, json);
      equal(cache.getFacts("key7"), undefined);
      fill(cache);
      checkFull(cache);
    });
    await withCache(repo, fill);
    await withCache(repo, checkFull);
  });
}

Deno.test("a cache that another process has locked is read, and what is put stays in memory", async () => {
  using repo = Repo.create();
  await withCache(repo, fill);
  const holder = inSql(repo, "BEGIN EXCLUSIVE");
  await withCache(repo, (cache) => {
    cache.put("graph", bytes("newer"));
    equal(text(cache.get("graph")), "newer");
    equal(cache.getFacts("key1"), FACTS[1][1]);
  });
  holder.close();
  await withCache(repo, checkFull);
});

Deno.test("optimizing drops only what has long been unused, and shrinks the file", async () => {
  using repo = Repo.create();
  await withCache(repo, fill);
  const { size } = Deno.statSync(repo.path(FILE));
  deepStrictEqual(await withCache(repo, (cache) => cache.optimize(), 1), { dropped: 0, vacuumed: false });
  await withCache(repo, (cache) => cache.getFacts("key0"), 30);
  deepStrictEqual(await withCache(repo, (cache) => cache.optimize(), 60), { dropped: 50, vacuumed: true });
  deepStrictEqual(await withCache(repo, (cache) => cache.lacksFacts(KEYS)), KEYS.slice(1));
  ok(Deno.statSync(repo.path(FILE)).size < size / 4);
});

Deno.test("only the latest snapshots are kept, on disk or in memory", async () => {
  using onDisk = Repo.create();
  using inMemory = Repo.create({ ".impactweave/tracked": "" });
  for (const repo of [onDisk, inMemory]) {
    await withCache(repo, (cache) => {
      fill(cache);
      for (let at = 0; at <= 100; at++) cache.put(`snapshot:${at}`, bytes("state"));
      deepStrictEqual([0, 1, 100].map((at) => text(cache.get(`snapshot:${at}`))), [undefined, "state", "state"]);
      checkFull(cache);
    });
  }
});

Deno.test("a large value comes back whole, and not at all once a part of it is lost", async () => {
  using repo = Repo.create();
  const large = new Uint8Array(9 * 2 ** 20 + 3).map((_, at) => at % 251);
  await withCache(repo, (cache) => cache.put("graph", large));
  deepStrictEqual(await withCache(repo, (cache) => cache.get("graph")), large);
  inSql(repo, "DELETE FROM entries WHERE key = 'part:2097152:graph'").close();
  equal(await withCache(repo, (cache) => cache.get("graph")), undefined);
});
