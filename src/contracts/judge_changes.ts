import type { ContractKeys } from "../manifest/contract_keys.ts";
import { compareText, sortedUnique } from "../model/collections.ts";
import { withDigest } from "../model/digest.ts";
import { countOf } from "../model/wording.ts";
import { type Consumer, ConsumerGraph } from "./consumer_graph.ts";
import type { ContractChange } from "./contract_change.ts";
import type { Finding, NexusReport, NexusVerdict } from "./nexus_report.ts";

export interface JudgeInput {
  readonly keys: ContractKeys;
  readonly changes: readonly ContractChange[];
  /** How many contracts were looked at. */
  readonly contracts: number;
  readonly notes: readonly string[];
  /** Milliseconds since 1970. */
  readonly now: number;
}

const SEVERITIES = ["breaking", "warning", "info"];

/** Finds whom the changes reach, and gives the verdict. */
export function judgeChanges({ keys, contracts, notes, now, ...input }: JudgeInput): NexusReport {
  const changes = input.changes.toSorted((a, b) =>
    SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || compareText(a.contract, b.contract) ||
    compareText(a.path, b.path) || compareText(a.reason, b.reason)
  );
  const breaking = changes.filter((change) => change.severity === "breaking");
  const graph = new ConsumerGraph(keys, now);
  const broken = sortedUnique(breaking.map((change) => change.contract));
  const audiences = new Map(broken.map((contract) => [contract, graph.audienceOf(contract)]));
  const findings = breaking.flatMap((change) =>
    audiences.get(change.contract)!.consumers.map((consumer) => findingOf(change, consumer))
  );

  // A contract that was found, not listed, has no one to name its consumers, and is taken to have some.
  const isListed = keys.contracts.length > 0;
  const doubts: string[] = [];
  const unknownEdges: string[] = [];
  for (const [contract, { consumers, isCutShort }] of isListed ? audiences : []) {
    if (consumers.length === 0) doubts.push(`${contract} breaks and has no known consumer`);
    if (isCutShort) doubts.push(`the walk from ${contract} was cut short at max_hops (${keys.max_hops})`);
    for (const { producer, consumer, coverage } of consumers) {
      if (coverage !== "stale" && coverage !== "unknown") continue;
      unknownEdges.push(`${producer ?? "?"} -> ${consumer} (${contract})`);
      const state = coverage === "stale" ? "has only stale evidence" : "is neither declared nor observed";
      doubts.push(`the use of ${contract} by ${consumer} ${state}`);
    }
  }
  const unjudged = [...Map.groupBy(changes.filter((change) => change.needs_review), (change) => change.contract)]
    .map(([contract, list]) => `${countOf(list.length, "change")} to ${contract} cannot be judged`);

  const count = (severity: string) => changes.filter((change) => change.severity === severity).length;
  let verdict: NexusVerdict = breaking.length + count("warning") > 0 ? "warn" : "pass";
  if (unjudged.length > 0) verdict = "review";
  if (isListed ? findings.length > 0 : breaking.length > 0) verdict = "fail";
  if (keys.strict && doubts.length > 0) verdict = "review";

  const onPaths = new Set([...audiences.values()].flatMap(({ consumers }) => consumers.flatMap(({ path }) => path)));
  const labelled = keys.nodes.filter(({ id, label }) => label && onPaths.has(id)).sort((a, b) =>
    compareText(a.id, b.id)
  );
  return withDigest({
    schema_version: "2" as const,
    verdict,
    review_reasons: sortedUnique([...doubts, ...unjudged]),
    changes,
    findings,
    unknown_edges: sortedUnique(unknownEdges),
    truncated_contracts: broken.filter((contract) => audiences.get(contract)!.isCutShort),
    labels: Object.fromEntries(labelled.map(({ id, label }) => [id, label!])),
    notes,
    summary: {
      contracts,
      changes: changes.length,
      breaking: breaking.length,
      warnings: count("warning"),
      compatible: count("info"),
      findings: findings.length,
      consumers: new Set(findings.map((finding) => finding.consumer)).size,
    },
  });
}

function findingOf(change: ContractChange, { consumer, producer, coverage, evidence, path }: Consumer): Finding {
  return {
    consumer,
    producer,
    contract: change.contract,
    path: change.path,
    severity: "breaking",
    reason: change.reason,
    confidence: evidence?.confidence ?? 0,
    evidence_source: evidence?.source ?? null,
    coverage,
    impact_score: 60 + (change.kind === "changed" ? 0 : 15) + (coverage === "observed" ? 0 : 20),
    graph_path: path,
  };
}
