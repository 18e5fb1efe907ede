name: ImpactWeave test plan
description: Works out which tests a pull request, push or merge queue entry needs, and writes the script that runs them.

inputs:
  base:
    description: The branch, tag or commit to compare with. By default it comes from the event.
  manifest:
    description: The manifest, if it is not impactweave.yaml at the root.
  suite:
    description: Plan only this suite of the manifest.
  full:
    description: A reason to select everything. Empty for none.
  split:
    description: Deal the tests into this many parts, for the matrix.
  part:
    description: Keep one part of the split, from 1.
  part-seconds:
    description: Make no more parts than this many seconds each need.
  timings:
    description: Files of durations to balance the parts by, one a line.
  working-directory:
    description: The root of the checkout.
    default: .
  cache:
    description: Whether to restore and save the index.
    default: "true"
  summary:
    description: Whether to write the plan to the job summary.
    default: "true"
  deno-version:
    description: The Deno to install. Empty to use the one on the PATH.
    default: 2.9.6

outputs:
  verdict:
    description: safe_subset, full_suite or review. A review also fails the step.
    value: ${{ steps.plan.outputs.verdict }}
  run:
    description: true if there is anything to run, else false.
    value: ${{ steps.plan.outputs.run }}
  files:
    description: The selected test files, one a line.
    value: ${{ steps.plan.outputs.files }}
  suites:
    description: JSON with the verdict, run and complete of each suite.
    value: ${{ steps.plan.outputs.suites }}
  matrix:
    description: JSON for strategy.matrix, with a part for each job.
    value: ${{ steps.plan.outputs.matrix }}
  base:
    description: The commit that was compared with, for later jobs. Empty if there is none.
    value: ${{ steps.plan.outputs.base }}
  script:
    description: The path of a shell script that runs the plan.
    value: ${{ steps.plan.outputs.script }}
  sarif:
    description: The path of the SARIF report.
    value: ${{ steps.plan.outputs.sarif }}
  json:
    description: The path of the whole plan as JSON.
    value: ${{ steps.plan.outputs.json }}
  html:
    description: The path of the plan as a page.
    value: ${{ steps.plan.outputs.html }}

runs:
  using: composite
  steps:
    - if: inputs.deno-version != ''
      uses: denoland/setup-deno@v2
      with:
        deno-version: ${{ inputs.deno-version }}

    - id: restore
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ inputs.working-directory }}/.impactweave/cache.db
        key: impactweave-${{ github.sha }}
        restore-keys: impactweave-

    - id: plan
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: deno run --quiet --config "$GITHUB_ACTION_PATH/../../../deno.json" -A "$GITHUB_ACTION_PATH/main.ts"
      env:
        IMPACTWEAVE_INPUTS: ${{ toJSON(inputs) }}

    # It is saved before any test can have touched it, and only for commits that are already in the repository.
    - if: inputs.cache == 'true' && github.event_name == 'push' && steps.restore.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ inputs.working-directory }}/.impactweave/cache.db
        key: impactweave-${{ github.sha }}
