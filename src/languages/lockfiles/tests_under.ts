import { isUnder } from "../../model/paths.ts";
import type { Runner } from "../../model/runner.ts";
import type { Anchor } from "../language.ts";

/** Every test of these runners that lies under `folder`, or that is run from there. */
export function testsUnder(folder: string, runners: readonly Runner[]): Anchor[] {
  return runners.flatMap((runner): Anchor[] =>
    runner.cwd === folder || isUnder(runner.cwd, folder)
      ? [{ runner: runner.id }]
      : runner.tests.filter((test) => isUnder(test, folder)).map((test) => ({ test }))
  );
}
