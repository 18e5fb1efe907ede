#!/usr/bin/env bash
# The JavaScript test runners, for the tests that run their commands. Playwright needs no browser for them.
set -euo pipefail

prefix="${XDG_CACHE_HOME:-$HOME/.cache}/impactweave/javascript"
[[ -x "$prefix/node_modules/.bin/vitest" && -x "$prefix/node_modules/.bin/pnpm" ]] ||
  npm install --silent --no-audit --no-fund --prefix "$prefix" vitest@3 vite@6 jest@29 mocha@11 @playwright/test@1 pnpm@9
