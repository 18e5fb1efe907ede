import type { Explanation } from "../model/plan.ts";
import { explainDecision } from "../plan/explain_decision.ts";
import { isAbsolutePath, pathInside } from "./path_inside.ts";
import { type PlanContext, testPlan } from "./test_plan.ts";
import type { TestPlanOptions } from "./test_plan_options.ts";

/** Why one test is selected, or is not. It reads the plan that the same options give, so the two always agree. */
export async function why(context: PlanContext, test: string, options: TestPlanOptions = {}): Promise<Explanation> {
  const { root, prefix } = context.workspace;
  const inside = isAbsolutePath(test) ? pathInside(root, test) : undefined;
  const plan = await testPlan(context, options);
  return explainDecision(plan, inside ?? test, inside === undefined ? prefix : "");
}
