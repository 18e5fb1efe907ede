import { recordOutput } from "../../app/tools/record_output.ts";
import { UserError } from "../../model/user_error.ts";
import { countOf } from "../../model/wording.ts";
import { jsonText } from "../../reports/escape.ts";
import type { CliCommand } from "../command.ts";
import { warn } from "../messages.ts";
import { CHECKOUT_OPTIONS, JSON_OPTION, withCheckout } from "./with_checkout.ts";

export const runCommand: CliCommand = {
  description:
    "ImpactWeave starts no program but git, so the runner's output is piped in. The exit code says whether " +
    "it was recorded: use `set -o pipefail` to keep the runner's own.",
  positionals: [{ name: "command", optional: true, list: true, description: "Refused: pipe the runner's output in" }],
  options: { ...JSON_OPTION, ...CHECKOUT_OPTIONS },
  examples: [["Record a saved run of pytest -v", "run < pytest.log"]],
  async run(args, terminal) {
    const command = args.list("command")?.join(" ");
    if (command !== undefined) {
      throw new UserError(`Cannot start ${JSON.stringify(command)}: ImpactWeave never runs tests`, {
        hint: `Pipe its output in: ${command} | impactweave run`,
      });
    }
    const output = await terminal.readStdin();
    const result = await withCheckout(args, (checkout) => recordOutput(checkout, output));
    const summary = `Recorded ${
      countOf(result.recorded, "result")
    }: ${result.passed} passed, ${result.failed} failed.\n`;
    await terminal.stdout.write(args.flag("json") ? jsonText(result) : summary);
    if (result.unmatched > 0) {
      await warn(terminal, `Left out ${countOf(result.unmatched, "result")} of no known test file`);
    }
    return 0;
  },
};
