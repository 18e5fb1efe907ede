import type { ContractChange } from "../../contracts/contract_change.ts";
import type { Finding, NexusReport, NexusVerdict } from "../../contracts/nexus_report.ts";
import { groupDigits } from "../../model/wording.ts";
import {
  coverageOf,
  type Heading,
  headline,
  isUncertain,
  labelOf,
  reasonOf,
  sectionsOf,
  usesOf,
} from "../nexus/wording.ts";
import { flowDrawing, type FlowNode } from "./flow_drawing.ts";
import { markup } from "./markup.ts";
import { badge, codeBlock, figures, notices, page, section, table, type Tone } from "./page.ts";
import { type Row, searchableList } from "./searchable_list.ts";

const VERDICTS: Readonly<Record<NexusVerdict, readonly [string, Tone]>> = {
  pass: ["Pass", "good"],
  warn: ["Warning", "warn"],
  review: ["Needs review", "bad"],
  fail: ["Fail", "bad"],
};

const MARKS: Readonly<Record<Heading, readonly [string, Tone]>> = {
  "Breaking": ["break", "bad"],
  "To review": ["review", "bad"],
  "Warnings": ["warn", "warn"],
  "Compatible": ["safe", "good"],
};

/** Nexus's report as one page that loads nothing. */
export function nexusHtml(report: NexusReport): string {
  const { summary } = report;
  const [verdict, tone] = VERDICTS[report.verdict];
  const uses = usesOf(report);
  // Every node on a path is a consumer too, so with near ones first each box tells of its own edge.
  const nearestFirst = uses.toSorted((a, b) => a.graph_path.length - b.graph_path.length);
  const chains = nearestFirst.map((use) => chainOf(use, report));
  const flow = chains.length > 0 ? flowDrawing(chains) : undefined;
  const picks = new Map(
    [...Map.groupBy(chains, (_, at) => nearestFirst[at].contract)].map((
      [contract, own],
    ) => [contract, [...new Set(own.flatMap((chain) => flow!.picks.get(chain) ?? []))]]),
  );
  const rows = sectionsOf(report).flatMap(([heading, changes]) =>
    changes.map((change) => row(change, heading, heading === "Breaking" ? picks.get(change.contract) : []))
  );
  const consumers = uses.map((use) => [
    markup`<code>${use.consumer}</code>`,
    markup`<code>${use.contract}</code>`,
    use.producer !== null && markup`<code>${use.producer}</code>`,
    coverageOf(use),
    use.impact_score,
  ]);
  return page({
    kind: "Nexus",
    verdict,
    tone,
    headline: headline(report),
    figures: figures([
      [groupDigits(summary.breaking), "breaking"],
      [groupDigits(summary.consumers), "consumers reached"],
      [groupDigits(summary.warnings), "warnings"],
      [groupDigits(summary.compatible), "compatible"],
    ]),
    notices: [notices(report.review_reasons, "warn"), notices(report.notes, "plain")],
    sections: [
      flow && section("From the contract to its consumers", [
        flow.drawing,
        markup`<p class="legend">A dashed line has stale evidence, or none.
          ${flow.picks.size < uses.length && `Drawn: ${flow.picks.size} of ${groupDigits(uses.length)} uses.`}</p>`,
      ], "Choose a box to list what breaks it"),
      rows.length > 0 && section("Changes", searchableList("changes", rows)),
      uses.length > 0 &&
      section("Consumers", table(["Consumer", "Contract", "Producer", "Coverage", "Score"], consumers)),
    ],
    digest: report.artifact_digest,
  });
}

function chainOf(use: Finding, report: NexusReport): FlowNode[] {
  return use.graph_path.map((key, at) =>
    at === 0
      ? { key, title: use.contract, caption: "contract", tone: "bad" }
      : { key, title: labelOf(key, report), caption: coverageOf(use), tone: "accent", dashed: isUncertain(use) }
  );
}

function row(change: ContractChange, heading: Heading, picks?: readonly number[]): Row {
  const { contract, path, file, line, rule, before, after, operations } = change;
  const values = Object.entries({ before, after }).filter(([, value]) => value !== null);
  return {
    group: heading,
    picks,
    mark: badge(...MARKS[heading]),
    name: `${contract} ${path}`,
    note: reasonOf(change),
    details: [
      markup`<p class="note"><code>${file}:${line}</code> · rule <code>${rule}</code> </p>`,
      operations.length > 1 && markup`<p class="note">In ${operations.join(", ")} </p>`,
      values.length > 0 && codeBlock(values.map(([side, value]) => `${side}: ${JSON.stringify(value)}`)),
    ],
  };
}
