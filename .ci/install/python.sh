#!/usr/bin/env bash
# pytest and Django in an environment of their own, for the tests that run Python's commands and generated programs.
set -euo pipefail

prefix="${XDG_CACHE_HOME:-$HOME/.cache}/impactweave/python"
"$prefix/bin/python" -c 'import django, pytest' 2>/dev/null && exit
python3 -m venv "$prefix"
"$prefix/bin/python" -m pip install --quiet 'pytest>=8,<10' 'django>=4.2,<6'
