import type { TestPlanOptions } from "../app/test_plan_options.ts";
import { UserError } from "../model/user_error.ts";
import type { PlanFormat } from "../reports/render_plan.ts";
import type { Option } from "./command.ts";
import type { Arguments } from "./parse_arguments.ts";
import { changeOptionsOf, manifestOf, NOW_OPTION } from "./shared_options.ts";
import type { Terminal } from "./terminal.ts";
import { CHECKOUT_OPTIONS } from "./tool_commands/with_checkout.ts";

/** What `test-plan`, `why` and `watch` all take, beside the ways to name a change. */
export const PLAN_OPTIONS: Readonly<Record<string, Option>> = {
  since: { type: "string", value: "SNAPSHOT", description: "Only what changed since an earlier plan, and what fails" },
  suite: { type: "string", value: "NAME", description: "Plan only this suite of the manifest" },
  first: { type: "integer", minimum: 1, description: "Only the N most telling tests" },
  coverage: { type: "list", value: "FILE", description: "Coverage reports to plan with" },
  "coverage-commit": { type: "string", value: "REF", description: "What they were measured on (default: the base)" },
  ...NOW_OPTION,
  ...CHECKOUT_OPTIONS,
};

export function formatOptions(formats: readonly string[]): Readonly<Record<string, Option>> {
  return {
    format: { type: "string", value: "FORMAT", short: "f", choices: formats, description: "The report" },
    json: { type: "boolean", description: "As --format json, and an error is JSON too" },
  };
}

/** The format that was asked for, if any. */
export function formatOf<Format extends string = PlanFormat>(args: Arguments): Format | "json" | undefined {
  const format = args.text<Format>("format");
  if (!args.flag("json")) return format;
  if (format === undefined || format === "json") return "json";
  throw new UserError(`Cannot print both --json and --format ${format}`, { hint: "Keep one of them" });
}

/** Whichever of a plan's options the command has. */
export async function planOptionsOf(args: Arguments, terminal: Terminal): Promise<TestPlanOptions> {
  return {
    ...await changeOptionsOf(args, terminal),
    manifest: await manifestOf(args, terminal),
    since: args.text("since"),
    now: args.text("now"),
    suite: args.text("suite"),
    full: args.text("full"),
    onError: args.text<"fail" | "full">("on-error"),
    first: args.number("first"),
    split: args.number("split"),
    part: args.number("part"),
    partSeconds: args.number("part-seconds"),
    timings: args.list("timings"),
    coverage: args.list("coverage"),
    coverageCommit: args.text("coverage-commit"),
  };
}
