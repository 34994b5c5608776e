#!/usr/bin/env bash
# Prints the man page or a shell's completion. They are made from the program's own help, which
# comes from its tables of commands and options, so they cannot fall behind.
# Usage: manual.sh SLOTSMITH man|bash|zsh
set -euo pipefail

if [[ $# != 2 || ! $2 =~ ^(man|bash|zsh)$ ]]; then
  echo "usage: manual.sh SLOTSMITH man|bash|zsh" >&2
  exit 2
fi

version=$("$1" --version)
overview=$("$1" --help)
mapfile -t commands < <(sed -n 's/^  \([a-z][a-z-]*\) .*/\1/p' <<<"$overview")
{
  echo "$overview"
  for command in "${commands[@]}"; do
    echo "@command $command"
    "$1" "$command" --help
  done
} | awk -v format="$2" -v version="${version%%,*}" -f "${BASH_SOURCE[0]%/*}/manual.awk"
