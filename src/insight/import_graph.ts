import type { Graph } from "../graph/graph.ts";
import { Kind } from "../graph/node_table.ts";
import { append, compareText, remember, sortedUnique, sumOf } from "../model/collections.ts";

/** An import with more candidates is a pattern or a computed name. */
const MOST_CANDIDATES = 3;

/** Which files import which. A name that comes through a barrel or a package also ties the file that defines it. */
export class ImportGraph {
  readonly #imports = new Map<string, string[]>();
  readonly #importers = new Map<string, string[]>();

  /** `files` are those that count. A test's imports are its own affair, and make no partner of it. */
  constructor(graph: Graph, files: ReadonlySet<string>, isTestSide: (path: string) => boolean) {
    const { edges, nodes } = graph;
    const { kinds } = nodes.columns;
    const paths = new Map<number, string>();
    const guesses = new Map<string, Set<string>>();
    const pathOf = (node: number) => remember(paths, node, () => nodes.path(node));
    for (let at = 0; at < edges.length; at += 3) {
      if (kinds[edges[at]] !== Kind.Types || kinds[edges[at + 1]] !== Kind.Types) continue;
      const [from, to] = [pathOf(edges[at]), pathOf(edges[at + 1])];
      if (!files.has(from) || !files.has(to) || remember(guesses, from, () => guessedImports(graph, from)).has(to)) {
        continue;
      }
      append(this.#imports, from, to);
      if (!isTestSide(from)) append(this.#importers, to, from);
    }
  }

  /** How many imports the code under test has of itself. */
  get size(): number {
    return sumOf(this.#importers.values(), (importers) => new Set(importers).size);
  }

  /** Those that it imports and those that import it, sorted. */
  partnersOf(path: string): string[] {
    return sortedUnique(this.#neighbours(path));
  }

  /** How many imports, in either direction, lie between each file and the nearest of `starts`, up to `most`. */
  distancesFrom(starts: Iterable<string>, most: number): Map<string, number> {
    const distances = new Map([...starts].map((path) => [path, 0]));
    for (const [path, distance] of distances) {
      if (distance === most) break;
      for (const next of this.#neighbours(path)) if (!distances.has(next)) distances.set(next, distance + 1);
    }
    return distances;
  }

  /** The groups of files that all lead to each other, largest first, each sorted. */
  cycles(): string[][] {
    // Kosaraju's two passes, without recursion: order by finishing, then gather along the reversed edges.
    const finished: string[] = [];
    const seen = new Set<string>();
    for (const start of this.#imports.keys()) {
      const stack = seen.has(start) ? [] : [{ path: start, next: 0 }];
      seen.add(start);
      while (stack.length > 0) {
        const top = stack.at(-1)!;
        const path = this.#imports.get(top.path)?.[top.next++];
        if (path === undefined) finished.push(stack.pop()!.path);
        else if (!seen.has(path)) stack.push({ path, next: 0 }), seen.add(path);
      }
    }
    const cycles: string[][] = [];
    for (const start of finished.reverse()) {
      const group = seen.delete(start) ? [start] : [];
      for (const path of group) group.push(...this.#importers.get(path)?.filter((each) => seen.delete(each)) ?? []);
      if (group.length > 1) cycles.push(group.sort());
    }
    return cycles.sort((a, b) => b.length - a.length || compareText(a[0], b[0]));
  }

  #neighbours(path: string): string[] {
    return [...this.#imports.get(path) ?? [], ...this.#importers.get(path) ?? []];
  }
}

/** The files that only a pattern or a computed import may mean. A plan must follow those; they couple nothing. */
function guessedImports(graph: Graph, path: string): Set<string> {
  const imports = graph.ledger().files.get(path)!.source!.targets
    .map((targets) => targets.flatMap((target) => target.kind === "module" ? [target.path] : []));
  const guessed = new Set(imports.filter(({ length }) => length > MOST_CANDIDATES).flat());
  return guessed.size === 0
    ? guessed
    : guessed.difference(new Set(imports.filter(({ length }) => length <= MOST_CANDIDATES).flat()));
}
