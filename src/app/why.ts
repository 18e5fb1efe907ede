import type { Explanation } from "../model/plan.ts";
import { explainDecision } from "../plan/explain_decision.ts";
import { type PlanContext, testPlan } from "./test_plan.ts";
import type { TestPlanOptions } from "./test_plan_options.ts";

/** Why one test is selected, or is not. It reads the plan that the same options give, so the two always agree. */
export async function why(context: PlanContext, test: string, options: TestPlanOptions = {}): Promise<Explanation> {
  const { root, prefix } = context.workspace;
  const isAbsolute = test.startsWith(`${root}/`);
  const plan = await testPlan(context, options);
  return explainDecision(plan, isAbsolute ? test.slice(root.length + 1) : test, isAbsolute ? "" : prefix);
}
