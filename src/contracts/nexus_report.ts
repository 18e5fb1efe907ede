import type { ContractChange } from "./contract_change.ts";

export type NexusVerdict = "pass" | "warn" | "fail" | "review";

/** What is known of an edge: fresh evidence, only old evidence, only its declaration, or not even that. */
export type Coverage = "observed" | "stale" | "declared" | "unknown";

/** A breaking change that reaches a consumer. */
export interface Finding {
  readonly consumer: string;
  readonly producer: string | null;
  readonly contract: string;
  readonly path: string;
  readonly severity: "breaking";
  readonly reason: string;
  /** That of the evidence, or 0 with none. */
  readonly confidence: number;
  readonly evidence_source: string | null;
  readonly coverage: Coverage;
  readonly impact_score: number;
  /** Node ids, from the contract's to the consumer. */
  readonly graph_path: readonly string[];
}

/** What Nexus says of a change. It is the JSON report. */
export interface NexusReport {
  readonly schema_version: "2";
  readonly verdict: NexusVerdict;
  /** What keeps the answer from being certain, one sentence each. */
  readonly review_reasons: readonly string[];
  /** Breaking changes first. */
  readonly changes: readonly ContractChange[];
  readonly findings: readonly Finding[];
  /** The stale and unknown edges that a breaking change meets, as `producer -> consumer (contract)`. */
  readonly unknown_edges: readonly string[];
  /** The broken contracts whose walk `max_hops` cut short. */
  readonly truncated_contracts: readonly string[];
  /** The labels of the nodes on the findings' paths, where the manifest gives any. */
  readonly labels: Readonly<Record<string, string>>;
  readonly notes: readonly string[];
  readonly summary: {
    readonly contracts: number;
    readonly changes: number;
    readonly breaking: number;
    readonly warnings: number;
    readonly compatible: number;
    readonly findings: number;
    readonly consumers: number;
  };
  readonly artifact_digest: string;
}

/** Whether the verdict stops a merge, which is exit code 1. */
export function isRefusal(verdict: unknown): boolean {
  return verdict === "fail" || verdict === "review";
}
