import { parseNow } from "../../model/time.ts";
import { GitError } from "../git_error.ts";
import type { Checkout } from "./checkout.ts";
import { failureOf, ToolFailure } from "./failure_of.ts";
import { type Page, paged } from "./paging.ts";
import { repositoryPath } from "./repository_path.ts";
import type { Failure, Handler, Tool, ToolContext } from "./tool.ts";
import { type Arguments, validateArguments } from "./validate_arguments.ts";

/** Keeps an answer within what an agent can read. */
const MCP_ROWS = 50;

export interface Answer {
  readonly result: unknown;
  readonly page?: Page;
  /** What the user should know, though it did not stop the answer. */
  readonly warnings?: readonly string[];
}

export type CallOptions = Pick<ToolContext, "caller"> & Partial<Pick<ToolContext, "progress" | "announce">>;

/** Validates, runs and pages one call, whichever interface it came through. Bad input is a `UserError`. */
export async function callTool(
  checkout: Checkout,
  tool: Tool,
  sent: unknown,
  { caller, progress = () => {}, announce = () => {} }: CallOptions,
): Promise<Answer> {
  const args = validateArguments(tool, sent);
  for (const [name, { path }] of Object.entries(tool.parameters)) {
    const typed = args[name] as string | string[] | undefined;
    if (!path || typed === undefined) continue;
    const normalise = (text: string) => repositoryPath(text, { name, kind: path, caller }, checkout.workspace);
    args[name] = Array.isArray(typed) ? [...new Set(await Promise.all(typed.map(normalise)))] : await normalise(typed);
  }
  const { offset = 0, limit = caller === "mcp" ? MCP_ROWS : Infinity } = args as { offset?: number; limit?: number };
  const warnings = new Set<string>();
  const context: ToolContext = {
    checkout,
    caller,
    progress,
    announce,
    now: args.now === undefined ? checkout.workspace.now() : parseNow(args.now as string),
    rowsWanted: offset + limit,
    warn: (message) => void warnings.add(message),
  };
  const handler = await tool.load() as Handler<Arguments>;
  const run = () => handler(args, context);
  const result = await (tool.immediate ? Promise.try(run) : checkout.inTurn(run)).catch(asResult);
  const answer = paged(result, { offset, limit, uncut: tool.uncut });
  return warnings.size > 0 ? { ...answer, warnings: [...warnings] } : answer;
}

function asResult(error: unknown): Failure {
  if (!(error instanceof ToolFailure || error instanceof GitError)) throw error;
  return failureOf(error);
}
