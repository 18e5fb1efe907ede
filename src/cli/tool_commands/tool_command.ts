import { type Answer, callTool } from "../../app/tools/call_tool.ts";
import { isFailure, type Parameter, type Tool } from "../../app/tools/tool.ts";
import { parametersOf } from "../../app/tools/validate_arguments.ts";
import { groupDigits } from "../../model/wording.ts";
import { UserError } from "../../model/user_error.ts";
import { jsonText, terminalText } from "../../reports/escape.ts";
import type { CliCommand, ExitCode, Option } from "../command.ts";
import { reportFailure, warn } from "../messages.ts";
import { withProgressBar } from "../progress_bar.ts";
import type { Stream, Terminal } from "../terminal.ts";
import { dashed } from "./tool_entries.ts";
import { CHECKOUT_OPTIONS, JSON_OPTION, withCheckout } from "./with_checkout.ts";

type Render = (result: never, stdout: Stream) => string;

/** A tool as a subcommand: its parameters are flags and positionals, with dashes. `render` words its result. */
export function toolCommand(tool: Tool, render?: Render): CliCommand {
  const parameters = Object.entries(parametersOf(tool));
  const flags = parameters.filter(([, { positional }]) => !positional);
  return {
    description: tool.guidance,
    positionals: parameters.filter(([, { positional }]) => positional).map(([name, parameter]) => ({
      name: dashed(name),
      description: parameter.choices?.join(" or ") ?? parameter.description,
      optional: !parameter.required,
      list: parameter.type === "list",
    })),
    options: {
      ...Object.fromEntries(flags.map(([name, parameter]) => [dashed(name), optionOf(name, parameter)])),
      ...JSON_OPTION,
      ...CHECKOUT_OPTIONS,
    },
    examples: [[tool.summary, `${dashed(tool.name)} ${tool.example ?? ""}`.trim()]],
    run: (args, terminal) =>
      withCheckout(args, async (checkout) => {
        const sent = Object.fromEntries(parameters.map(([name]) => [name, args.values.get(dashed(name))]));
        const announce = (message: string) => void terminal.stderr.write(`${terminalText(message)}\n`);
        const answer = await withProgressBar(
          terminal,
          (progress) => callTool(checkout, tool, sent, { caller: "cli", progress, announce }),
        );
        await print(answer, args.flag("json") ? undefined : render ?? await tablesOf(tool), terminal);
        return exitCodeOf(tool, answer.result as Record<string, unknown>);
      }),
  };
}

function optionOf(name: string, parameter: Parameter): Option {
  const { type, description, choices, minimum, flag, negation, default: fallback } = parameter;
  return {
    type,
    choices,
    minimum,
    description: fallback === undefined || fallback === false ? description : `${description} (default: ${fallback})`,
    aliases: flag ? [flag] : [],
    negations: [...fallback === true ? [`no-${dashed(name)}`] : [], ...negation ? [negation] : []],
  };
}

async function tablesOf(tool: Tool): Promise<Render> {
  const { toolText } = await import("../../reports/tool_text.ts");
  return (result, { paint }) => toolText(tool.name, result, paint);
}

/** Without `render` it prints JSON. */
async function print({ result, page, warnings }: Answer, render: Render | undefined, terminal: Terminal) {
  const asJson = render === undefined;
  if (asJson) await terminal.stdout.write(jsonText(result));
  if (isFailure(result)) await reportFailure(terminal, new UserError(result.message, { hint: result.hint }));
  else if (render) await terminal.stdout.write(render(result as never, terminal.stdout));
  for (const message of warnings ?? []) await warn(terminal, message);
  if (page && asJson) await terminal.stderr.write(jsonText({ page }));
  for (const [list, { total, offset, returned }] of Object.entries(asJson ? {} : page ?? {})) {
    const rows = returned === 0 ? "no rows" : `rows ${groupDigits(offset + 1)} to ${groupDigits(offset + returned)}`;
    await terminal.stderr.write(`${terminalText(list)}: ${rows} of ${groupDigits(total)}\n`);
  }
}

function exitCodeOf(tool: Tool, result: Record<string, unknown>): ExitCode {
  // Asking after a failed job is an answer. Running one is not.
  if (isFailure(result) || (tool.name === "start_job" && result.status === "failed")) return 2;
  return tool.refuses?.(result) ? 1 : 0;
}
