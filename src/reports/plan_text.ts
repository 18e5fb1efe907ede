import type { Step } from "../model/impact.ts";
import { coversChange, type Explanation, type Plan, type Verdict } from "../model/plan.ts";
import { countOf, duration, groupDigits } from "../model/wording.ts";
import { terminalText } from "./escape.ts";
import { type Paint, PLAIN } from "./paint.ts";
import {
  changedRows,
  commandLine,
  headline,
  placeOf,
  savings,
  selectedDecisions,
  SETTLE_TITLE,
  suiteStatus,
  VERDICT_TITLES,
  warnings,
} from "./plan_wording.ts";
import { alignColumns } from "./tables.ts";

export interface TextOptions {
  /** Lists everything, with each chain. */
  readonly explain?: boolean;
  readonly paint?: Paint;
}

/** So many rows of each kind keep the report on one screen. */
const SHOWN = { paths: 6, tests: 12, commands: 4, commandLength: 400 };

const VERDICT_COLOURS: Readonly<Record<Verdict, Parameters<Paint>[0]>> = {
  safe_subset: "green",
  full_suite: "yellow",
  review: "red",
  partial: "cyan",
};

/** A plan for a terminal: the verdict, what changed, what to run and why, and what that saves. */
export function planText(plan: Plan, { explain = false, paint = PLAIN }: TextOptions = {}): string {
  const title = paint("bold", paint(VERDICT_COLOURS[plan.verdict], VERDICT_TITLES[plan.verdict]));
  const section = (heading: string, lines: string[]) => lines.length > 0 ? [paint("bold", heading), ...lines] : [];
  const saved = savings(plan);
  return page([
    [
      `${title}: ${terminalText(headline(plan))}`,
      ...plan.fallback_reasons.map((reason) => `  ${terminalText(reason)}`),
    ],
    [`${paint("bold", "Changed")} ${paint("dim", `(${terminalText(plan.change)})`)}`, ...changes(plan, explain, paint)],
    section("Suites", suites(plan, paint)),
    section("Tests", tests(plan, explain, paint)),
    section("Parts", parts(plan)),
    section("Run", commands(plan, explain, paint)),
    ...plan.settlements.map(({ choices }) =>
      section(
        SETTLE_TITLE,
        choices.flatMap(({ when, yaml }) => [
          paint("dim", `  # If ${terminalText(when)}`),
          ...yaml.split("\n").map((line) => `  ${terminalText(line)}`),
        ]),
      )
    ),
    [
      ...warnings(plan).map((warning) => `${paint("yellow", "Note:")} ${terminalText(warning)}`),
      ...saved ? [saved] : [],
      ...plan.snapshot && coversChange(plan) ? [paint("dim", `After the next edit: --since ${plan.snapshot}`)] : [],
    ],
  ]);
}

/** The answer of `why`. */
export function explanationText(explanation: Explanation, { paint = PLAIN }: TextOptions = {}): string {
  const { test_id, selected, reason, via, verdict, fallback_reasons } = explanation;
  const status = paint("bold", selected ? paint("green", "is selected") : paint("cyan", "is not selected"));
  const causes = fallback_reasons.map((cause) => `  ${terminalText(cause)}`);
  return page([
    [`${terminalText(test_id)} ${status}: ${terminalText(reason)}`],
    chain(via, "  ", paint),
    causes.length > 0 ? [`The plan's verdict is ${verdict}:`, ...causes] : [],
  ]);
}

function page(sections: readonly string[][]): string {
  return `${sections.filter((lines) => lines.length > 0).map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

/** The first rows, and a line for the rest. One row over is shown, as that line would take its place. */
function cut<T>(rows: readonly T[], most: number, paint: Paint): { shown: readonly T[]; more: string[] } {
  if (rows.length <= most + 1) return { shown: rows, more: [] };
  const more = paint("dim", `  ... and ${groupDigits(rows.length - most)} more (--explain lists all)`);
  return { shown: rows.slice(0, most), more: [more] };
}

function changes(plan: Plan, explain: boolean, paint: Paint): string[] {
  if (plan.changed_paths.length === 0) return [paint("dim", "  no file")];
  const { shown, more } = cut(changedRows(plan), explain ? Infinity : SHOWN.paths, paint);
  const rows = shown.map(({ path, note, isCause }) => [
    terminalText(path),
    paint(isCause ? "yellow" : "dim", terminalText(note)),
  ]);
  return [...alignColumns(rows, { indent: "  " }), ...more];
}

function suites(plan: Plan, paint: Paint): string[] {
  if (!plan.suites || plan.suite !== undefined) return [];
  const rows = Object.entries(plan.suites).map(([name, suite]) => [
    terminalText(name),
    paint(suite.run ? "cyan" : "dim", suiteStatus(suite)),
  ]);
  const unassigned = plan.unassigned_tests?.length ?? 0;
  const rest = unassigned > 0 ? [paint("dim", `  ${countOf(unassigned, "test file")} in no suite`)] : [];
  return [...alignColumns(rows, { indent: "  " }), ...rest];
}

function tests(plan: Plan, explain: boolean, paint: Paint): string[] {
  // When all of them run, a dozen names would only push the cause off the screen.
  if (plan.verdict === "full_suite" && !explain && plan.selected_tests.length > SHOWN.tests) return [];
  const { shown, more } = cut(selectedDecisions(plan), explain ? Infinity : SHOWN.tests, paint);
  const rows = shown.map(({ test_id, reason }) => [terminalText(test_id), paint("dim", terminalText(reason))]);
  const lines = alignColumns(rows, { indent: "  " });
  return explain ? lines.flatMap((line, at) => [line, ...chain(shown[at].via, "    ", paint)]) : [...lines, ...more];
}

function chain(via: readonly Step[], indent: string, paint: Paint): string[] {
  const rows = via.map((step, at) => [
    `${at === 0 ? " " : paint("dim", "→")} ${paint("cyan", terminalText(step.unit))}`,
    paint("dim", terminalText(placeOf(step))),
  ]);
  return alignColumns(rows, { indent });
}

function parts(plan: Plan): string[] {
  if (plan.part !== undefined) return [];
  const rows = (plan.parts ?? []).map(({ index, tests, estimated_seconds: seconds }) => [
    `${index}`,
    countOf(tests.length, "test"),
    seconds === null ? "" : duration(seconds),
  ]);
  return alignColumns(rows, { indent: "  ", right: [0, 1] });
}

/** A command is shown whole or not at all, since half of one could be pasted. */
function commands(plan: Plan, explain: boolean, paint: Paint): string[] {
  if (plan.verdict === "review") return [];
  const lines = plan.commands.map((command) => terminalText(commandLine(command)));
  const fits = lines.length <= SHOWN.commands && lines.every((line) => line.length <= SHOWN.commandLength);
  if (fits || explain) return lines.map((line) => `  ${paint("cyan", line)}`);
  const count = countOf(lines.length, "command");
  return [
    `  ${count}, too long to show. To run ${lines.length === 1 ? "it" : "them"}, add ${
      paint("cyan", "--format shell | sh")
    }`,
  ];
}
