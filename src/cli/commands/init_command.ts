import { surveyRepository } from "../../app/survey_repository.ts";
import { UserError } from "../../model/user_error.ts";
import { starterManifest } from "../../reports/starters/starter_manifest.ts";
import { githubWorkflow, gitlabPipeline } from "../../reports/starters/starter_workflows.ts";
import type { CliCommand } from "../command.ts";
import { withProgressBar } from "../progress_bar.ts";
import { REPO_OPTION } from "../shared_options.ts";
import { withWorkspace } from "../with_workspace.ts";

export const initCommand: CliCommand = {
  description: "It writes no file: redirect its output. Planning needs no manifest, so try `test-plan` first.",
  options: {
    ci: { type: "string", value: "SYSTEM", choices: ["github", "gitlab"], description: "Print a workflow instead" },
    action: {
      type: "string",
      value: "OWNER/NAME@REF",
      description: "ImpactWeave's repository on GitHub (default: cloned from the variable IMPACTWEAVE_SOURCE)",
    },
    ...REPO_OPTION,
  },
  examples: [
    ["Start a manifest", "init > impactweave.yaml"],
    ["Run only what each pull request needs", "init --ci github > .github/workflows/tests.yml"],
  ],

  async run(args, terminal) {
    const [ci, action] = [args.text("ci"), args.text("action")];
    if (action !== undefined && ci !== "github") throw new UserError("Cannot use --action without --ci github");
    if (action !== undefined && !/^[\w.-]+\/[\w.-]+@[\w./-]+$/.test(action)) {
      throw new UserError(`Cannot use the action ${JSON.stringify(action)}: it is not OWNER/NAME@REF`);
    }
    const survey = await withWorkspace(
      args,
      (workspace) => withProgressBar(terminal, (progress) => surveyRepository(workspace, progress)),
    );
    await terminal.stdout.write(
      ci === "github"
        ? githubWorkflow(survey, action)
        : ci === "gitlab"
        ? gitlabPipeline(survey)
        : starterManifest(survey),
    );
    return 0;
  },
};
