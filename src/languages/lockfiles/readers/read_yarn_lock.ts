import { parseSyml } from "@yarnpkg/parsers";
import * as z from "zod";
import {
  type DependencyGraph,
  type DirectDependency,
  keysByName,
  type LockedPackage,
  type LockfileReader,
} from "../dependency_graph.ts";
import { isTypesOnly, mayTakeAsPeer } from "../ecosystems/npm.ts";
import { declaredPackages, DependencyLists } from "./declared_packages.ts";

const Entry = DependencyLists.extend({
  version: z.string(),
  resolved: z.string().optional(),
  resolution: z.string().optional(),
  integrity: z.string().optional(),
});
type Entry = z.infer<typeof Entry>;

const Root = DependencyLists.extend({ resolutions: z.record(z.string(), z.string()).default({}) });

/** yarn.lock, classic or modern. An entry's key lists every request, `name@range`, that it answers. */
export const readYarnLock: LockfileReader = async (text, beside) => {
  const { __metadata: modern, ...rest } = parseSyml(text);
  if (!modern && !text.includes("yarn lockfile v1")) throw new Error("It has neither version's header");
  // The parser gives each request of a classic entry a key of its own.
  const entries = new Map(
    Object.entries(z.record(z.string(), Entry).parse(rest))
      .flatMap(([requests, entry]) => requests.split(", ").map((request) => [request, entry] as const)),
  );
  const graph = link(entries);
  if (modern) return graph;

  // Classic Yarn locks no project. Whatever neither a package nor `resolutions` asks for, some workspace does.
  const needed = new Set([...entries.values()].flatMap(requestsOf));
  const root = Root.parse(JSON.parse(await beside("package.json") ?? "{}"));
  const own = new Set(requestsOf(root));
  const isForced = (name: string) => Object.keys(root.resolutions).some((path) => `/${path}`.endsWith(`/${name}`));
  const direct = [...entries.keys()]
    .filter((key) => own.has(key) || !(needed.has(key) || isForced(nameIn(key))))
    .map((key) => ({ project: own.has(key) ? "" : "workspace", name: nameIn(key), key }));
  return { ...graph, direct, mayNeed: mayTakeAsPeer };
};

function link(entries: ReadonlyMap<string, Entry>): DependencyGraph {
  const named = keysByName([...entries.keys()].map((key) => [key, nameIn(key)]));
  const patched = keysByName([...entries.keys()].filter((key) => key.includes("@patch:")).map((k) => [k, nameIn(k)]));
  // A peer has no entry for its range, nor has a request that `resolutions` overrides: any version may answer.
  const find = (name: string, range?: string): string[] => {
    const exact = [`${name}@${range}`, `${name}@npm:${range}`].find((key) => entries.has(key));
    return exact === undefined ? named.get(name) ?? [] : [exact, ...patched.get(name) ?? []];
  };

  const packages = new Map<string, LockedPackage>();
  const direct: DirectDependency[] = [];
  for (const [key, entry] of entries) {
    const name = nameIn(key);
    const ranges = new Map(Object.entries({ ...entry.dependencies, ...entry.optionalDependencies }));
    const workspace = /@workspace:(.*)/.exec(entry.resolution ?? "")?.[1];
    if (workspace !== undefined) {
      const project = workspace === "." ? "" : workspace;
      for (const [name, range] of ranges) direct.push(...find(name, range).map((key) => ({ project, name, key })));
      continue;
    }
    packages.set(key, {
      name,
      identity: entry.resolution ?? `${entry.version} ${entry.integrity ?? entry.resolved}`,
      needs: declaredPackages(entry)
        .filter((need) => !isTypesOnly(need))
        .flatMap((need) => find(need, ranges.get(need))),
    });
  }
  return { packages, direct };
}

function requestsOf(lists: z.infer<typeof DependencyLists>): string[] {
  return Object.entries({ ...lists.dependencies, ...lists.devDependencies, ...lists.optionalDependencies })
    .map(([name, range]) => `${name}@${range}`);
}

function nameIn(request: string): string {
  return request.replace(/(?<=.)@.*/, "");
}
