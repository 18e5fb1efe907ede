import { churnScore } from "../../../insight/churn.ts";
import { rounded } from "../../../insight/rounded.ts";
import { sumOf } from "../../../model/collections.ts";
import { choiceHint } from "../../../model/nearest.ts";
import type { KnownHistory } from "../../history/history_reader.ts";
import type { RangeLog } from "../../history/line_history.ts";
import { mapAuthors } from "../../history/mailmap.ts";
import { ToolFailure } from "../failure_of.ts";
import { historyOfFile } from "../known_history.ts";
import type { Handler, ToolContext } from "../tool.ts";
import { changesTo, type FileArguments } from "./file_history.ts";

const NO_LOG: RangeLog = { times: [], insertions: 0, deletions: 0, authors: [], lastDate: null };

export const churn: Handler<FileArguments & { unit_name?: string }> = async (args, context) => {
  const known = await historyOfFile(context, args);
  const logs = args.unit_name
    ? await logsOfUnits(args, args.unit_name, known, context)
    : await logOfFile(args, known, context);
  return logs.map(([unit_name, { times, authors, insertions, deletions, lastDate }]) => ({
    file_path: args.file_path,
    unit_name,
    commit_count: times.length,
    distinct_authors: new Set(authors).size,
    total_insertions: insertions,
    total_deletions: deletions,
    last_changed: lastDate,
    churn_score: rounded(churnScore(times.keys(), times, context.now)),
  }));
};

async function logOfFile(
  { file_path }: FileArguments,
  known: KnownHistory,
  context: ToolContext,
): Promise<[string, RangeLog][]> {
  const changes = await changesTo(file_path, known, context);
  return [["", {
    times: changes.map(({ at }) => known.history.data.times[at]),
    insertions: sumOf(changes, ({ insertions }) => insertions),
    deletions: sumOf(changes, ({ deletions }) => deletions),
    authors: changes.map(({ author }) => author),
    lastDate: known.history.latestDate(changes.map(({ at }) => at)),
  }]];
}

/** A bare name may mean a method of several classes. */
async function logsOfUnits(
  args: FileArguments,
  typed: string,
  known: KnownHistory,
  context: ToolContext,
): Promise<[string, RangeLog][]> {
  const [{ unitLogs, currentUnits }, { unitsCalled }] = await Promise.all([
    import("../../insight/unit_churn.ts"),
    import("../../../insight/code_file.ts"),
  ]);
  const committed = (await unitLogs(context, known, [args.file_path])).get(args.file_path) ?? [];
  const logs = new Map(committed.map(({ unit, log }) => [unit.name, log]));
  let names = [...logs.keys()];
  // One that is not committed yet has no churn, and is no mistake.
  if (unitsCalled(names, typed).length === 0) names = (await currentUnits(context, args)).map(({ name }) => name);
  const meant = unitsCalled(names, typed);
  if (meant.length === 0) {
    const hint = names.length === 0 ? undefined : choiceHint(typed, names);
    throw new ToolFailure("not_found", `${args.file_path} has no unit ${JSON.stringify(typed)}`, hint);
  }
  const mapped = await mapAuthors(
    context.checkout.workspace.git,
    meant.flatMap((name) => logs.get(name)?.authors ?? []),
  );
  return meant.sort().map((name) => {
    const log = logs.get(name) ?? NO_LOG;
    return [name, { ...log, authors: log.authors.map(mapped) }];
  });
}
