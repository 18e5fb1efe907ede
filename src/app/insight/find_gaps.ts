import { bestRows } from "../../insight/best_rows.ts";
import { churnScore } from "../../insight/churn.ts";
import { type CodeFile, unitIdOf } from "../../insight/code_file.ts";
import type { TestEdges } from "../../insight/edges/test_edges.ts";
import { rounded } from "../../insight/rounded.ts";
import { compareText, sumOf } from "../../model/collections.ts";
import { FirstRows } from "../tools/paging.ts";
import type { CodeView } from "./code_view.ts";
import { unitLogs } from "./unit_churn.ts";

/** In a larger repository a unit's churn is taken to be its file's. */
const MOST_FILES_FOR_UNIT_CHURN = 2000;

export interface Gap {
  readonly id: string;
  readonly file_path: string;
  readonly name: string;
  readonly unit_type: string;
  readonly line_start: number;
  readonly line_end: number;
  readonly churn_score: number;
  readonly commit_count: number;
}

/** The units of these files that have no test edge, by churn. */
export async function findGaps(
  view: CodeView,
  edges: TestEdges,
  files: readonly (readonly [string, CodeFile])[],
): Promise<FirstRows<Gap>> {
  const { context, known, known: { history } } = view;
  const { times } = history.data;
  const untested = files.map(([path, file]) => ({
    path,
    units: file.units.filter((unit) => !edges.isTested(path, unit)),
  }))
    .filter(({ units }) => units.length > 0);

  const rowsOf = async (batch: readonly (typeof untested)[number][]): Promise<Gap[]> => {
    const byUnit = view.files.size <= MOST_FILES_FOR_UNIT_CHURN;
    const logs = byUnit ? await unitLogs(context, known, batch.map(({ path }) => path)) : undefined;
    return batch.flatMap(({ path, units }) => {
      const ofFile = byUnit ? [] : Array.from(history.commitsOf(path), (at) => times[at]);
      const ofUnits = new Map(logs?.get(path)?.map(({ unit, log }) => [unit.name, log.times]));
      return units.map((unit) => {
        const changes = ofUnits.get(unit.name) ?? ofFile;
        return {
          id: unitIdOf(path, unit),
          file_path: path,
          name: unit.name,
          unit_type: unit.type,
          line_start: unit.line,
          line_end: unit.endLine,
          churn_score: rounded(churnScore(changes.keys(), changes, context.now)),
          commit_count: changes.length,
        };
      });
    });
  };
  const rows = await bestRows(untested, context.rowsWanted, {
    // No unit has changed more than its file, merges included.
    ceilingOf: ({ path }) =>
      rounded(churnScore(new Set([...history.commitsOf(path), ...history.editedAt(path)]), times, context.now)),
    rowsOf,
    scoreOf: (gap) => gap.churn_score,
    compare: (a, b) => compareText(a.id, b.id),
  });
  return new FirstRows(rows, sumOf(untested, ({ units }) => units.length));
}
