import { foldersAbove, joinPaths } from "../../model/paths.ts";
import type { RepositorySurvey } from "../../model/repository_survey.ts";
import { commandLine } from "../plan_wording.ts";

/** By language, the first file that is there decides. Go, Cargo, Maven, Gradle and .NET fetch what they need. */
const INSTALLERS: Readonly<Record<string, readonly (readonly [file: string, command: string])[]>> = {
  javascript: [
    ["pnpm-lock.yaml", "npx --yes pnpm install --frozen-lockfile"],
    ["yarn.lock", "npx --yes corepack yarn install"],
    ["bun.lock", "npx --yes bun install --frozen-lockfile"],
    ["package-lock.json", "npm ci"],
    ["package.json", "npm install"],
  ],
  python: [
    ["requirements-dev.txt", "python3 -m pip install pytest -r requirements-dev.txt"],
    ["requirements.txt", "python3 -m pip install pytest -r requirements.txt"],
    ["pyproject.toml", "python3 -m pip install pytest -e ."],
    ["setup.py", "python3 -m pip install pytest -e ."],
  ],
  ruby: [["Gemfile", "bundle install"]],
  php: [["composer.json", "composer install"]],
  dart: [["pubspec.yaml", "dart pub get"]],
};

/** Shell lines that are likely to install what the repository's tests need. */
export function installCommands({ files, runners }: RepositorySurvey): string[] {
  const known = new Set(files);
  const lines = runners.flatMap(({ language, cwd }) => {
    for (const [file, command] of INSTALLERS[language] ?? []) {
      const folder = foldersAbove(joinPaths(cwd, file)).find((folder) => known.has(joinPaths(folder, file)));
      if (folder !== undefined) return [commandLine({ cwd: folder, argv: command.split(" ") })];
    }
    return [];
  });
  return [...new Set(lines)];
}
