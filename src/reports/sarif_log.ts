import { PRODUCT_NAME, VERSION } from "../model/product.ts";
import { jsonText, terminalText } from "./escape.ts";

export interface SarifRule {
  readonly id: string;
  readonly level: "error" | "warning" | "note";
  readonly short: string;
  readonly full: string;
  readonly help: string;
}

export interface SarifResult {
  readonly rule: string;
  /** Overrides the rule's. */
  readonly level?: SarifRule["level"];
  /** Unescaped. */
  readonly message: string;
  /** Relative to the repository's root. */
  readonly path: string;
  readonly line?: number;
  readonly properties?: Readonly<Record<string, unknown>>;
}

/** GitHub refuses a run with more. */
const MAX_RESULTS = 25_000;

/** A SARIF 2.1.0 log of one run, with all that GitHub code scanning requires. */
export function sarifLog(
  category: string,
  rules: readonly SarifRule[],
  results: readonly SarifResult[],
  properties: Readonly<Record<string, unknown>> = {},
): string {
  const run = {
    tool: { driver: { name: PRODUCT_NAME, semanticVersion: VERSION, rules: rules.map(ruleObject) } },
    automationDetails: { id: `impactweave/${category}/` },
    results: results.slice(0, MAX_RESULTS).map((result) => resultObject(result, rules)),
    properties: { ...properties, results_left_out: Math.max(0, results.length - MAX_RESULTS) || undefined },
  };
  return jsonText({ $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] });
}

function ruleObject(rule: SarifRule): object {
  return {
    id: rule.id,
    shortDescription: { text: rule.short },
    fullDescription: { text: rule.full },
    help: { text: rule.help },
    defaultConfiguration: { level: rule.level },
  };
}

function resultObject(result: SarifResult, rules: readonly SarifRule[]): object {
  const ruleIndex = rules.findIndex((rule) => rule.id === result.rule);
  const uri = result.path.toWellFormed().split("/").map(encodeURIComponent).join("/");
  return {
    ruleId: result.rule,
    ruleIndex,
    level: result.level ?? rules[ruleIndex].level,
    // Even in a plain message, `[text](target)` is a link and `{0}` is a placeholder.
    message: { text: terminalText(result.message).replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&") },
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: result.line || 1 } } }],
    properties: result.properties,
  };
}
