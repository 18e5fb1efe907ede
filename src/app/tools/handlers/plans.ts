import { type PlanContext, testPlan } from "../../test_plan.ts";
import type { TestPlanOptions } from "../../test_plan_options.ts";
import { why } from "../../why.ts";
import type { Handler, ToolContext } from "../tool.ts";
import { warmIndex } from "../warm_index.ts";

export const testPlanTool: Handler<{ include_skipped?: boolean }> = async (args, context) => {
  const plan = await testPlan(planContext(context), planOptions(args));
  const keepsSkipped = args.include_skipped ?? context.caller !== "mcp";
  return keepsSkipped ? plan : { ...plan, decisions: plan.decisions.filter(({ selected }) => selected) };
};

export const whyTool: Handler<{ test_id: string; ref?: string; files?: string[] }> = (args, context) =>
  why(planContext(context), args.test_id, { base: args.ref, changed: args.files, ...planOptions(args) });

export function planContext(context: ToolContext): PlanContext {
  const { checkout, progress, warn } = context;
  return { workspace: checkout.workspace, index: warmIndex(context), progress, warn };
}

/** The parameters are the planner's options in snake case. */
function planOptions(args: object): TestPlanOptions {
  const camelCase = (name: string) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(args).map(([name, value]) => [camelCase(name), value]));
}
