#!/usr/bin/env bash
# Measures cases a second of wall time on one core: each compiler that --opt takes, against the
# linked MLIR. Starts, failures and reductions are all charged.
# Usage: compilers.sh SLOTSMITH SECONDS COMPILER...
set -euo pipefail
# shellcheck source=tools/bench/rates.sh
source "${BASH_SOURCE[0]%/*}/rates.sh"

linked=$(rate 1)
printf 'cases a second on one core, in campaigns of %s s:\n  %-28s %6d\n' "$seconds" linked "$linked"
for compiler in "${@:3}"; do
  compare "${compiler##*/}" "$(rate 1 --opt "$compiler")" "$linked"
done
