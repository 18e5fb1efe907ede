import { Comparison, needsHeadGraph } from "../graph/comparison.ts";
import type { Seed } from "../graph/diff/seeds.ts";
import type { Graph } from "../graph/graph.ts";
import { decodeGraph, encodeGraph } from "../graph/graph_codec.ts";
import { impactOf } from "../graph/impact_of.ts";
import { emptyGraph, type GraphUpdate, updateGraph } from "../graph/link/update_graph.ts";
import { isSource } from "../graph/link/update_ledger.ts";
import { FactsNotReady } from "../graph/sources.ts";
import type { CommandWriter } from "../languages/language.ts";
import { dialectOf, languageNamed } from "../languages/registry.ts";
import { compareText, sortedUnique } from "../model/collections.ts";
import type { Facts } from "../model/facts.ts";
import { Hasher } from "../model/hash.ts";
import type { Impact, ManualLink } from "../model/impact.ts";
import type { Command, Runner } from "../model/runner.ts";
import { type Change, type FileChange, type FileVersion, type Snapshot, SUBMODULE } from "../model/snapshot.ts";
import { FactsStore } from "./index/facts_store.ts";
import { INDEX_VERSION } from "./index/version.ts";
import type { IndexPorts, Progress } from "./ports.ts";

export interface AnalyseOptions {
  readonly links?: readonly ManualLink[];
  /** Paths that are left out of the change. */
  readonly ignored?: (path: string) => boolean;
}

export interface Analysis {
  readonly impact: Impact;
  /** The graphs and the changed nodes behind it, for those who narrow it to single tests. */
  readonly comparison: Comparison;
  readonly seeds: readonly Seed[];
  /** The commands for some of a runner's test files at the head; with no `files`, its unfiltered command. */
  commandsFor(runner: Runner, files?: readonly string[]): Command[];
}

export interface IndexOptions {
  readonly progress?: Progress;
  /** Whether each new graph is written to the cache. Someone who walks through many commits turns it off. */
  readonly storesGraphs?: boolean;
}

const GRAPH_KEY = `graph:${INDEX_VERSION}`;

/** The code graph of one repository. It keeps the graphs that it used last, and brings them up to date by differences. */
export class CodeIndex {
  readonly #ports: IndexPorts;
  readonly #facts: FactsStore;
  readonly #storesGraphs: boolean;
  /** The graph of the last base, which is also the stored one, and the update from it to the last head. */
  #base: Graph | undefined;
  #head: GraphUpdate | undefined;

  constructor(ports: IndexPorts, options: IndexOptions = {}) {
    this.#ports = ports;
    this.#facts = new FactsStore(ports, options.progress);
    this.#storesGraphs = options.storesGraphs ?? true;
  }

  /** Which tests a change can affect, and why. */
  async analyse(change: Change, options: AnalyseOptions = {}): Promise<Analysis> {
    const { files, base, missingBlobs } = await this.#readable(change);
    const comparison = await this.#withFacts(async () => {
      const graph = await this.#baseAt(base);
      if (!needsHeadGraph(graph, { ...change, files }, this.#facts)) {
        return new Comparison(graph, undefined, this.#facts);
      }
      const edits = new Map(files.map(({ path, after }) => [path, after ?? null]));
      return new Comparison(graph, await this.#headFrom(graph, idOf(change.head), edits), this.#facts);
    });
    const counted = files.filter(({ path }) => !options.ignored?.(path));
    const { seeds, ...impact } = await this.#withFacts(() => impactOf(counted, comparison, options.links ?? []));
    const paths = new Map(impact.paths);
    for (const { path, before, after } of change.files) {
      if (paths.has(path) && before && !after && missingBlobs.includes(before.blob)) {
        paths.set(path, { kind: "unknown", reason: "this clone lacks the deleted file, so its users are not known" });
      }
    }

    const writers = new Map<string, CommandWriter>();
    for (const name of new Set(impact.runners.map(({ language }) => language))) {
      writers.set(name, (await languageNamed(name).commands()).commandsFor);
    }
    const edited = new Map(files.map(({ path, after }) => [path, after]));
    const factsOf = (path: string): Facts =>
      this.#factsAt(path, edited.get(path) ?? comparison.head.ledger().files.get(path));
    return {
      impact: { ...impact, paths, missingBlobs: sortedUnique([...impact.missingBlobs, ...missingBlobs]) },
      comparison,
      seeds,
      commandsFor: (runner, selected) =>
        selected?.length === 0 ? [] : writers.get(runner.language)!(runner, selected && { files: selected, factsOf }),
    };
  }

  /** The graph of one snapshot, with the facts of all its files ready for `factsOf`. */
  async graphAt(snapshot: Snapshot): Promise<Graph> {
    return await this.#withFacts(async () => {
      const id = idOf(snapshot);
      if (this.#head?.graph.id === id) return this.#head.graph;
      const base = await this.#baseAt({ tree: snapshot.tree, edits: new Map() });
      const graph = base.id === id ? base : (await this.#headFrom(base, id, snapshot.edits)).graph;
      await this.#prepareAll(graph, false);
      return graph;
    });
  }

  /** The facts of a source file in a graph that this index gave. */
  factsOf(graph: Graph, path: string): Facts {
    return this.#factsAt(path, graph.ledger().files.get(path));
  }

  /** The facts of any versions of source files, in order. A version that is not source, or cannot be had, has none. */
  async factsOfVersions(files: readonly (readonly [string, FileVersion])[]): Promise<(Facts | undefined)[]> {
    const missing = new Set(await this.#facts.prepare(files.filter((file) => isSource(...file)), true));
    return files.map((file) =>
      isSource(...file) && !missing.has(file[1].blob) ? this.#facts.factsOf(...file) : undefined
    );
  }

  #factsAt(path: string, version: FileVersion | undefined): Facts {
    return isSource(path, version) ? this.#facts.factsOf(path, version) : NO_FACTS;
  }

  /** The change, with the head's version standing in for each base version that a partial clone lacks. */
  async #readable(change: Change): Promise<{ files: FileChange[]; base: Snapshot; missingBlobs: string[] }> {
    const versions = change.files.flatMap(({ path, before, after }) =>
      [before, after].flatMap((version) => isSource(path, version) ? [[path, version] as const] : [])
    );
    const missing = new Set(await this.#facts.prepare(versions));
    const others = change.files.flatMap(({ path, before }) =>
      before && before.mode !== SUBMODULE && !dialectOf(path) ? before.blob : []
    );
    const contents = others.length === 0 ? new Map() : await this.#facts.read(others);
    for (const blob of others) if (!contents.has(blob)) missing.add(blob);
    const edits = new Map(change.base.edits);
    const files = change.files.map((file) => {
      if (!file.before || !missing.has(file.before.blob)) {
        return file.after && missing.has(file.after.blob) ? { ...file, whole: true } : file;
      }
      edits.set(file.path, file.after ?? null);
      return { ...file, before: file.after, whole: true };
    });
    return { files, base: { tree: change.base.tree, edits }, missingBlobs: [...missing] };
  }

  #stored(): Graph {
    if (!this.#base) {
      const bytes = this.#ports.cache.get(GRAPH_KEY);
      this.#base = (bytes && decodeGraph(bytes)) ?? emptyGraph();
    }
    return this.#base;
  }

  async #baseAt(snapshot: Snapshot): Promise<Graph> {
    const id = idOf(snapshot);
    let previous = this.#stored();
    if (previous.id === id && previous.missingBlobs.length === 0) return previous;
    if (this.#head?.graph.id === id) previous = this.#head.graph;
    // Nodes are never removed, so a graph that has been through many updates is built again.
    if (previous.missingBlobs.length > 0 || previous.nodes.size > previous.builtSize * 2 + 10_000) {
      previous = emptyGraph();
    }
    let graph = previous;
    if (previous.id !== id) {
      this.#facts.progress?.("scan", 0, 1);
      const files: Map<string, FileVersion | null> = await this.#ports.objects.listTree(snapshot.tree);
      for (const [path, version] of snapshot.edits) files.set(path, version);
      ({ graph } = await updateGraph(previous, id, differences(previous, files), this.#facts));
    }
    [this.#base, this.#head] = [graph, undefined];
    if (this.#storesGraphs && graph.missingBlobs.length === 0) this.#ports.cache.put(GRAPH_KEY, encodeGraph(graph));
    return graph;
  }

  async #headFrom(base: Graph, id: string, edits: ReadonlyMap<string, FileVersion | null>): Promise<GraphUpdate> {
    if (base === this.#base && this.#head?.graph.id === id && this.#head.graph.missingBlobs.length === 0) {
      return this.#head;
    }
    const update = await updateGraph(base, id, edits, this.#facts);
    if (base === this.#base) this.#head = update;
    return update;
  }

  /** Runs `work`, and again if the cache turns out to have dropped facts that the stored graph was made from. */
  async #withFacts<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof FactsNotReady)) throw error;
      const missing = await this.#prepareAll(this.#stored(), true);
      if (missing.length > 0) this.#base = emptyGraph();
      return await work();
    }
  }

  #prepareAll(graph: Graph, verify: boolean): Promise<string[]> {
    return this.#facts.prepare([...graph.ledger().files].filter(([, entry]) => entry.source), verify);
  }
}

const NO_FACTS: Facts = { units: [{ name: "", kind: "module", line: 1, endLine: 1, hash: 0 }], imports: [] };

function idOf({ tree, edits }: Snapshot): string {
  if (edits.size === 0) return tree;
  const hasher = new Hasher();
  for (const [path, version] of [...edits].sort(([a], [b]) => compareText(a, b))) {
    hasher.text(path).text(version ? version.mode + version.blob : "");
  }
  return `${tree}+${hasher.digest()}`;
}

/** The edits that turn a graph's files into `files`. */
function differences(graph: Graph, files: ReadonlyMap<string, FileVersion | null>): Map<string, FileVersion | null> {
  const known = graph.ledger().files;
  const edits = new Map<string, FileVersion | null>();
  for (const path of known.keys()) if (!files.get(path)) edits.set(path, null);
  for (const [path, version] of files) {
    const entry = known.get(path);
    if (version && (entry?.blob !== version.blob || entry.mode !== version.mode)) edits.set(path, version);
  }
  return edits;
}
