import type { Finding, NexusReport } from "../../contracts/nexus_report.ts";
import { remember } from "../../model/collections.ts";
import { countOf, groupDigits } from "../../model/wording.ts";
import { markdownBlock, markdownCode, markdownText, terminalText } from "../escape.ts";
import { markdownFold, markdownTable } from "../tables.ts";
import { coverageOf, headline, isUncertain, labelOf, reasonOf, sectionsOf, usesOf } from "./wording.ts";

/** These keep a report well inside a job summary's 1 MiB, and a graph inside what Mermaid draws. */
const MAX_ROWS = 100;
const MAX_CELL = 300;
const MAX_EDGES = 100;
const UNFOLDED_ROWS = 15;

/** Nexus's report for a pull request or a job summary. */
export function nexusMarkdown(report: NexusReport): string {
  const blocks = [`## ImpactWeave Nexus: \`${report.verdict}\``, headline(report).replace(/^n/, "N") + "."];
  const doubts = report.review_reasons.slice(0, MAX_ROWS).map((reason) => `- ${prose(reason)}`);
  if (doubts.length > 0) blocks.push("### Not certain", doubts.join("\n"));

  for (const [heading, changes] of sectionsOf(report)) {
    const table = tableOf(["Contract", "Where", "Change", "Line"], changes, (change) => [
      code(change.contract),
      code(change.path),
      prose(reasonOf(change)),
      code(`${change.file}:${change.line}`),
    ]);
    const isFolded = heading === "Compatible" || changes.length > UNFOLDED_ROWS;
    blocks.push(`### ${heading}`, isFolded ? markdownFold(countOf(changes.length, "change"), table) : table);
  }

  const uses = usesOf(report);
  if (uses.length > 0) {
    const table = tableOf(["Consumer", "Contract", "Producer", "Coverage", "Score"], uses, (use) => [
      code(use.consumer),
      code(use.contract),
      use.producer === null ? "" : code(use.producer),
      prose(coverageOf(use)),
      `${use.impact_score}`,
    ]);
    blocks.push("### Consumers", table, markdownBlock(graphOf(uses, report), "mermaid"));
  }
  return `${[...blocks, ...report.notes.map(markdownText)].join("\n\n")}\n`;
}

function shorten(text: string): string {
  return text.length > MAX_CELL ? `${text.slice(0, MAX_CELL).toWellFormed()}...` : text;
}

function prose(text: string): string {
  return markdownText(shorten(text));
}

function code(text: string): string {
  return markdownCode(shorten(text), { inTable: true });
}

function tableOf<T>(header: string[], items: readonly T[], cells: (item: T) => string[]): string {
  const table = markdownTable(header, items.slice(0, MAX_ROWS).map(cells));
  return items.length > MAX_ROWS
    ? `${table}\n\nThe JSON report has ${groupDigits(items.length - MAX_ROWS)} more.`
    : table;
}

/** A dotted arrow leads to a consumer whose coverage is stale or unknown. */
function graphOf(uses: readonly Finding[], report: NexusReport): string[] {
  const ids = new Map<string, string>();
  const idOf = (node: string) => remember(ids, node, () => `n${ids.size}`);
  const edges = new Set<string>();
  // Every node on a path is a consumer too, so last steps make the whole graph. Near ones go first, in case it is cut.
  for (const use of uses.toSorted((a, b) => a.graph_path.length - b.graph_path.length)) {
    if (edges.size === MAX_EDGES) break;
    const [from, to] = use.graph_path.slice(-2).map(idOf);
    edges.add(`  ${from} ${isUncertain(use) ? "-.->" : "-->"}|${use.coverage}| ${to}`);
  }
  const nodes = [...ids].map(([node, id]) => `  ${id}["${mermaidText(labelOf(node, report))}"]`);
  return ["flowchart LR", ...nodes, ...edges];
}

/** Mermaid reads quotes, HTML, Markdown and directives inside a label, but none in its own entities. */
function mermaidText(text: string): string {
  return terminalText(shorten(text)).replace(/[^\p{L}\p{N} .,:/_-]/gu, (character) => `#${character.codePointAt(0)};`);
}
