import { nameLikeness } from "../../../insight/file_likeness.ts";
import { rounded } from "../../../insight/rounded.ts";
import { runnerName } from "../../../insight/runner_name.ts";
import type { ScoredTest } from "../../../insight/score_tests.ts";
import { TestSide } from "../../../insight/test_side.ts";
import { compareText } from "../../../model/collections.ts";
import { isUnder } from "../../../model/paths.ts";
import { testIdOf } from "../../../model/test_id.ts";
import { UserError } from "../../../model/user_error.ts";
import { sourceVersionsOf } from "../../insight/code_files.ts";
import { checkScope } from "../../insight/code_view.ts";
import { testsIn } from "../../insight/impacted_tests.ts";
import { RecordedHealth } from "../../insight/recorded_health.ts";
import { untrackedFiles } from "../../insight/untracked_files.ts";
import { FirstRows, RowsByName } from "../paging.ts";
import type { Handler } from "../tool.ts";
import { openSubject, type Subject, testsOfFiles } from "./impact.ts";

interface SuggestArguments {
  file_path?: string;
  directory?: string;
  fallback_to_all: boolean;
  working_tree: boolean;
  auto_update: boolean;
  offset?: number;
}

export const suggestTests: Handler<SuggestArguments> = async (args, context) => {
  const { file_path, directory, offset = 0 } = args;
  if ((file_path === undefined) === (directory === undefined)) {
    throw new UserError('Cannot call suggest_tests: it takes one of "file_path" and "directory"');
  }
  const subject = await openSubject(context, args);
  const { graph, snapshot, history } = subject;
  checkScope(graph, args);
  const hidden = args.working_tree
    ? new Set()
    : await untrackedFiles(context.checkout.workspace.git, snapshot, history);
  const health = new RecordedHealth(context);

  const suggest = async (path: string) => {
    const counts = (test: ScoredTest) => test.file_path === path || !hidden.has(test.file_path);
    let tests = (await testsOfFiles(subject, [path])).filter(counts);
    if (tests.length === 0 && args.fallback_to_all) tests = (await allByName(subject, path)).filter(counts);
    return tests.map(({ score, test_id, file_path, name, reason, source }) => {
      const { failureRate, health: state } = health.of(test_id, file_path);
      const boost = 1 + 0.5 * failureRate;
      const failures = { failure_rate: rounded(failureRate), failure_boost: rounded(boost), health: state };
      return { test_id, file_path, name, relevance: rounded(score * boost), reason, source, ...failures };
    }).sort((a, b) => b.relevance - a.relevance || compareText(a.test_id, b.test_id));
  };
  if (file_path !== undefined) return suggest(file_path);

  const testSide = new TestSide(graph);
  const paths = sourceVersionsOf(graph).map(([path]) => path)
    .filter((path) => isUnder(path, directory!) && !testSide.has(path) && !hidden.has(path)).sort();
  const entries: [string, unknown[]][] = [];
  for (const [at, path] of paths.slice(0, context.rowsWanted).entries()) {
    context.progress("edges", at, paths.length);
    entries.push([path, at < offset ? [] : await suggest(path)]);
  }
  return new RowsByName(new FirstRows(entries, paths.length));
};

async function allByName({ context, graph, snapshot }: Subject, path: string): Promise<ScoredTest[]> {
  const files = await testsIn(context, new TestSide(graph).testFiles, { graph, edits: snapshot.edits });
  return [...files].flatMap(([file_path, tests]) =>
    (tests.length === 0 ? [undefined] : tests.map(({ id }) => id)).map((id) => ({
      test_id: testIdOf(file_path, id),
      file_path,
      name: runnerName(file_path, id),
      reason: `no test reaches ${path}, so all are ranked by name`,
      score: nameLikeness(file_path, path),
      source: "fallback",
    }))
  );
}
