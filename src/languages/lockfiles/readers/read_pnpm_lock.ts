import { loadAll } from "js-yaml";
import * as z from "zod";
import type { DirectDependency, LockedPackage, LockfileReader } from "../dependency_graph.ts";
import { isTypesOnly } from "../ecosystems/npm.ts";

const Choices = z.record(z.string(), z.object({ version: z.string() })).default({});
const Importer = z.object({ dependencies: Choices, devDependencies: Choices, optionalDependencies: Choices });
const Versions = z.record(z.string(), z.string()).default({});
const Snapshot = z.object({ dependencies: Versions, optionalDependencies: Versions });
const Package = Snapshot.extend({ resolution: z.record(z.string(), z.unknown()) });

// Version 6 keeps a lone project at the top level and has no `snapshots`.
const Lock = Importer.extend({
  lockfileVersion: z.string().regex(/^[69]\./),
  importers: z.record(z.string(), Importer).optional(),
  packages: z.record(z.string(), Package).default({}),
  snapshots: z.record(z.string(), Snapshot).optional(),
  settings: z.unknown().optional(),
  patchedDependencies: z.record(z.string(), z.unknown()).default({}),
});

/** pnpm-lock.yaml, whose keys are `name@version`, then a patch and the chosen peers in brackets. */
export const readPnpmLock: LockfileReader = (text) => {
  // An earlier document, if there is one, locks pnpm itself and its configuration.
  const documents = loadAll(text);
  const lock = Lock.parse(documents.pop());
  const snapshots = new Map(Object.entries(lock.snapshots ?? lock.packages));
  // An alias or a tarball has a whole key in place of its version.
  const keyOf = (name: string, version: string) =>
    [`${name}@${version}`, `/${name}@${version}`].find((key) => snapshots.has(key)) ?? version;

  const packages = new Map<string, LockedPackage>();
  for (const [key, { dependencies, optionalDependencies }] of snapshots) {
    const bare = key.replace(/\(.*/, "");
    const id = bare.replace(/^\//, "");
    const name = id.replace(/(?<=.)@.*/, "");
    const { resolution } = lock.packages[bare] ?? lock.packages[key];
    const patch = lock.patchedDependencies[id] ?? lock.patchedDependencies[name];
    packages.set(key, {
      name,
      identity: JSON.stringify([id, resolution.integrity ?? resolution, patch, /^[^(]*\(patch_hash=\w+/.exec(key)]),
      needs: Object.entries({ ...dependencies, ...optionalDependencies })
        .filter(([need]) => !isTypesOnly(need))
        .map(([need, version]) => keyOf(need, version)),
    });
  }

  const importers = Object.entries(lock.importers ?? { ".": lock });
  const direct = importers.flatMap(([folder, importer]) =>
    Object.entries({ ...importer.dependencies, ...importer.devDependencies, ...importer.optionalDependencies })
      .map(([name, { version }]): DirectDependency => ({
        project: folder === "." ? "" : folder,
        name,
        key: keyOf(name, version),
      }))
  );
  return {
    packages,
    direct,
    settings: JSON.stringify([documents, lock.settings]),
    reachesOut: importers.some(([folder]) => folder.startsWith("..")),
  };
};
