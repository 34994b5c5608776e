#!/usr/bin/env bash
# Measures cases a second of wall time: two workers against one, and each engine against the native.
# Usage: engines.sh SLOTSMITH SECONDS
set -euo pipefail
# shellcheck source=tools/bench/rates.sh
source "${BASH_SOURCE[0]%/*}/rates.sh"

one=$(rate 1) two=$(rate 2)
echo "cases a second, in campaigns of $seconds s:"
printf '  %-28s %6d\n' 'native, one worker' "$one"
compare 'native, two workers' "$two" "$one"
for engine in libfuzzer afl; do
  if [[ -x ${slotsmith%/*}/slotsmith-$engine ]]; then
    compare "$engine, two workers" "$(rate 2 --engine "$engine")" "$two"
  else
    echo "  $engine is not built"
  fi
done
