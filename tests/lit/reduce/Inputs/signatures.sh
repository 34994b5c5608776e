#!/usr/bin/env bash
# Prints the final signature of each miscompile in a folder, after the file's name.
set -euo pipefail
cd "$2"
grep -l '^// verdict: miscompile' -- *.mlir | LC_ALL=C sort | while read -r file; do
  if grep -q 'fir\.' "$file"; then
    continue
  fi
  echo "$file $("$1" reduce "$file" --json | grep -o '"signature":"[^"]*"' | cut -d'"' -f4)"
done
