#!/usr/bin/env bash
# CMake, a compiler, GoogleTest and Catch2, for the test that runs CTest's commands.
set -euo pipefail

packages=(cmake make g++ libgtest-dev catch2)
if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
  sudo=$([[ $EUID -eq 0 ]] || echo sudo)
  $sudo apt-get update --quiet
  $sudo apt-get install --yes --quiet "${packages[@]}"
fi
