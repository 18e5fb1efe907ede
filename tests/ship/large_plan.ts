import type { Plan } from "../../src/model/plan.ts";
import { parseManifest, planTests } from "../../src/library.ts";

/** 5,000 tests, of which every other one reaches one of three changes by a chain of up to nine steps. */
export async function largePlan(): Promise<Plan> {
  const tests = Array.from({ length: 5000 }, (_, at) => ({
    id: `tests/area_${at % 50}/test_${at}.py`,
    command: ["pytest"],
    paths: [at % 2 === 0 ? "src/core.py" : "src/other.py"],
    estimated_seconds: 2,
  }));
  const { manifest } = parseManifest(JSON.stringify({ tests, test_policy: { max_selected: 5000 } }));
  const plan = await planTests({ manifest, changedPaths: ["src/core.py"], now: 0 });
  const chain = (at: number) => [
    ...Array.from(
      { length: at % 9 },
      (_, step) => ({ file: `src/layer_${step}.py`, unit: `step_${at % (40 - 4 * step)}`, line: 7 }),
    ),
    { file: "src/core.py", unit: `changed_${at % 3}`, line: 1 },
  ];
  return {
    ...plan,
    decisions: plan.decisions.map((each, at) => ({ ...each, kind: "discovered", via: each.selected ? chain(at) : [] })),
  };
}
