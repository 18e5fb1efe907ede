import { churnScore, daysSince } from "../../../insight/churn.ts";
import { rounded } from "../../../insight/rounded.ts";
import { compareText, sumOf } from "../../../model/collections.ts";
import type { KnownHistory } from "../../history/history_reader.ts";
import { LineHistory } from "../../history/line_history.ts";
import { authorFields, mapAuthors } from "../../history/mailmap.ts";
import { historyOfFile } from "../known_history.ts";
import { FirstRows } from "../paging.ts";
import type { Handler, ToolContext } from "../tool.ts";

export interface FileArguments {
  file_path: string;
  auto_update: boolean;
}

export const history: Handler<FileArguments> = async (args, context) => {
  const known = await historyOfFile(context, args);
  const changes = await changesTo(args.file_path, known, context, context.rowsWanted);
  const rows = changes.map(({ commit, author, insertions, deletions }) => (
    { hash: commit.hash, ...authorFields(author), date: commit.date, message: commit.subject, insertions, deletions }
  ));
  return new FirstRows(rows, known.history.commitsOf(args.file_path).length);
};

export const ownership: Handler<FileArguments> = async (args, context) => {
  const lineHistory = new LineHistory(context.checkout.workspace, await historyOfFile(context, args), context);
  const authors = [...(await lineHistory.linesByAuthor([args.file_path])).get(args.file_path)!];
  const total = sumOf(authors, ([, lines]) => lines);
  return authors.sort(([a, linesOfA], [b, linesOfB]) => linesOfB - linesOfA || compareText(a, b)).map((
    [author, lines],
  ) => (
    { ...authorFields(author), line_count: lines, percentage: rounded(100 * lines / total, 2), role: "original_author" }
  ));
};

export const whoReviews: Handler<FileArguments> = async (args, context) => {
  const known = await historyOfFile(context, args);
  const { times } = known.history.data;
  const changes = await changesTo(args.file_path, known, context);
  const scoreOf = (some: typeof changes) => churnScore(some.map(({ at }) => at), times, context.now);
  const total = scoreOf(changes);
  return [...Map.groupBy(changes, ({ author }) => author)].map(([author, own]) => {
    const lastDate = known.history.latestDate(own.map(({ at }) => at))!;
    return {
      ...authorFields(author),
      recent_commits: own.length,
      last_commit_date: lastDate,
      days_since_last_commit: Math.floor(daysSince(Date.parse(lastDate), context.now)),
      insertions: sumOf(own, (change) => change.insertions),
      deletions: sumOf(own, (change) => change.deletions),
      percentage: rounded(100 * scoreOf(own) / total, 2),
      role: "suggested_reviewer",
    };
  }).sort((a, b) =>
    b.percentage - a.percentage || compareText(a.author, b.author) || compareText(a.author_email, b.author_email)
  );
};

/** A file's commits, newest first, with their authors through the mailmap. */
export async function changesTo(path: string, known: KnownHistory, context: ToolContext, most = Infinity) {
  const { workspace } = context.checkout;
  const changes = await new LineHistory(workspace, known, context).changesTo(path, most);
  const commits = changes.map(({ at }) => known.history.commit(at));
  const mapped = await mapAuthors(workspace.git, commits.map(({ author }) => author));
  return changes.map((change, row) => ({ ...change, commit: commits[row], author: mapped(commits[row].author) }));
}
