import { validateManifest } from "../../app/validate_manifest.ts";
import { faultText, ManifestError } from "../../manifest/faults.ts";
import { countOf } from "../../model/wording.ts";
import { jsonText, terminalText } from "../../reports/escape.ts";
import type { CliCommand } from "../command.ts";
import { MANIFEST_ARGUMENT, manifestOf } from "../shared_options.ts";
import { CHECKOUT_OPTIONS } from "../tool_commands/with_checkout.ts";
import { withWorkspace } from "../with_workspace.ts";

export const validateCommand: CliCommand = {
  description: "Every fault is given with its line, and the exit code is 2. A glob that matches no file is a warning.",
  positionals: [MANIFEST_ARGUMENT],
  options: {
    ...CHECKOUT_OPTIONS,
    strict: { type: "boolean", description: "Exit with 1 if there is a warning" },
    json: { type: "boolean", description: "Print {valid, faults, warnings}" },
  },
  examples: [
    ["Check the manifest at the root", "validate"],
    ["Fail a CI job when a folder moves and a glob does not follow", "validate ci/impactweave.yaml --strict"],
  ],

  async run(args, terminal) {
    const source = await manifestOf(args, terminal);
    const { name, manifest, warnings } = await withWorkspace(args, (workspace) => validateManifest(workspace, source));
    const { paint, write } = terminal.stdout;
    const contents = Object.entries({
      target: manifest.tests ?? [],
      observation: manifest.test_observations,
      suite: Object.keys(manifest.suites),
      link: manifest.links,
      contract: manifest.contracts,
      warning: warnings,
    }).filter(([, items]) => items.length > 0).map(([noun, items]) => countOf(items.length, noun));
    const lines = [
      ...warnings.map((warning) => `${paint("yellow", "warning:")} ${terminalText(faultText(warning))}`),
      `${terminalText(name)} is ${paint("green", "valid")}${contents.length > 0 ? `: ${contents.join(", ")}` : ""}`,
    ];
    await write(args.flag("json") ? jsonText({ valid: true, faults: [], warnings }) : `${lines.join("\n")}\n`);
    return args.flag("strict") && warnings.length > 0 ? 1 : 0;
  },

  failureOutput(error, argv) {
    if (!argv.includes("--json")) return undefined;
    const faults = error instanceof ManifestError ? error.faults : [];
    return jsonText({
      valid: false,
      message: error instanceof Error ? error.message : `${error}`,
      faults,
      warnings: [],
    });
  },
};
