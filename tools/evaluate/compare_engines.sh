#!/usr/bin/env bash
# Compares the engines at equal CPU time: each run has one core, for all its processes.
# Usage: compare_engines.sh BUILD SECONDS FAULT...
set -euo pipefail
export LC_ALL=C
here=${0%/*}

# BUILD SECONDS FAULTS ENGINE SEED: prints one row.
run_once() {
  local build=$1 seconds=$2 faults=$3 engine=$4 seed=$5 blocks cases bugs times
  local pinned=(taskset -c "$CORE")
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  blocks=$("${pinned[@]}" "$build/slotsmith" coverage --engine "$engine" --seed "$seed" --time "${seconds}s" \
    --db "$folder/bugs.db" --json 2> /dev/null | tail -n 1 | grep -o '"net":{"reached":[0-9]*' | cut -d: -f3)
  cases=$(sqlite3 "$folder/bugs.db" 'SELECT cases FROM campaigns')
  bugs=$(sqlite3 "$folder/bugs.db" 'SELECT count(*) FROM bugs WHERE reduced')
  # shellcheck disable=SC2086 # no fault's name holds a space
  times=$({ "${pinned[@]}" "$here/mutants.sh" -e "$engine" -s "$seed" -t "$((seconds / 2))s" "$build" $faults || true; } |
    awk '$2 == "rare" { printf " %7s", /MISSED/ ? "missed" : $4 }')
  printf '%-10s %4d %8d %7d %5d %s\n' "$engine" "$seed" "$cases" "$blocks" "$bugs" "$times"
}

if [[ $1 == --once ]]; then
  run_once "${@:2}"
  exit
fi
echo "engine     seed    cases  blocks  bugs  seconds to ${*:3}"
for seed in 1 2 3; do
  printf '%s %s\n' native "$seed" libfuzzer "$seed" afl "$seed"
done | xargs -L 1 -P "$(nproc)" --process-slot-var=CORE "$0" --once "$1" "$2" "${*:3}" | sort
