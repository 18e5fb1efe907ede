import { parse } from "smol-toml";
import * as z from "zod";
import { type DirectDependency, keysByName, type LockedPackage, type LockfileReader } from "../dependency_graph.ts";

const Needs = z.array(z.looseObject({ name: z.string(), version: z.string().optional() }));
const Groups = z.record(z.string(), Needs).default({});

const Lock = z.object({
  version: z.literal(1),
  "requires-python": z.string().optional(),
  manifest: z.object({ "dependency-groups": Groups }).optional(),
  package: z.array(z.object({
    name: z.string(),
    version: z.string().optional(),
    source: z.record(z.string(), z.string()),
    sdist: z.object({ hash: z.string().optional() }).optional(),
    "resolution-markers": z.array(z.string()).optional(),
    dependencies: Needs.default([]),
    "optional-dependencies": Groups,
    "dev-dependencies": Groups,
  })).default([]),
});

/** uv.lock. A name may be locked at several versions, for different platforms. */
export const readUvLock: LockfileReader = (text) => {
  const lock = Lock.parse(parse(text));
  const named = keysByName(lock.package.map(({ name }, index) => [String(index), name]));
  const find = ({ name, version }: z.infer<typeof Needs>[number]) =>
    (named.get(name) ?? []).filter((key) => version === undefined || lock.package[Number(key)].version === version);
  // The extras and markers that a project asks with are part of its choice.
  const askedBy = (project: string, needs: z.infer<typeof Needs>): DirectDependency[] =>
    needs.flatMap((need) =>
      find(need).map((key) => ({ project: `${project} ${termsOf(need)}`, name: need.name, key }))
    );

  const packages = new Map<string, LockedPackage>();
  const direct = askedBy("", Object.values(lock.manifest?.["dependency-groups"] ?? {}).flat());
  const ownVersions: string[] = [];
  let reachesOut = false;
  for (const [index, entry] of lock.package.entries()) {
    const { name, version, source } = entry;
    const needs = [entry.dependencies, ...Object.values(entry["optional-dependencies"])].flat();
    const folder = source.virtual ?? source.editable ?? source.directory;
    if (folder === undefined) {
      // Wheels are left out: more are published for a version as time passes.
      const origin = source.registry === undefined ? source : entry.sdist?.hash;
      const identity = JSON.stringify([version, origin, entry["resolution-markers"], needs.map(termsOf)]);
      packages.set(String(index), { name, identity, needs: needs.flatMap(find) });
    } else {
      ownVersions.push(`${name} ${version}`);
      reachesOut ||= folder.startsWith("..");
      direct.push(...askedBy(name, [...needs, ...Object.values(entry["dev-dependencies"]).flat()]));
    }
  }
  return { packages, direct, ownVersions, reachesOut, settings: lock["requires-python"] };
};

function termsOf({ extra, marker }: Record<string, unknown>): string {
  return JSON.stringify([extra, marker]);
}
