import { DENO_VERSION } from "../../model/product.ts";
import type { RepositorySurvey } from "../../model/repository_survey.ts";
import { terminalText } from "../escape.ts";
import { commandLine } from "../plan_wording.ts";

const SOURCE = '"${IMPACTWEAVE_SOURCE:?Set this CI variable to the git URL of ImpactWeave}"';

/** `action` is the `OWNER/NAME@REF` of ImpactWeave on GitHub. Without it, the workflow clones what a variable names. */
export function githubWorkflow(survey: RepositorySurvey, action?: string): string {
  const clone = `      # Set the repository variable IMPACTWEAVE_SOURCE. No test runner looks inside .git.
      - run: git clone --quiet --depth 1 ${SOURCE} .git/impactweave
        env:
          IMPACTWEAVE_SOURCE: \${{ vars.IMPACTWEAVE_SOURCE }}
`;
  const installs = installCommands(survey).map((line) => `      - run: ${scalar(line)}\n        if: ${RUNS}\n`);
  return `# Save as .github/workflows/tests.yml
name: Tests
on:
  pull_request:
  merge_group:
  push:
    branches: [${JSON.stringify(survey.defaultBranch)}]
  # A scheduled run takes every test, so that a miss is still found.
  schedule:
    - cron: "17 3 * * *"
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
${action === undefined ? clone : ""}      - id: plan
        uses: ${action?.replace("@", `${ACTION_PATH}@`) ?? `./.git/impactweave${ACTION_PATH}`}
      # Set up your toolchains and dependencies here.
${installs.join("")}      - run: sh "$SCRIPT"
        if: ${RUNS}
        env:
          SCRIPT: \${{ steps.plan.outputs.script }}
`;
}

const ACTION_PATH = "/.github/actions/plan";
const RUNS = "steps.plan.outputs.run == 'true'";

export function gitlabPipeline(survey: RepositorySurvey): string {
  const installs = installCommands(survey).map((line) => `    - ${scalar(line)}\n`);
  return `# Save as .gitlab-ci.yml, and set the CI/CD variable IMPACTWEAVE_SOURCE.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

plan:
  stage: build
  image: node:22
  variables:
    GIT_DEPTH: 0
  cache:
    key: impactweave
    paths: [.impactweave/cache.db]
  before_script:
    - npm install --global deno@${DENO_VERSION}
    - git clone --quiet --depth 1 ${SOURCE} /tmp/impactweave
    - export PATH="/tmp/impactweave/scripts/bin:$PATH"
  script:
    # Where no base is given, as on a schedule, it is all zeros and everything runs.
    - base=\${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-\${CI_MERGE_REQUEST_DIFF_BASE_SHA:-$CI_COMMIT_BEFORE_SHA}}
    - impactweave test-plan --base "$base" --head HEAD --on-error full --format html > plan.html
    - impactweave test-plan --base "$base" --head HEAD --on-error full --format shell > plan.sh
  artifacts:
    when: always
    expose_as: Test plan
    paths: [plan.html, plan.sh]

test:
  stage: test
  needs: [plan]
  # Name an image that has git and your toolchains, and install your dependencies.
  script:
${installs.join("")}    - sh plan.sh
`;
}

/** A folder's name must end neither the YAML value nor its line, nor start one of GitHub's expressions. */
function scalar(line: string): string {
  return /^\w[\w ./-]*$/.test(line) ? line : terminalText(JSON.stringify(line.replaceAll("${{", "$''{{")));
}

function installCommands({ installs }: RepositorySurvey): string[] {
  return [...new Set(installs.map(commandLine))];
}
