#!/usr/bin/env bash
# PHPUnit, RSpec, Minitest and Bundler, for the tests that run their commands.
set -euo pipefail

if ! command -v phpunit >/dev/null || ! command -v rspec >/dev/null || ! command -v bundle >/dev/null; then
  sudo=$(command -v sudo || true)
  $sudo apt-get update -qq
  $sudo apt-get install -y -qq --no-install-recommends phpunit ruby-rspec ruby-minitest ruby-bundler
fi
