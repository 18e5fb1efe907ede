import { choiceHint } from "../../model/nearest.ts";
import { UserError } from "../../model/user_error.ts";
import type { CliCommand } from "../command.ts";
import { COMMAND_GROUPS } from "../commands.ts";
import { COMPLETION_SCRIPTS } from "../completions/completion_scripts.ts";
import { vocabularyOf } from "../completions/vocabulary.ts";

export const completionsCommand: CliCommand = {
  positionals: [{ name: "shell", description: Object.keys(COMPLETION_SCRIPTS).join(", ") }],
  options: {},
  examples: [
    ["Bash", "completions bash > ~/.local/share/bash-completion/completions/impactweave"],
    ["Zsh, in a folder on your fpath", "completions zsh > ~/.zfunc/_impactweave"],
    ["Fish", "completions fish > ~/.config/fish/completions/impactweave.fish"],
  ],
  async run(args, terminal) {
    const shell = args.text("shell")!;
    if (!Object.hasOwn(COMPLETION_SCRIPTS, shell)) {
      throw new UserError(`Cannot complete for the shell ${JSON.stringify(shell)}`, {
        hint: choiceHint(shell, Object.keys(COMPLETION_SCRIPTS)),
      });
    }
    await terminal.stdout.write(COMPLETION_SCRIPTS[shell](await vocabularyOf(COMMAND_GROUPS)));
    return 0;
  },
};
