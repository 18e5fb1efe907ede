import { paged } from "../app/tools/paging.ts";
import { UserError } from "../model/user_error.ts";
import { jsonText } from "../reports/escape.ts";
import type { Option } from "./command.ts";
import type { Arguments } from "./parse_arguments.ts";
import type { Terminal } from "./terminal.ts";

export const PAGE_OPTIONS: Readonly<Record<string, Option>> = {
  limit: { type: "integer", minimum: 0, description: "Most rows in each list of the JSON" },
  offset: { type: "integer", minimum: 0, description: "Rows to skip in each list of the JSON" },
};

/** Other formats have no place for the totals, and a script that was cut would skip tests. */
export function checkPaging(args: Arguments, format: string): void {
  const given = Object.keys(PAGE_OPTIONS).find((name) => args.number(name) !== undefined);
  if (given === undefined || format === "json") return;
  throw new UserError(`Cannot use --${given} with the format ${format}: only JSON comes in pages`, {
    hint: "Add --json. For fewer tests, use --first or --split",
  });
}

/** A result as JSON, with its lists cut as `PAGE_OPTIONS` ask. The totals go to standard error. */
export async function pagedJson(whole: object, uncut: readonly string[], args: Arguments, terminal: Terminal) {
  const window = { offset: args.number("offset") ?? 0, limit: args.number("limit") ?? Infinity, uncut };
  const { result, page } = paged(whole, window);
  if (page) await terminal.stderr.write(jsonText({ page }));
  return jsonText(result);
}
