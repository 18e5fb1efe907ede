import type { ForcingPath, Replay, ReplayedCommit } from "../evidence/summarise_replay.ts";
import { countOf, duration, groupDigits, someOf } from "../model/wording.ts";
import { markdownBlock, markdownCode, markdownText, terminalText } from "./escape.ts";
import type { Paint } from "./paint.ts";
import { VERDICT_TITLES } from "./plan_wording.ts";
import { alignColumns, markdownFold, markdownTable } from "./tables.ts";

const COMMITS_ON_SCREEN = 15;
const BAR_CELLS = 20;
const LONGEST_SUBJECT = 56;

export function replayText(replay: Replay, paint: Paint): string {
  const { commits, summary } = replay;
  const rows = commits.slice(0, COMMITS_ON_SCREEN).map((commit) => [
    paint("dim", commit.commit.slice(0, 8)),
    barOf(commit, paint),
    `${groupDigits(commit.selected)}/${groupDigits(commit.total)}`,
    terminalText([...commit.subject].slice(0, LONGEST_SUBJECT).join("")),
  ]);
  const more = commits.length > rows.length
    ? [paint("dim", `  and ${groupDigits(commits.length - rows.length)} more`)]
    : [];
  const forcing = summary.forcing_paths.flatMap((path) => [
    `  ${paint("yellow", terminalText(path.path))}, in ${countOf(path.commits, "commit")}`,
    ...settlementOf(path).map((line) => paint("dim", `    ${terminalText(line)}`)),
  ]);
  const sections = [
    [...alignColumns(rows, { indent: "  ", right: [2] }), ...more],
    forcing.length > 0 ? [paint("bold", "What forced a full suite"), ...forcing] : [],
    [paint("bold", terminalText(headline(replay))), ...findings(replay).map((line) => `  ${terminalText(line)}`)],
  ];
  return `${sections.filter(({ length }) => length > 0).map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

export function replayMarkdown(replay: Replay): string {
  const forcing = replay.summary.forcing_paths.flatMap((path) => [
    `${markdownCode(path.path)}, in ${countOf(path.commits, "commit")}`,
    markdownBlock(settlementOf(path), "yaml"),
  ]);
  const rows = replay.commits.map(({ commit, subject, verdict, selected, total }) => [
    markdownCode(commit.slice(0, 8)),
    VERDICT_TITLES[verdict],
    `${groupDigits(selected)} of ${groupDigits(total)}`,
    markdownText(subject),
  ]);
  return `${
    [
      `## ${markdownText(headline(replay))}`,
      findings(replay).map((line) => `- ${markdownText(line)}`).join("\n"),
      ...forcing.length > 0 ? ["### What forced a full suite", ...forcing] : [],
      markdownFold("Each commit", markdownTable(["Commit", "Verdict", "Selected", "Subject"], rows)),
    ].join("\n\n")
  }\n`;
}

function headline({ summary, suite }: Replay): string {
  const tests = suite === undefined ? "test files" : `the suite ${suite}`;
  return `ImpactWeave would have skipped ${percent(summary.share_skipped)} of ${tests} over ${
    countOf(summary.commits, "commit")
  }`;
}

function findings({ summary }: Replay): string[] {
  const { verdicts, seconds_saved, share_seconds_saved, unplanned_runners } = summary;
  return [
    `It would have run ${groupDigits(summary.selected)} of ${groupDigits(summary.total)}: ` +
    `${groupDigits(summary.median_selected)} in the median commit, and none in ${
      countOf(summary.commits_without_tests, "commit")
    }.`,
    `Verdicts: ${groupDigits(verdicts.safe_subset)} safe subset, ${groupDigits(verdicts.full_suite)} full suite` +
    `${verdicts.review > 0 ? `, ${groupDigits(verdicts.review)} for review` : ""}.`,
    seconds_saved === null
      ? "No duration is known. Add --timings with a JUnit report to see the time saved."
      : `That saves about ${duration(seconds_saved)}, or ${percent(share_seconds_saved!)} of the tests' time.`,
    ...unplanned_runners.length > 0 ? [`Not counted, as it cannot plan for them: ${someOf(unplanned_runners)}.`] : [],
    ...summary.notes,
  ];
}

function settlementOf({ settle }: ForcingPath): string[] {
  if (settle.length === 0) return ["# It is the manifest, or among its tracked_paths"];
  return settle.flatMap(({ when, yaml }) => [`# If ${when}`, ...yaml.split("\n")]);
}

/** Rounded down, so that no saving is overstated. */
function percent(share: number): string {
  return `${Math.floor(Math.round(share * 10_000) / 100)}%`;
}

function barOf({ selected, total, verdict }: ReplayedCommit, paint: Paint): string {
  const filled = Math.ceil(BAR_CELLS * selected / Math.max(1, total));
  return paint(verdict === "safe_subset" ? "green" : "yellow", "█".repeat(filled)) +
    paint("dim", "░".repeat(BAR_CELLS - filled));
}
