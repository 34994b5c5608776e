#!/usr/bin/env bash
# Measures the reducer on generated failures, and mlir-reduce and C-Vise on the first few of them.
# Usage: reduce.sh SLOTSMITH FAILURES RIVAL_CASES RIVAL_SECONDS
set -euo pipefail
slotsmith=$(realpath "$1") failures=$2 rival_cases=$3 rival_seconds=$4
hang=$(realpath "${0%/*}/hang.mlir")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

field() { grep -o "\"$1\":[^,]*" "$2" | head -n 1 | cut -d: -f2 | tr -d '"'; }
median() { sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'; }
count_ops() { mlir-opt --allow-unregistered-dialect --mlir-print-op-generic "$1" | grep -c '"[a-z_]*\.[a-z_.0-9]*"('; }

# Takes turns between profiles and verdicts, one case a bug.
collect() {
  "$slotsmith" fuzz --seed 1 --cases 3000 --size 220 --cpu-limit 1s --fail-on none --db bugs.db > /dev/null 2>&1
  sqlite3 bugs.db "SELECT id FROM (
      SELECT id, row_number() OVER (PARTITION BY profile, verdict ORDER BY id) AS turn
      FROM cases WHERE id IN (SELECT min(id) FROM cases WHERE ops BETWEEN 100 AND 500 GROUP BY bug, profile))
    ORDER BY turn, id LIMIT $failures - 1" > ids
  while read -r id; do
    sqlite3 bugs.db "SELECT ir FROM cases WHERE id = $id" > "$id.mlir"
    echo "$id $(sqlite3 bugs.db "SELECT profile FROM cases WHERE id = $id")"
  done < ids > cases
  # Hangs are too rare to wait for.
  cp "$hang" hang.mlir
  echo 'hang views' >> cases
}

# Asked of the oracle afresh, without passes, and on four times the inputs that the reducer tries.
has_ub() {
  { "$slotsmith" check "$1" --pipeline 'builtin.module()' --inputs 64 --json 2> /dev/null || true; } > ub.json
  grep -q "$2" ub.json
}

# A pass that crashes does so whatever its arguments, so there only UB on all inputs counts.
gained_ub() {
  local sign='"verdict":"source-ub"'
  [ "$2" != miscompile ] || sign=source-ub
  has_ub "$1.small" "$sign" && ! has_ub "$1.mlir" "$sign"
}

reduce_all() {
  while read -r id profile; do
    "$slotsmith" reduce "$id.mlir" --cpu-limit 1s --json -o "$id.small" > "$id.json" 2> /dev/null
    echo "$id $profile $(field verdict "$id.json")" \
      "$(field ops_before "$id.json") $(field ops "$id.json") $(field seconds "$id.json")"
  done < cases > results
  echo "reducer: $(wc -l < results) failures of 100 to 500 ops"
  for column in 2 3; do
    echo " $(cut -d' ' -f"$column" results | sort | uniq -c | tr -s ' \n' ' ')"
  done
  echo "  median: $(cut -d' ' -f4 results | median) ops to $(cut -d' ' -f5 results | median)," \
    "in $(cut -d' ' -f6 results | median) s"
  local gained=0
  while read -r id _ verdict _; do
    if gained_ub "$id" "$verdict"; then
      gained=$((gained + 1))
      cat "$id.small"
    fi
  done < results
  echo "  gained undefined behaviour: $gained"
}

# All three tools get the same question: does the oracle still call it a miscompile?
write_tests() {
  local check
  printf -v check '%q check --inputs 4 --pipeline %q' "$slotsmith" "$(sed -n 's|^// pipeline: ||p' "$1")"
  printf '#!/bin/bash\n%s case.mlir 2> /dev/null | grep -q ": miscompile"\n' "$check" > for-cvise.sh
  # shellcheck disable=SC2016 # "$1" is the written script's own
  printf '#!/bin/bash\n! %s "$1" 2> /dev/null | grep -q ": miscompile"\n' "$check" > for-mlir-reduce.sh
  chmod +x for-cvise.sh for-mlir-reduce.sh
}

# NAME OUR_SECONDS COMMAND...: the command leaves its result in case.mlir.
race() {
  local name=$1 ours=$2 start=$EPOCHREALTIME status=0
  shift 2
  timeout "$rival_seconds" "$@" > /dev/null 2>&1 || status=$?
  awk -v name="$name" -v ops="$(count_ops case.mlir 2> /dev/null || true)" -v status="$status" -v ours="$ours" \
    -v start="$start" -v end="$EPOCHREALTIME" 'BEGIN {
      printf "    %-12s %4d ops in %6.2f s, %.0f times as long%s\n", name, ops, end - start, (end - start) / ours,
        status == 124 ? " (stopped)" : status ? " (failed)" : "" }'
}

race_rivals() {
  # mlir-reduce cannot read FIR.
  awk '$2 != "fir" && $3 == "miscompile"' results | awk -v count="$rival_cases" 'NR <= count' |
    while read -r id profile _ before after seconds; do
      echo "  a miscompile of $before ops from profile $profile"
      printf '    %-12s %4d ops in %6.2f s\n' slotsmith "$after" "$seconds"
      write_tests "$id.mlir"
      cp "$id.mlir" case.mlir
      race mlir-reduce "$seconds" mlir-reduce "$id.mlir" -o case.mlir \
        --reduction-tree="traversal-mode=0 test=$PWD/for-mlir-reduce.sh" < /dev/null
      cp "$id.mlir" case.mlir
      if command -v cvise > /dev/null; then
        race C-Vise "$seconds" cvise --not-c --n "$(nproc)" ./for-cvise.sh case.mlir < /dev/null
      else
        echo "    C-Vise is not installed (Debian: cvise)"
      fi
    done
}

collect
reduce_all
race_rivals
