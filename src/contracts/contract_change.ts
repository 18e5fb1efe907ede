import { type Level, type RuleId, RULES } from "./rules.ts";

export interface Location {
  readonly file: string;
  /** From 1. */
  readonly line: number;
}

/** One difference between two versions of a contract, as the JSON report gives it. */
export interface ContractChange extends Location {
  readonly contract: string;
  /** A field's pointer, after the operation and the part of it where there is one. */
  readonly path: string;
  readonly kind: "added" | "removed" | "changed" | "compatible";
  readonly severity: "breaking" | "warning" | "info";
  /** Its effect cannot be judged, so a person must. */
  readonly needs_review: boolean;
  readonly rule: string;
  readonly reason: string;
  readonly before: unknown;
  readonly after: unknown;
  /** Every operation that it touches, as operations share schemas. `path` starts with the first. */
  readonly operations: readonly string[];
}

export interface ChangeDetails extends Location {
  readonly path: string;
  readonly rule: RuleId;
  readonly reason: string;
  readonly before?: unknown;
  readonly after?: unknown;
  readonly operations?: readonly string[];
  /** By default, the rule's level for a request. */
  readonly level?: Level;
}

export function contractChange(contract: string, details: ChangeDetails): ContractChange {
  const { path, rule, reason, file, line, before = null, after = null, operations = [] } = details;
  const level = details.level ?? RULES[rule].request;
  const kind = level === "info" ? "compatible" : RULES[rule].kind;
  const severity = level === "review" ? "warning" : level;
  const needs_review = level === "review";
  return { contract, path, kind, severity, needs_review, rule, reason, before, after, operations, file, line };
}

const MAX_LISTED = 5;

/** Values for a reason: `"a", "b" and 3 more`. */
export function listValues(values: readonly unknown[]): string {
  const listed = values.slice(0, MAX_LISTED).map((value) => JSON.stringify(value)).join(", ");
  return values.length > MAX_LISTED ? `${listed} and ${values.length - MAX_LISTED} more` : listed;
}
