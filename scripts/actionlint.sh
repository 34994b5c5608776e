#!/usr/bin/env bash
# Runs actionlint, which Debian does not package: from PATH, else from conda-forge, else not at all.
# Usage: actionlint.sh FOLDER WORKFLOW...     FOLDER is where it may be installed.
set -euo pipefail
folder=$1
shift
PATH=$PATH:$folder/bin
if ! command -v actionlint >/dev/null && command -v micromamba >/dev/null; then
  micromamba create --quiet --yes --prefix "$folder" --override-channels -c conda-forge actionlint >&2 || true
fi
if command -v actionlint >/dev/null; then
  exec actionlint "$@"
fi
echo "notice: the workflows are NOT checked: actionlint is not on PATH, and micromamba could not supply it" >&2
