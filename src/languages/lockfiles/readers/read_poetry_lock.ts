import { parse } from "smol-toml";
import * as z from "zod";
import { keysByName, type LockedPackage, type LockfileReader } from "../dependency_graph.ts";
import { pypi } from "../ecosystems/pypi.ts";
import { requirementName } from "./read_requirements.ts";

const Table = z.record(z.string(), z.unknown()).default({});
const Lists = z.record(z.string(), z.array(z.unknown())).default({});

const Lock = z.object({
  metadata: z.object({ "python-versions": z.string().optional() }),
  package: z.array(z.object({
    name: z.string(),
    version: z.string(),
    markers: z.unknown().optional(),
    source: Table,
    dependencies: Table,
    extras: Lists,
  })).default([]),
});

const PyProject = z.object({
  project: z.object({ dependencies: z.array(z.unknown()).default([]), "optional-dependencies": Lists }).prefault({}),
  "dependency-groups": Lists,
  tool: z.object({
    poetry: z.object({
      dependencies: Table,
      "dev-dependencies": Table,
      group: z.record(z.string(), z.object({ dependencies: Table })).default({}),
    }).prefault({}),
  }).prefault({}),
});

/** Extras that a package's own maintainers use. Any other may be picked up because it is installed. */
const MAINTAINERS_EXTRA = /dev|test|doc|lint|cov|check|typ|bench|perf|build|^all$/;

/** poetry.lock. It has no entry for the project, whose own choices are in pyproject.toml. */
export const readPoetryLock: LockfileReader = async (text, beside) => {
  const lock = Lock.parse(parse(text));
  const named = keysByName(lock.package.map(({ name }, index) => [String(index), pypi.normalise(name)]));
  const find = (name: string) => named.get(pypi.normalise(name)) ?? [];

  const packages = new Map<string, LockedPackage>();
  const asked = new Set(declaredIn(await beside("pyproject.toml") ?? "").flatMap(find));
  const needed = new Set<string>();
  let reachesOut = false;
  for (const [index, { name, version, markers, source, dependencies, extras }] of lock.package.entries()) {
    const needs = Object.keys(dependencies).flatMap(find);
    if (source.type === "directory") {
      needs.forEach((key) => asked.add(key));
      reachesOut ||= String(source.url).startsWith("..");
      continue;
    }
    needs.forEach((key) => needed.add(key));
    const optional = Object.entries(extras).filter(([extra]) => !MAINTAINERS_EXTRA.test(extra));
    packages.set(String(index), {
      name: pypi.normalise(name),
      identity: JSON.stringify([version, source, markers]),
      needs: [...needs, ...namesIn(optional.flatMap(([, list]) => list)).flatMap(find)],
    });
  }
  const direct = [...packages]
    .filter(([key]) => asked.has(key) || !needed.has(key))
    .map(([key, { name }]) => ({ project: "", name, key }));
  return { packages, direct, reachesOut, settings: lock.metadata["python-versions"] };
};

function declaredIn(pyproject: string): string[] {
  const { project, "dependency-groups": groups, tool: { poetry } } = PyProject.parse(parse(pyproject));
  const tables = [
    poetry.dependencies,
    poetry["dev-dependencies"],
    ...Object.values(poetry.group).map((g) => g.dependencies),
  ];
  const lists = [project.dependencies, ...Object.values(project["optional-dependencies"]), ...Object.values(groups)];
  return [...tables.flatMap(Object.keys), ...namesIn(lists.flat())];
}

function namesIn(requirements: readonly unknown[]): string[] {
  return requirements.flatMap((line) => typeof line === "string" && requirementName(line) || []);
}
