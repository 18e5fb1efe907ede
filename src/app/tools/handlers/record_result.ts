import { parseTestId, testIdOf } from "../../../model/test_id.ts";
import { addResults, type TestResult } from "../../records/results.ts";
import { repositoryPath } from "../repository_path.ts";
import type { Handler } from "../tool.ts";

export const recordResult: Handler<{ test_id: string; passed: boolean; duration_ms?: number }> = async (
  { test_id, passed, duration_ms },
  context,
) => {
  const { path, idInFile } = parseTestId(test_id);
  const file = await repositoryPath(path, { ...context, name: "test_id", kind: "file" }, context.checkout.workspace);
  const testId = testIdOf(file, idInFile);
  const result: TestResult = { testId, file, passed, durationMs: duration_ms, recordedAt: context.now };
  context.checkout.records.write((database) => addResults(database, [result]));
  return { test_id: testId, passed, recorded: true };
};
