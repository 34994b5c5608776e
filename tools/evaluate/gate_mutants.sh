#!/usr/bin/env bash
# Has each planted fault stand in for a real pass, and requires a red gate with a reduced case.
# A shorter gate runs the first cases of a longer one, so most faults need only a short one.
# Usage: gate_mutants.sh BUILD [FAULT...]      BASELINES names a folder that keeps the baselines.
set -euo pipefail
build=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
baselines=${BASELINES:-$work}

# FAULT PASS CASES: prints the first regression, if the gate is red.
gate() {
  local size=(--cases "$3") status=0
  [[ $3 != default ]] || size=()
  [[ -e $baselines/$3 ]] || "$build/slotsmith-mutants" gate "${size[@]}" --record "$baselines/$3" &> /dev/null
  SLOTSMITH_STAND_IN=$2=$1 "$build/slotsmith-mutants" gate "${size[@]}" --baseline "$baselines/$3" > "$work/out" || status=$?
  ((status == 1)) || return
  # The faults are meant for generated programs, so a file of the corpus does not count.
  awk -v pass="$2:" '$1 == "regression:" { name = $4 == pass && $5 == "case" ? $2 " in " $4 " case " $6 : "" }
    name && /^  reduced to/ { print name ", reduced to " $3 " ops"; found = 1; exit } END { exit !found }' "$work/out"
}

green=0
while IFS=$'\t' read -r fault kind profile _; do
  [[ $kind != control && ($# -eq 0 || " $* " == *" $fault "*) ]] || continue
  pass=mem2reg
  [[ $profile != affine ]] || pass=affine-scalrep
  for cases in 2000 14000 default; do
    if result=$(gate "$fault" "$pass" "$cases" < /dev/null); then break; fi
  done
  [[ -n $result ]] || green=$((green + 1))
  printf '%-23s %-8s %s\n' "$fault" "$cases" "${result:-NOT RED}"
done < <("$build/list-faults")
((green == 0))
