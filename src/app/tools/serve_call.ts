import { type Answer, type CallOptions, callTool } from "./call_tool.ts";
import type { Checkout } from "./checkout.ts";
import { type NextStep, nextSteps } from "./next_steps.ts";
import type { Tool } from "./tool.ts";

/** What a server answers a call with. */
export interface Envelope extends Answer {
  readonly next_steps?: readonly NextStep[];
}

export async function serveCall(
  checkout: Checkout,
  tool: Tool,
  args: unknown,
  options: CallOptions,
): Promise<Envelope> {
  const answer = await callTool(checkout, tool, args, options);
  const next_steps = nextSteps(tool.name, args, answer.result);
  return next_steps.length > 0 ? { ...answer, next_steps } : answer;
}
