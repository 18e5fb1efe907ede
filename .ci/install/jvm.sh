#!/usr/bin/env bash
# A JDK, Maven and Gradle, for the tests that run the JVM's commands. Maven and Gradle fetch JUnit and Kotlin themselves.
set -euo pipefail

if ! command -v mvn >/dev/null || ! command -v javac >/dev/null; then
  sudo=$(command -v sudo || true)
  $sudo apt-get update -qq
  $sudo apt-get install -y -qq default-jdk-headless maven
fi

# Debian's Gradle predates JUnit 5.
prefix="${XDG_CACHE_HOME:-$HOME/.cache}/impactweave/gradle"
if [[ ! -x "$prefix/bin/gradle" ]] && ! command -v gradle >/dev/null; then
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge --no-deps gradle=9.3.1
fi
