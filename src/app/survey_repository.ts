import { dialectOf, languageNamed } from "../languages/registry.ts";
import { extensionOf, foldersAbove, joinPaths, nameOf } from "../model/paths.ts";
import type { RepositorySurvey } from "../model/repository_survey.ts";
import type { Command, Runner } from "../model/runner.ts";
import { UserError } from "../model/user_error.ts";
import { CodeIndex } from "./code_index.ts";
import { gitText } from "./history/git_output.ts";
import { DEFAULT_MANIFEST_NAMES } from "./load_manifest.ts";
import type { Progress } from "./ports.ts";
import type { Workspace } from "./workspace.ts";

/** One file of each kind is tried, for this many kinds. */
const MAX_TRIALS = 400;

/** Finds the runners of the working tree, and tries which of its other files the code graph cannot account for. */
export async function surveyRepository(workspace: Workspace, progress?: Progress): Promise<RepositorySurvey> {
  if (!workspace.isRepository) {
    throw new UserError("Cannot look at the repository: this folder is not in one", {
      hint: "Run inside a git repository, or name one with --repo",
    });
  }
  const index = new CodeIndex(workspace, { progress });
  const head = await workspace.workingTree();
  const versions = (await index.graphAt(head)).ledger().files;
  const files = [...versions.keys()].sort();
  const others = files.filter((path) => !dialectOf(path) && !DEFAULT_MANIFEST_NAMES.includes(path));
  const trials = [...Map.groupBy(others, kindOf).values()].map(([first]) => first)
    .sort((a, b) => a.split("/").length - b.split("/").length).slice(0, MAX_TRIALS).sort();
  const { impact } = await index.analyse({
    base: head,
    head,
    files: trials.map((path) => {
      const { blob, mode } = versions.get(path)!;
      return { path, before: { blob, mode }, after: { blob, mode }, whole: true };
    }),
  });
  const runners = impact.runners.filter(({ tests }) => tests.length > 0);
  return {
    files,
    runners,
    unplannedRunners: impact.unplannedRunners,
    unknownPaths: trials.filter((path) => impact.paths.get(path)?.kind === "unknown"),
    installs: runners.flatMap((runner) => installFor(runner, versions) ?? []),
    defaultBranch: await defaultBranch(workspace),
  };
}

function installFor({ language, cwd }: Runner, files: ReadonlyMap<string, unknown>): Command | undefined {
  for (const [file, command] of languageNamed(language).installers ?? []) {
    const folder = foldersAbove(joinPaths(cwd, file)).find((folder) => files.has(joinPaths(folder, file)));
    if (folder !== undefined) return { cwd: folder, argv: command.split(" ") };
  }
}

/** Each file at the root is a kind of its own. */
function kindOf(path: string): string {
  return path.includes("/") ? `${path.split("/")[0]}/${extensionOf(path) || nameOf(path)}` : path;
}

async function defaultBranch({ git }: Workspace): Promise<string> {
  const [remote, local] = await Promise.all([
    gitText(git, ["for-each-ref", "--format=%(symref:lstrip=3)", "refs/remotes/origin/HEAD"]),
    gitText(git, ["for-each-ref", "--count=1", "--format=%(refname:lstrip=2)", "refs/heads/main", "refs/heads/master"]),
  ]);
  return remote.trim() || local.trim() || "main";
}
