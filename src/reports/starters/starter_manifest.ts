import { sortedUnique, sumOf } from "../../model/collections.ts";
import { commonFolder, extensionOf, isUnder } from "../../model/paths.ts";
import type { RepositorySurvey } from "../../model/repository_survey.ts";
import type { Runner } from "../../model/runner.ts";
import { countOf } from "../../model/wording.ts";
import { escapeGlob, yamlText } from "../../plan/settlements.ts";
import { terminalText } from "../escape.ts";

/** The code graph takes these for settings that no test reads, but they say how the tests are run. */
const CI_PLACES = [
  ".github/workflows",
  ".gitlab-ci.yml",
  ".circleci",
  ".buildkite",
  "azure-pipelines.yml",
  "Jenkinsfile",
];
const MAX_LISTED = 20;

/** A manifest that only adds tests to a plan. Whatever could take some away is a comment, for its user to judge. */
export function starterManifest(survey: RepositorySurvey): string {
  const blocks = [found(survey), policy(survey), suites(survey), LINKS];
  return `${blocks.map((lines) => lines.map(terminalText).join("\n")).join("\n\n")}\n`;
}

const LINKS = [
  "# Dependencies that no parser can see, such as generated code.",
  "# links:",
  "#   - when: [proto/**]",
  "#     affects: [generated/**]",
];

function found({ runners }: RepositorySurvey): string[] {
  const lines = [...Map.groupBy(runners, ({ name }) => name)].map(([name, own]) => {
    const where = own.length > 1 ? `in ${own.length} places` : isAtRoot(own[0]) ? "at the root" : `in ${own[0].cwd}`;
    return `#   ${name} ${where}: ${countOf(sumOf(own, ({ tests }) => tests.length), "test file")}`;
  });
  return [
    "# ImpactWeave's manifest. Every key is optional. Check it with `impactweave validate`.",
    "# For completion in an editor, see `impactweave schema --help`.",
    "#",
    ...lines.length > 0 ? ["# These tests are found without it:", ...lines] : [
      "# No tests were found. Declare what to run, and when:",
      "# tests:",
      "#   - { id: unit, command: [make, test], paths: [src/**] }",
    ],
  ];
}

function policy({ files, unknownPaths }: RepositorySurvey): string[] {
  const tracked = CI_PLACES.flatMap((place) =>
    files.includes(place) ? [place] : files.some((path) => isUnder(path, place)) ? [`${place}/**`] : []
  );
  return [
    "test_policy:",
    "  # A change here runs everything.",
    `  tracked_paths: [${tracked.join(", ")}]`,
    "  # A change here runs nothing. Prose, images and editor settings need no entry.",
    "  ignored_paths:",
    ...unknownPaths.length === 0 ? ["    # - scratch/**"] : [
      "    # Today each of these runs everything, as nothing says what depends on it. Uncomment those that no test does.",
      ...unknownPaths.slice(0, MAX_LISTED).map((path) => `    # - ${yamlText(escapeGlob(path))}`),
      ...unknownPaths.length > MAX_LISTED
        ? ["    # There are more. `impactweave replay` finds those that matter."]
        : [],
    ],
  ];
}

function suites({ runners, unplannedRunners }: RepositorySurvey): string[] {
  const byLanguage = Map.groupBy(runners, ({ language }) => language);
  const own = byLanguage.size < 2 ? [] : [...byLanguage].flatMap(([language, own]) => {
    const tests = own.flatMap(({ tests }) => tests);
    const home = commonFolder(own.map(({ cwd }) => `${cwd}/`));
    return [
      `  ${language}:`,
      `    tests: [${yamlText(testGlob(tests))}]`,
      ...home === "" || home === "." ? [] : [
        `    # inputs: [${yamlText(`${escapeGlob(home)}/**`)}] # An unknown file here would then run only this suite.`,
      ],
    ];
  });
  const unplanned = unplannedRunners.flatMap((name, at) => [
    `  # ${name} is configured here, and its tests cannot be listed. Say how and when to run it:`,
    `  # other${at + 1}:`,
    "  #   command: [ITS_COMMAND]",
    '  #   drives: ["**"]',
  ]);
  const intro = "# One suite a CI job: `impactweave test-plan --suite NAME`.";
  return own.length + unplanned.length > 0 ? [intro, "suites:", ...own, ...unplanned] : [
    intro,
    "# suites:",
    "#   browser: { command: [npx, cypress, run], drives: [web/**] }",
  ];
}

function isAtRoot({ cwd }: Runner): boolean {
  return cwd === "" || cwd === ".";
}

function testGlob(tests: readonly string[]): string {
  const folder = commonFolder(tests);
  const extensions = sortedUnique(tests.map((test) => extensionOf(test)));
  const ending = extensions.length > 1 ? `{${extensions.join(",")}}` : extensions[0];
  return `${folder === "" ? "" : `${escapeGlob(folder)}/`}**/*${ending}`;
}
