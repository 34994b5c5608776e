#!/usr/bin/env bash
# Prints docs/known-bugs.md: its text up to "## The list", then tables from the corpus's headers.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C
sed '/^## The list$/q' docs/known-bugs.md
awk -f scripts/known_bugs.awk corpus/failing/*.mlir
