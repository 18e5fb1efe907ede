#!/usr/bin/env bash
# The linters of workflows and shell scripts, and the shells whose completions are tested. Chromium is monorepo.sh's.
set -euo pipefail

prefix="${XDG_CACHE_HOME:-$HOME/.cache}/impactweave/linters"
[[ -x "$prefix/bin/actionlint" && -x "$prefix/bin/shellcheck" ]] ||
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge actionlint shellcheck

if ! command -v zsh >/dev/null || ! command -v fish >/dev/null; then
  sudo=$(command -v sudo || true)
  $sudo apt-get update -qq
  $sudo apt-get install -y -qq --no-install-recommends zsh fish
fi
