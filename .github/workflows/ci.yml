name: CI
on:
  pull_request:
  merge_group:
  push:
    branches: [main]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  # The quick answer: only the tests that the change can break.
  affected:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - id: plan
        uses: ./.github/actions/plan
        with:
          manifest: .ci/impactweave.yaml
          suite: unit
      - if: steps.plan.outputs.run == 'true'
        run: sh "$SCRIPT"
        env:
          SCRIPT: ${{ steps.plan.outputs.script }}
      - if: always() && steps.plan.outputs.html
        uses: actions/upload-artifact@v6
        with:
          name: test-plan
          path: ${{ steps.plan.outputs.html }}

  everything:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: deno run -A scripts/ship/try_command.ts sh "$GITHUB_WORKSPACE/scripts/bin/impactweave"
