name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - uses: mamba-org/setup-micromamba@v2
      - name: The tag is the version
        run: test "$GITHUB_REF_NAME" = "v$(jq -r .version deno.json)"
      - run: .ci/run
      - run: deno task build
      - uses: actions/upload-artifact@v6
        with:
          name: dist
          path: dist

  try:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-15-intel, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - name: Install this system's binary as a user would, and plan with it
        run: |
          here=$(pwd -W 2>/dev/null || pwd)
          sh dist/install.sh "file:///${here#/}/dist" "$here/bin"
          deno run -A scripts/ship/try_command.ts "$here/bin/impactweave"

  publish:
    needs: try
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
      id-token: write
      attestations: write
    steps:
      - uses: actions/checkout@v7
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - uses: actions/attest@v4
        with:
          subject-checksums: dist/SHA256SUMS
      - run: deno publish
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file docs/changelog.md
        env:
          GH_TOKEN: ${{ github.token }}
