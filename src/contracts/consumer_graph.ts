import { type ContractKeys, contractNode, type EdgeEvidence } from "../manifest/contract_keys.ts";
import { append, compareText, sortedUnique } from "../model/collections.ts";
import { isFresh, parseZonedTime } from "../model/time.ts";
import type { Coverage } from "./nexus_report.ts";

/** One that a break of a contract would reach. */
export interface Consumer {
  readonly consumer: string;
  readonly producer: string | null;
  readonly coverage: Coverage;
  /** The evidence that gives the coverage. */
  readonly evidence?: EdgeEvidence;
  /** Node ids, from the contract's to the consumer. */
  readonly path: readonly string[];
}

export interface Audience {
  /** Sorted. */
  readonly consumers: readonly Consumer[];
  /** There are more, beyond `max_hops`. */
  readonly isCutShort: boolean;
}

interface Link {
  readonly target: string;
  readonly declared: boolean;
}

/** Who depends on each contract, by `edges`, `evidence` and `graph_edges` together. */
export class ConsumerGraph {
  readonly #links = new Map<string, Link[]>();
  /** By contract. */
  readonly #edges;
  readonly #evidence;
  /** The sources of `produces` edges, by target. */
  readonly #producers;

  constructor(readonly keys: ContractKeys, readonly now: number) {
    this.#edges = Map.groupBy(keys.edges, (edge) => edge.contract);
    this.#evidence = Map.groupBy(keys.evidence, (evidence) => evidence.contract);
    this.#producers = Map.groupBy(keys.graph_edges.filter(({ kind }) => kind === "produces"), (edge) => edge.target);
    for (const edge of keys.graph_edges) append(this.#links, edge.source, edge);
    for (const { contract, consumer, declared } of keys.edges) {
      append(this.#links, contractNode(contract), { target: consumer, declared });
    }
    for (const evidence of keys.evidence) {
      const link = { target: evidence.consumer, declared: this.#isFresh(evidence) };
      append(this.#links, contractNode(evidence.contract), link);
    }
    for (const links of this.#links.values()) links.sort((a, b) => compareText(a.target, b.target));
  }

  audienceOf(contract: string): Audience {
    const start = contractNode(contract);
    const { paths, isCutShort } = this.#walk(start, () => true);
    const declared = this.#walk(start, (link) => link.declared).paths;
    const allEdges = this.#edges.get(contract) ?? [];
    const allEvidence = this.#evidence.get(contract) ?? [];
    const [usualProducer = null] = sortedUnique([
      ...[...allEdges, ...allEvidence].map(({ producer }) => producer),
      ...(this.#producers.get(start) ?? []).map(({ source }) => source),
    ]);
    const edgesTo = Map.groupBy(allEdges, ({ consumer }) => consumer);
    const evidenceOn = Map.groupBy(allEvidence, ({ consumer }) => consumer);

    const consumers = [...paths.keys()].filter((id) => id !== start).sort().flatMap((consumer): Consumer[] => {
      const path = paths.get(consumer)!;
      const [edges, evidence] = [edgesTo.get(consumer) ?? [], evidenceOn.get(consumer) ?? []];
      const producers = sortedUnique([...edges, ...evidence].map(({ producer }) => producer));
      if (producers.length === 0) {
        return [{ consumer, producer: usualProducer, coverage: declared.has(consumer) ? "declared" : "unknown", path }];
      }
      return producers.map((producer) => {
        const best = this.#best(evidence.filter((one) => one.producer === producer));
        const isDeclared = declared.has(consumer) && edges.some((edge) => edge.producer === producer);
        const coverage = best ? this.#isFresh(best) ? "observed" : "stale" : isDeclared ? "declared" : "unknown";
        return { consumer, producer, coverage, evidence: best, path };
      });
    });
    return { consumers, isCutShort };
  }

  /** Every node that depends on a contract, however far away. */
  allReachedFrom(contract: string): Set<string> {
    const reached = new Set([contractNode(contract)]);
    for (const node of reached) for (const { target } of this.#links.get(node) ?? []) reached.add(target);
    return reached;
  }

  /** Breadth first and in order, so each node has its shortest path, and the same one every time. */
  #walk(start: string, follows: (link: Link) => boolean) {
    const paths = new Map([[start, [start]]]);
    let isCutShort = false;
    for (const [node, path] of paths) {
      for (const link of this.#links.get(node) ?? []) {
        if (paths.has(link.target) || !follows(link)) continue;
        if (path.length > this.keys.max_hops) isCutShort = true;
        else paths.set(link.target, [...path, link.target]);
      }
    }
    return { paths, isCutShort };
  }

  #isFresh({ observed_at }: EdgeEvidence): boolean {
    return isFresh(parseZonedTime(observed_at)!, this.now, this.keys.stale_after_days);
  }

  /** Fresh before old, then the surest, then the latest. */
  #best(evidence: readonly EdgeEvidence[]): EdgeEvidence | undefined {
    return evidence.toSorted((a, b) =>
      Number(this.#isFresh(b)) - Number(this.#isFresh(a)) || b.confidence - a.confidence ||
      parseZonedTime(b.observed_at)! - parseZonedTime(a.observed_at)! || compareText(a.source, b.source)
    )[0];
  }
}
