#!/usr/bin/env bash
# Fails when a folder includes one above it, or includes by a path that is not from the root.
# Usage: check-layers.sh FOLDER...     lowest first
set -euo pipefail

status=0
allowed=
for layer in "$@"; do
  allowed+="${allowed:+|}$layer"
  [[ -d $layer ]] || continue
  if grep -rnE '^\s*#\s*include\s*"' "$layer" | grep -vE "include\s*\"($allowed)(/\w[^/\"]*)+\"" >&2; then
    echo "error: $layer/ may include only ${allowed//|/\/, }/, by paths from the root" >&2
    status=1
  fi
done
exit $status
