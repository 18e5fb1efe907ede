import * as z from "zod";
import { foldersAbove, joinPaths } from "../../../model/paths.ts";
import type { DependencyGraph, DirectDependency, LockedPackage, LockfileReader } from "../dependency_graph.ts";
import { isTypesOnly, mayTakeAsPeer } from "../ecosystems/npm.ts";
import { declaredPackages, DependencyLists } from "./declared_packages.ts";

const Entry = DependencyLists.extend({
  name: z.string().optional(),
  version: z.string().optional(),
  resolved: z.string().optional(),
  integrity: z.string().optional(),
  link: z.boolean().optional(),
});

/** Version 1 nests its entries, and records neither the project's own choices nor peers. */
const NestedEntry = Entry.pick({ version: true, resolved: true, integrity: true }).extend({
  requires: z.record(z.string(), z.string()).default({}),
  get dependencies() {
    return z.record(z.string(), NestedEntry).optional();
  },
});

const Lock = z.union([
  z.object({ packages: z.record(z.string(), Entry) }),
  z.object({ lockfileVersion: z.literal(1), dependencies: NestedEntry.shape.dependencies }),
]);

const INSTALLED = /^(?:.*\/)?node_modules\/(.+)$/;

/** package-lock.json and npm-shrinkwrap.json, whose keys are the folders that packages are installed in. */
export const readNpmLock: LockfileReader = async (text, beside) => {
  const lock = Lock.parse(JSON.parse(text));
  if ("packages" in lock) return link(new Map(Object.entries(lock.packages)));
  const project = Entry.parse(JSON.parse(await beside("package.json") ?? ""));
  return { ...link(new Map([["", project], ...flatten(lock.dependencies, "")])), mayNeed: mayTakeAsPeer };
};

function* flatten(
  nested: z.infer<typeof NestedEntry>["dependencies"],
  folder: string,
): Generator<[string, z.infer<typeof Entry>]> {
  for (const [name, { requires, dependencies, ...locked }] of Object.entries(nested ?? {})) {
    const key = joinPaths(folder, "node_modules", name);
    yield [key, Entry.parse({ ...locked, dependencies: requires })];
    yield* flatten(dependencies, key);
  }
}

function link(entries: ReadonlyMap<string, z.infer<typeof Entry>>): DependencyGraph {
  const find = (name: string, from: string) =>
    [from, ...foldersAbove(from)].map((folder) => joinPaths(folder, "node_modules", name)).find((key) =>
      entries.has(key)
    );

  const packages = new Map<string, LockedPackage>();
  const direct: DirectDependency[] = [];
  const ownVersions: string[] = [];
  for (const [key, entry] of entries) {
    if (entry.link) continue;
    const name = INSTALLED.exec(key)?.[1];
    const declared = declaredPackages(entry);
    if (name === undefined) {
      ownVersions.push(`${key} ${entry.version}`);
      direct.push(...declared.map((name) => ({ project: key, name, key: find(name, key) ?? "" })));
    } else {
      packages.set(key, {
        name,
        // With a digest, the address is only a mirror's.
        identity: `${entry.name ?? name} ${entry.version} ${entry.integrity ?? entry.resolved}`,
        needs: declared.filter((need) => !isTypesOnly(need)).flatMap((need) => find(need, key) ?? []),
      });
    }
  }
  return { packages, direct, ownVersions, reachesOut: [...entries.keys()].some((key) => key.startsWith("..")) };
}
