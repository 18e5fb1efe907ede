import type { Decision, Plan, Verdict } from "../../model/plan.ts";
import { countOf, duration, groupDigits, someOf } from "../../model/wording.ts";
import {
  changedRows,
  commandLine,
  headline,
  placeOf,
  selectedDecisions,
  SETTLE_TITLE,
  settlementLines,
  skippedShare,
  suiteStatus,
  VERDICT_TITLES,
  warnings,
} from "../plan_wording.ts";
import { flowDrawing } from "./flow_drawing.ts";
import { type Content, markup } from "./markup.ts";
import { badge, codeBlock, figures, notices, page, section, table, type Tone } from "./page.ts";
import { type Row, searchableList } from "./searchable_list.ts";
import { testChains } from "./test_chains.ts";

const TONES: Readonly<Record<Verdict, Tone>> = {
  safe_subset: "good",
  full_suite: "warn",
  review: "bad",
  partial: "warn",
};

/** Past this, a cell stands for several tests. */
const MAX_CELLS = 200;

/** A plan as one page that loads nothing. */
export function planHtml(plan: Plan): string {
  const selected = selectedDecisions(plan);
  const { drawing, picksOf } = chains(selected);
  const deferred = new Set(plan.deferred_tests);
  const rows = [...selected, ...plan.decisions.filter((decision) => !decision.selected)].map((decision) =>
    row(decision, deferred.has(decision.test_id), picksOf.get(decision))
  );
  const changed = changedRows(plan).map(({ path, note, isCause }) => [
    markup`<code>${path}</code>`,
    isCause ? badge(note, "warn") : note,
  ]);
  return page({
    kind: "Test plan",
    subject: plan.change,
    verdict: VERDICT_TITLES[plan.verdict],
    tone: TONES[plan.verdict],
    headline: headline(plan),
    figures: savings(plan),
    picture: cells(plan),
    notices: [notices(plan.fallback_reasons, TONES[plan.verdict]), notices(warnings(plan), "warn")],
    sections: [
      plan.settlements.map((settlement) => section(SETTLE_TITLE, codeBlock(settlementLines(settlement)))),
      drawing,
      rows.length > 0 && section("Tests", searchableList("tests, reasons and chains", rows)),
      changed.length > 0 && section("Changed", table(["Path", "What"], changed)),
      suites(plan),
      parts(plan),
      plan.commands.length > 0 && plan.verdict !== "review" &&
      section("Run", codeBlock(plan.commands.map(commandLine))),
    ],
    digest: plan.artifact_digest,
  });
}

function savings(plan: Plan): Content {
  const { summary } = plan;
  const share = skippedShare(plan);
  const least = summary.tests_without_estimate > 0 ? ", at least" : "";
  return figures([
    share !== undefined && [`${share}%`, "skipped"],
    share !== undefined && summary.estimated_seconds_saved > 0 &&
    [duration(summary.estimated_seconds_saved), `saved${least}`],
    [groupDigits(summary.selected_tests), "selected"],
    summary.estimated_seconds_selected > 0 && [duration(summary.estimated_seconds_selected), `to run${least}`],
    [groupDigits(summary.changed_paths), summary.changed_paths === 1 ? "file changed" : "files changed"],
    summary.unknown_paths > 0 && [groupDigits(summary.unknown_paths), "not understood"],
  ]);
}

/** The whole suite, with what is selected lit. */
function cells({ summary: { total_tests: total, selected_tests: selected } }: Plan): Content {
  const count = Math.min(total, MAX_CELLS);
  const lit = Math.ceil(count * selected / total);
  const marks = Array.from({ length: count }, (_, at) => at < lit ? markup`<i class="on"></i>` : markup`<i></i>`);
  const rows = Math.min(8, Math.ceil(Math.sqrt(count / 3)));
  return total > 1 && markup`<div class="cells" style="grid-template-rows:repeat(${rows},auto)" role="img"
    aria-label="${selected} of ${total} selected">${marks}</div>`;
}

function chains(selected: readonly Decision[]): { drawing: Content; picksOf: Map<Decision, readonly number[]> } {
  const all = testChains(selected);
  const picksOf = new Map<Decision, readonly number[]>();
  if (all.length === 0) return { drawing: false, picksOf };
  const { drawing, picks } = flowDrawing(all.map(({ nodes }) => nodes));
  for (const { nodes, tests } of all) {
    if (picks.has(nodes)) {
      for (const test of tests) picksOf.set(test, picks.get(nodes)!);
    }
  }
  const isCut = picksOf.size < selected.length;
  const isShortened = [...picks.keys()].flat().some(({ dashed }) => dashed);
  const legend = markup`<p class="legend">${badge("changed", "warn")} → ${badge("used by", "plain")} →
    <span class="badge accent">test</span> ${isShortened && "A dashed line leaves steps out."}
    ${isCut && `Drawn: ${groupDigits(picksOf.size)} of ${countOf(selected.length, "selected test")}.`}</p>`;
  return {
    drawing: section("From the change to the tests", [drawing, legend], "Choose a box to list its tests"),
    picksOf,
  };
}

function row(decision: Decision, isDeferred: boolean, picks?: readonly number[]): Row {
  const { test_id, selected, reason, via, matched_paths, estimated_seconds, command, cwd } = decision;
  const steps = via.map((step) => markup`<li><code>${step.unit}</code> <small>${placeOf(step)}</small> </li>`);
  return {
    group: selected ? "Selected" : isDeferred ? "Deferred" : "Skipped",
    picks,
    mark: selected ? markup`<span class="badge accent">run</span>` : badge(isDeferred ? "later" : "skip", "plain"),
    name: test_id,
    note: estimated_seconds === null ? reason : `${reason} · ${duration(estimated_seconds)}`,
    details: [
      steps.length > 0 && markup`<ol class="chain">${steps}</ol>`,
      matched_paths.length > 0 && markup`<p class="note">Because of ${someOf(matched_paths, 5)} </p>`,
      command.length > 0 && codeBlock([commandLine({ cwd, argv: command })]),
    ],
  };
}

function suites(plan: Plan): Content {
  const rows = Object.entries(plan.suites ?? {}).map(([name, suite]) => [
    markup`<code>${name}</code>`,
    badge(VERDICT_TITLES[suite.verdict], TONES[suite.verdict]),
    suiteStatus(suite),
  ]);
  const unassigned = plan.unassigned_tests?.length;
  const aside = unassigned ? `In no suite: ${countOf(unassigned, "test file")}` : undefined;
  return rows.length > 0 && section("Suites", table(["Suite", "Verdict", "Plan"], rows), aside);
}

function parts({ parts = [] }: Plan): Content {
  const rows = parts.map(({ index, tests, estimated_seconds: seconds }) => [
    index,
    groupDigits(tests.length),
    seconds !== null && duration(seconds),
  ]);
  return rows.length > 0 && section("Parts", table(["Part", "Tests", "Takes"], rows));
}
