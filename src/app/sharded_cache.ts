import type { MaintainedCache, Workspace } from "./workspace.ts";

// A shard's facts lie in a database of its own, and the main one keeps a pointer in their place. So every command finds
// them, whether or not it was told of shards, and opens only the databases that it needs.

/** No JSON starts with this. */
const POINTER = "@";
const SHARD_LIST = "shards";

/** The main cache, with its pointers followed. */
export function followingShards(main: MaintainedCache, cacheNamed: Workspace["cacheNamed"]): MaintainedCache {
  return {
    lacksFacts: (keys) => main.lacksFacts(keys),
    getFacts(key) {
      const value = main.getFacts(key);
      return value?.startsWith(POINTER) ? cacheNamed(databaseOf(value.slice(1))).getFacts(key) : value;
    },
    putFacts: (entries) => main.putFacts(entries),
    get: (name) => main.get(name),
    put: (name, value) => main.put(name, value),
    optimize() {
      const shards: string[] = JSON.parse(main.getFacts(SHARD_LIST) ?? "[]");
      const results = [...shards.map((shard) => cacheNamed(databaseOf(shard))), main].map((cache) => cache.optimize());
      return {
        dropped: results.reduce((sum, { dropped }) => sum + dropped, 0),
        vacuumed: results.some(({ vacuumed }) => vacuumed),
      };
    },
  };
}

/** Moves the facts under these keys into each shard's database. */
export function moveToShards({ cache, cacheNamed }: Workspace, keysByShard: ReadonlyMap<string, string[]>): void {
  for (const [shard, keys] of keysByShard) {
    const own = cacheNamed(databaseOf(shard));
    const entries = own.lacksFacts(keys).flatMap((key) => {
      const json = cache.getFacts(key);
      return json === undefined ? [] : [[key, json] as const];
    });
    own.putFacts(entries);
    cache.putFacts(entries.map(([key]) => [key, POINTER + shard]));
  }
  const known: string[] = JSON.parse(cache.getFacts(SHARD_LIST) ?? "[]");
  if (keysByShard.size > 0) {
    cache.putFacts([[SHARD_LIST, JSON.stringify([...new Set([...known, ...keysByShard.keys()])])]]);
  }
}

function databaseOf(shard: string): string {
  return `shard-${shard.replace(/[^\w-]/g, (character) => `.${character.charCodeAt(0).toString(16)}`).slice(-150)}`;
}
