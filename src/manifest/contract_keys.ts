/** The manifest's keys for Nexus. */
export interface ContractKeys {
  readonly contracts: readonly (ListedContract | FileContract)[];
  readonly proposed: readonly ListedContract[];
  readonly edges: readonly ContractEdge[];
  readonly evidence: readonly EdgeEvidence[];
  readonly nodes: readonly ImpactNode[];
  readonly graph_edges: readonly ImpactEdge[];
  readonly strict: boolean;
  readonly max_hops: number;
  readonly stale_after_days: number;
}

export const NO_CONTRACT_KEYS: ContractKeys = {
  contracts: [],
  proposed: [],
  edges: [],
  evidence: [],
  nodes: [],
  graph_edges: [],
  strict: true,
  max_hops: 8,
  stale_after_days: 30,
};

/** A contract that the manifest gives field by field. */
export interface ListedContract {
  readonly name: string;
  readonly version?: string;
  readonly kind: "http-json" | "event-json";
  readonly fields: readonly ContractField[];
  readonly file?: undefined;
}

/** An OpenAPI, AsyncAPI or JSON Schema file. */
export interface FileContract {
  readonly name: string;
  /** From the repository's root. */
  readonly file: string;
}

export interface ContractField {
  readonly path: string;
  readonly type: "string" | "integer" | "number" | "boolean" | "object" | "array" | "null";
  readonly required: boolean;
  readonly enum?: readonly unknown[];
  readonly minimum?: number;
  readonly maximum?: number;
}

export interface ContractEdge {
  readonly producer: string;
  readonly consumer: string;
  readonly contract: string;
  readonly declared: boolean;
}

export interface EdgeEvidence {
  readonly producer: string;
  readonly consumer: string;
  readonly contract: string;
  readonly confidence: number;
  readonly source: string;
  readonly observed_at: string;
}

export interface ImpactNode {
  readonly id: string;
  readonly kind: "component" | "contract" | "tool" | "policy" | "dataset" | "deployment" | "fixture";
  readonly label?: string;
}

/** Impact flows from source to target. */
export interface ImpactEdge {
  readonly source: string;
  readonly target: string;
  readonly kind: "produces" | "consumes" | "calls" | "retrieves" | "governed_by" | "deploys" | "derives";
  readonly declared: boolean;
}

export function contractNode(name: string): string {
  return `contract:${name}`;
}
