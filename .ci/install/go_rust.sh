#!/usr/bin/env bash
# Go and Cargo, for the tests that run their commands.
set -euo pipefail

tools="${XDG_CACHE_HOME:-$HOME/.cache}/impactweave"
install() {
  local program=$1 package=$2
  command -v "$program" >/dev/null || [[ -x "$tools/$program/bin/$program" ]] ||
    micromamba create --yes --quiet --prefix "$tools/$program" --channel conda-forge "$package"
}

install go go-nocgo
install cargo rust
