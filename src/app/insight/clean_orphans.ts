import type { CodeFile } from "../../insight/code_file.ts";
import { testMatcher } from "../../insight/runner_name.ts";
import { dialectOf } from "../../languages/registry.ts";
import { remember } from "../../model/collections.ts";
import { type RecordedTest, recordedTests, setAside } from "../records/results.ts";
import type { ToolContext } from "../tools/tool.ts";

/**
 * Sets aside the results of tests that are gone, and says how many. Deleting them would lose a test's history to a
 * visit to a branch that lacks it, so they come back when it does.
 */
export function cleanOrphans(files: ReadonlyMap<string, CodeFile>, { checkout, warn }: ToolContext): number {
  const matchers = new Map<string, (testId: string) => boolean>();
  const isGone = ({ testId, file }: RecordedTest) => {
    const tests = files.get(file)?.tests;
    // What is no source file's path may be a declared target's id.
    if (!tests) return dialectOf(file) !== undefined;
    return !remember(matchers, file, () => testMatcher(file, tests.map(({ id }) => id)))(testId);
  };
  const moved = checkout.records.readOrWarn(recordedTests, warn)?.filter((test) => isGone(test) !== test.isSetAside);
  if (!moved?.length) return 0;
  return checkout.records.write((database) => {
    setAside(database, moved.filter(({ isSetAside }) => isSetAside), false);
    return setAside(database, moved.filter(({ isSetAside }) => !isSetAside), true);
  });
}
