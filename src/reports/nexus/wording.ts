import type { ContractChange } from "../../contracts/contract_change.ts";
import type { Finding, NexusReport } from "../../contracts/nexus_report.ts";
import { compareText } from "../../model/collections.ts";
import { countOf } from "../../model/wording.ts";

/** What follows the verdict. */
export function headline({ summary, changes }: NexusReport): string {
  if (changes.length === 0) return "no contract changed";
  const unjudged = changes.filter((change) => change.needs_review).length;
  const reach = summary.consumers > 0 ? ` reaching ${countOf(summary.consumers, "consumer")}` : "";
  return [
    summary.breaking > 0 && `${countOf(summary.breaking, "breaking change")}${reach}`,
    unjudged > 0 && `${countOf(unjudged, "change")} to review`,
    summary.warnings > unjudged && countOf(summary.warnings - unjudged, "warning"),
    summary.compatible > 0 && countOf(summary.compatible, "compatible change"),
  ].filter((part) => part !== false).join(", ");
}

export type Heading = "Breaking" | "To review" | "Warnings" | "Compatible";

/** The changes under each heading that has any, the worst first. */
export function sectionsOf({ changes }: NexusReport): [Heading, ContractChange[]][] {
  const groups = Map.groupBy(
    changes,
    ({ severity, needs_review }): Heading =>
      severity === "breaking"
        ? "Breaking"
        : needs_review
        ? "To review"
        : severity === "warning"
        ? "Warnings"
        : "Compatible",
  );
  return (["Breaking", "To review", "Warnings", "Compatible"] as const).flatMap((heading) =>
    groups.has(heading) ? [[heading, groups.get(heading)!]] : []
  );
}

export function reasonOf({ reason, operations }: ContractChange): string {
  return operations.length > 1 ? `${reason} (and in ${countOf(operations.length - 1, "other operation")})` : reason;
}

/** One finding for each use of a contract, that with the highest score, and those with the highest first. */
export function usesOf({ findings }: NexusReport): Finding[] {
  const ranked = findings.toSorted((a, b) => b.impact_score - a.impact_score || compareText(a.consumer, b.consumer));
  const uses = Map.groupBy(
    ranked,
    ({ consumer, producer, contract }) => JSON.stringify([consumer, producer, contract]),
  );
  return [...uses.values()].map(([highest]) => highest);
}

export function isUncertain({ coverage }: Finding): boolean {
  return coverage === "stale" || coverage === "unknown";
}

export function labelOf(node: string, { labels }: NexusReport): string {
  return Object.hasOwn(labels, node) ? labels[node] : node;
}

export function coverageOf({ coverage, evidence_source, confidence }: Finding): string {
  return evidence_source === null ? coverage : `${coverage} (${evidence_source}, ${confidence})`;
}
