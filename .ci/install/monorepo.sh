#!/usr/bin/env bash
# pytest and a browser, for the test that runs the commands of fixtures/monorepo.
set -euo pipefail

python3 -m pytest --version >/dev/null 2>&1 || python3 -m pip install --quiet pytest

if ! command -v chromium >/dev/null; then
  sudo=$(command -v sudo || true)
  $sudo apt-get update -qq
  $sudo apt-get install -y -qq --no-install-recommends chromium
fi
