import { parse } from "smol-toml";
import * as z from "zod";
import { type DirectDependency, keysByName, type LockedPackage, type LockfileReader } from "../dependency_graph.ts";

const Lock = z.object({
  package: z.array(z.object({
    name: z.string(),
    version: z.string(),
    source: z.string().optional(),
    checksum: z.string().optional(),
    /** `name`, with its version and then its source where more than one would fit. */
    dependencies: z.array(z.string()).default([]),
  })),
});

const Workspace = z.object({ workspace: z.object({ members: z.array(z.string()).default([]) }).prefault({}) });

/** Cargo.lock. A package with no source is one of the repository's own crates. */
export const readCargoLock: LockfileReader = async (text, beside) => {
  const entries = Lock.parse(parse(text)).package;
  const named = keysByName(entries.map(({ name }, index) => [String(index), name]));
  const find = (need: string) => {
    const [name, version] = need.split(" ");
    return (named.get(name) ?? []).filter((key) => version === undefined || entries[Number(key)].version === version);
  };

  // The lockfile does not say what a crate calls a dependency. Its manifest does.
  const manifestIn = async (folder: string) => parse(await beside(`${folder}/Cargo.toml`) ?? "");
  const root = await manifestIn(".");
  const crates = entries.filter(({ source }) => source === undefined).map(({ name }) => name);
  const members = Workspace.parse(root).workspace.members
    .flatMap((member) => member.includes("*") ? crates.map((name) => member.replace(/[^/]*\*.*/, name)) : member);
  const manifests = [root, ...await Promise.all(members.map(manifestIn))];
  const aliases = keysByName(manifests.flatMap((manifest) => [...renamesIn(manifest)]));

  const packages = new Map<string, LockedPackage>();
  const direct: DirectDependency[] = [];
  const ownVersions: string[] = [];
  for (const [index, { name, version, source, checksum, dependencies }] of entries.entries()) {
    const needs = dependencies.flatMap(find);
    if (source === undefined) {
      ownVersions.push(`${name} ${version}`);
      direct.push(...needs.map((key) => ({ project: name, name: entries[Number(key)].name, key })));
    } else packages.set(String(index), { name, identity: `${version} ${checksum ?? source}`, needs });
  }
  return { packages, direct, ownVersions, aliases };
};

/** Each `alias = { package = "name" }`, in any table of dependencies. */
function* renamesIn(table: object): Generator<[alias: string, name: string]> {
  for (const [key, value] of Object.entries(table)) {
    if (typeof value !== "object") continue;
    if (typeof value.package === "string") yield [key, value.package];
    else yield* renamesIn(value);
  }
}
