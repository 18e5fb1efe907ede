#!/bin/sh
# Installs a release's binary, if its checksum is right.
set -eu

fail() {
  printf 'error: %s\n' "$1" >&2
  exit 2
}

main() {
  source=${1:-${IMPACTWEAVE_REPOSITORY:-}}
  folder=${2:-$HOME/.local/bin}
  case $source in
    '') fail "Usage: install.sh OWNER/NAME[@TAG] | URL [FOLDER]" ;;
    *://*) url=${source%/} ;;
    */*@*) url=https://github.com/${source%@*}/releases/download/${source#*@} ;;
    */*) url=https://github.com/$source/releases/latest/download ;;
    *) fail "Cannot install from \"$source\": it is neither OWNER/NAME nor a URL" ;;
  esac

  suffix=
  case "$(uname -s) $(uname -m)" in
    'Linux x86_64') target=x86_64-unknown-linux-gnu ;;
    'Linux aarch64' | 'Linux arm64') target=aarch64-unknown-linux-gnu ;;
    'Darwin x86_64') target=x86_64-apple-darwin ;;
    'Darwin arm64') target=aarch64-apple-darwin ;;
    MINGW*x86_64 | MSYS*x86_64 | CYGWIN*x86_64) target=x86_64-pc-windows-msvc suffix=.exe ;;
    *) fail "There is no binary for $(uname -s) on $(uname -m): use Deno and the offline archive" ;;
  esac
  if ldd --version 2>&1 | grep -q musl; then
    fail "There is no binary for musl, as on Alpine: use Deno and the offline archive"
  fi
  name=impactweave-$target$suffix

  # Beside its destination, so that the last step is one rename.
  mkdir -p "$folder"
  work=$(mktemp -d "$folder/.impactweave.XXXXXX")
  trap 'rm -rf "$work"' EXIT
  for file in SHA256SUMS "$name"; do
    curl --fail --silent --show-error --location --proto-redir =https --output "$work/$file" "$url/$file" ||
      fail "Cannot download $url/$file"
  done

  expected=$(awk -v name="$name" '$2 == name { print $1 }' "$work/SHA256SUMS")
  [ -n "$expected" ] || fail "Cannot check $name: SHA256SUMS does not list it"
  if command -v sha256sum >/dev/null; then actual=$(sha256sum <"$work/$name"); else actual=$(shasum -a 256 <"$work/$name"); fi
  [ "${actual%% *}" = "$expected" ] || fail "Cannot install $name: its checksum is wrong"

  chmod 755 "$work/$name"
  mv -f "$work/$name" "$folder/impactweave$suffix"
  printf 'Installed %s\n' "$folder/impactweave$suffix"
}

# A download that was cut short runs nothing.
main "$@"
