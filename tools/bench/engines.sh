#!/usr/bin/env bash
# Measures cases a second of wall time: two workers against one, and each engine against the native.
# Usage: bench_engines.sh SLOTSMITH SECONDS
set -euo pipefail
export LC_ALL=C
slotsmith=$1 seconds=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

# ENGINE JOBS. A run has as many cores as workers, so its engines and reductions are charged to it.
rate() {
  taskset -c "$(printf '%s\n' "${cores[@]:0:$2}" | paste -sd,)" "$slotsmith" fuzz --profile memref --pipeline mem2reg \
    --size 100 --seed 1 --time "${seconds}s" --engine "$1" --jobs "$2" --db "$folder/$1-$2.db" \
    --fail-on none --json 2> /dev/null | tail -n 1 | awk -F'[:,]' '{ printf "%.0f", $2 / $4 }'
}

# NAME RATE BASE
compare() { awk "BEGIN { printf \"  %-22s %6d, %.2f times\n\", \"$1\", $2, $2 / $3 }"; }

mapfile -t cores < <(taskset -pc $$ | sed 's/.*: //' | tr ',' '\n' | awk -F- '{ for (i = $1; i <= $NF; i++) print i }')
one=$(rate native 1) two=$(rate native 2)
echo "cases a second, in campaigns of $seconds s:"
printf '  %-22s %6d\n' 'native, one worker' "$one"
compare 'native, two workers' "$two" "$one"
for engine in libfuzzer afl; do
  if [[ -x ${slotsmith%/*}/slotsmith-$engine ]]; then
    compare "$engine, two workers" "$(rate "$engine" 2)" "$two"
  else
    echo "  $engine is not built"
  fi
done
