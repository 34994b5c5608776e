#!/usr/bin/env bash
# Has each planted fault stand in for a real pass, and requires a red gate with a reduced case.
# A shorter gate runs the first cases of a longer one, so most faults need only a short one.
# The last try has the whole gate on the fault's own profile.
# Usage: gate_mutants.sh BUILD [FAULT...]      BASELINES names a folder that keeps the baselines.
set -euo pipefail
build=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
baselines=${BASELINES:-$work}

# The faults are meant for generated programs. This file stands for the corpus, whose regression
# would be shown in place of theirs.
printf '// pipeline: cse\nfunc.func @f() {\n  return\n}\n' > "$baselines/empty.mlir"

# FAULT PASS OPTION: prints the first regression, if the gate is red.
gate() {
  local command=("$build/slotsmith-mutants" gate "$3" "$baselines/empty.mlir") status=0
  [[ -e $baselines/$3 ]] || "${command[@]}" --record "$baselines/$3" &> /dev/null
  SLOTSMITH_STAND_IN=$2=$1 "${command[@]}" --baseline "$baselines/$3" > "$work/out" || status=$?
  ((status == 1)) || return
  awk -v pass="$2:" '$1 == "regression:" { name = $4 == pass && $5 == "case" ? $2 " in " $4 " case " $6 : "" }
    name && /^  reduced to/ { print name ", reduced to " $3 " ops"; found = 1; exit } END { exit !found }' "$work/out"
}

green=0
while IFS=$'\t' read -r fault kind profile _; do
  [[ $kind != control && ($# -eq 0 || " $* " == *" $fault "*) ]] || continue
  pass=mem2reg
  [[ $profile != affine ]] || pass=affine-scalrep
  for option in --cases={2000,14000,70000} "--profile=$profile"; do
    if result=$(gate "$fault" "$pass" "$option" < /dev/null); then break; fi
  done
  [[ -n $result ]] || green=$((green + 1))
  printf '%-23s %-16s %s\n' "$fault" "$option" "${result:-NOT RED}"
done < <("$build/list-faults")
((green == 0))
