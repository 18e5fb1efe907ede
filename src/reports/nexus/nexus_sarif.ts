import type { ContractChange } from "../../contracts/contract_change.ts";
import type { NexusReport } from "../../contracts/nexus_report.ts";
import { type RuleId, RULES } from "../../contracts/rules.ts";
import { sortedUnique } from "../../model/collections.ts";
import { someOf } from "../../model/wording.ts";
import { sarifLog, type SarifRule } from "../sarif_log.ts";
import { reasonOf } from "./wording.ts";

/** A result at the line of each change that is not compatible. */
export function nexusSarif(report: NexusReport): string {
  const changes = report.changes.filter((change) => change.severity !== "info");
  const consumersOf = new Map(
    [...Map.groupBy(report.findings, (finding) => finding.contract)].map((
      [contract, findings],
    ) => [contract, sortedUnique(findings.map((finding) => finding.consumer))]),
  );
  const resultOf = (change: ContractChange) => {
    const isBreaking = change.severity === "breaking";
    const consumers = isBreaking ? consumersOf.get(change.contract) ?? [] : [];
    const reach = consumers.length > 0 ? ` It reaches ${someOf(consumers, 10)}.` : "";
    return {
      rule: change.rule,
      level: isBreaking ? "error" as const : "warning" as const,
      message: `${change.contract} ${change.path}: ${reasonOf(change)}.${reach}`,
      path: change.file,
      line: change.line,
      properties: { contract: change.contract, path: change.path, consumers },
    };
  };
  // A log with no result still needs a rule.
  const rules = sortedUnique(["cannot-judge", ...changes.map((change) => change.rule)]).map(ruleOf);
  const { verdict, review_reasons, artifact_digest } = report;
  return sarifLog("nexus", rules, changes.map(resultOf), { verdict, review_reasons, artifact_digest });
}

function ruleOf(id: string): SarifRule {
  const { summary, request, response } = RULES[id as RuleId];
  const levels = request === response ? request : `${request} in what is received, ${response} in what is sent`;
  return {
    id,
    level: request === "breaking" || response === "breaking" ? "error" : "warning",
    short: summary,
    full: `${summary}. Its level is ${levels}.`,
    help: "Keep the old form beside the new one until its consumers have moved, or agree the change with them.",
  };
}
