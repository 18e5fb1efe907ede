import { append, sortedUnique } from "../../model/collections.ts";

/** What a lockfile says, whatever its format. */
export interface DependencyGraph {
  /** Third-party packages, by a key of the reader's own. The repository's own projects are never among them. */
  readonly packages: ReadonlyMap<string, LockedPackage>;
  readonly direct: readonly DirectDependency[];
  /** The version of each of the repository's own projects. */
  readonly ownVersions?: readonly string[];
  /** Whatever bears on every package at once, such as the interpreter's version. */
  readonly settings?: string;
  /** Some project lies outside the lockfile's folder, so files anywhere may load these packages. */
  readonly reachesOut?: boolean;
  /** The other names under which projects import a package, by its own name. */
  readonly aliases?: ReadonlyMap<string, readonly string[]>;
  /** Fills in, by name, for a format that does not record all that a package needs. */
  mayNeed?(dependent: string, name: string): boolean;
}

export interface LockedPackage {
  readonly name: string;
  /** It differs whenever the installed code may: the version, with a digest or a revision. */
  readonly identity: string;
  /** The keys of the packages that it may load. A key that is not in the graph is ignored. */
  readonly needs: readonly string[];
}

export interface DirectDependency {
  /** The project that asks for it, where the lockfile serves several; `""` is the one beside the lockfile. */
  readonly project: string;
  /** What the project calls it, which an alias makes differ from the package's name. */
  readonly name: string;
  readonly key: string;
}

/** Reads one side of a lockfile, and throws if it cannot. `beside` gives a file by its path from the same folder. */
export type LockfileReader = (
  text: string,
  beside: (path: string) => Promise<string | undefined>,
) => DependencyGraph | Promise<DependencyGraph>;

/** The names of the packages that changed, or that need one that did, however deep. */
export interface ChangedPackages {
  readonly direct: readonly string[];
  /** Source can import these too, although no project asks for them. */
  readonly indirect: readonly string[];
  /** These may need a changed package. They matter only where source imports them. */
  readonly suspects: readonly string[];
}

export function changedPackages(before: DependencyGraph, after: DependencyGraph): ChangedPackages {
  const sides = [changedOn(before, after), changedOn(after, before)];
  const direct = sortedUnique(sides.flatMap((side) => side.direct));
  // A second copy, nested under another package, is not the one that source gets for a name that the root asks for.
  const covered = new Set([...direct, ...after.direct.filter(({ project }) => project === "").map(({ name }) => name)]);
  return {
    direct,
    indirect: sortedUnique(sides.flatMap((side) => side.indirect)).filter((name) => !covered.has(name)),
    suspects: sortedUnique(sides.flatMap((side) => side.suspects)),
  };
}

function changedOn(graph: DependencyGraph, other: DependencyGraph): ChangedPackages {
  const known = new Set([...other.packages.values()].map((locked) => signatureOf(locked, other)));
  const changed = new Set<string>();
  const neededBy = new Map<string, string[]>();
  for (const [key, locked] of graph.packages) {
    if (!known.has(signatureOf(locked, graph))) changed.add(key);
    for (const need of locked.needs) append(neededBy, need, key);
  }
  // A set's iterator also visits what is added on the way.
  for (const key of changed) neededBy.get(key)?.forEach((dependent) => changed.add(dependent));

  const choiceOf = ({ project, name, key }: DirectDependency, side: DependencyGraph) =>
    `${project}\n${name}\n${labelOf(side.packages.get(key))}`;
  const choices = new Set(other.direct.map((dependency) => choiceOf(dependency, other)));
  const names = sortedUnique([...changed].map((key) => graph.packages.get(key)!.name));
  return {
    direct: graph.direct
      .filter(({ key }) => graph.packages.has(key))
      .filter((dependency) => changed.has(dependency.key) || !choices.has(choiceOf(dependency, graph)))
      .flatMap(({ name }) => graph.aliases?.get(name) ?? name),
    indirect: names,
    suspects: [...graph.packages.values()].map(({ name }) => name)
      .filter((dependent) =>
        graph.mayNeed && names.some((name) => name !== dependent && graph.mayNeed!(dependent, name))
      ),
  };
}

/** Keys play no part, so a package that is only hoisted or moved stays the same. */
function signatureOf(locked: LockedPackage, graph: DependencyGraph): string {
  const needs = locked.needs.filter((key) => graph.packages.has(key)).map((key) => labelOf(graph.packages.get(key)));
  return [labelOf(locked), ...sortedUnique(needs)].join("\n");
}

function labelOf(locked: LockedPackage | undefined): string {
  return locked ? `${locked.name} ${locked.identity}` : "";
}

/** The keys of the packages of each name. */
export function keysByName(entries: Iterable<readonly [key: string, name: string]>): Map<string, string[]> {
  const keys = new Map<string, string[]>();
  for (const [key, name] of entries) append(keys, name, key);
  return keys;
}
