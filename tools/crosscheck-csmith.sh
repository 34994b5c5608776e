#!/bin/sh
# Compares `slotsmith run` with native execution on Csmith programs, by their checksums.
# usage: crosscheck-csmith.sh SLOTSMITH COUNT FIRST_SEED, with LLVM's tools on PATH
set -eu
[ $# -eq 3 ] || { echo "usage: $0 SLOTSMITH COUNT FIRST_SEED" >&2; exit 2; }
slotsmith=$(realpath "$1") count=$2 first=$3
headers=${CSMITH_INCLUDE:-/usr/include/csmith}
least_percent=95

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'exit 2' INT TERM
cd "$folder" # csmith leaves a file in the working directory

agreed=0 disagreed=0 unjudged=0 endless=0
for seed in $(seq "$first" $((first + count - 1))); do
  csmith --seed "$seed" --no-argc > program.c
  clang -O0 -w -I"$headers" -S -emit-llvm program.c -o program.ll
  clang -O0 -w program.ll -o program
  if ! native=$( (prlimit --cpu=1 --core=0 ./program; exit $?) 2> /dev/null); then
    endless=$((endless + 1))
    continue
  fi
  mlir-translate --import-llvm program.ll -o program.mlir 2> import.log || { cat import.log; exit 2; }
  status=0
  "$slotsmith" run program.mlir > output 2> errors || status=$?
  if [ "$status" -eq 3 ]; then
    unjudged=$((unjudged + 1))
    echo "  csmith seed $seed not judged: $(tail -n 1 errors)"
  elif [ "$status" -eq 0 ] && grep -qxF "$native" output; then
    agreed=$((agreed + 1))
  else
    disagreed=$((disagreed + 1))
    echo "DISAGREEMENT: csmith seed $seed: native '$native', interpreted '$(cat output errors | head -n 1)'"
  fi
done

ending=$((agreed + disagreed + unjudged))
echo "csmith: $count programs, $agreed agree, $disagreed disagree, $unjudged not judged," \
  "$endless set aside that do not end natively in 1 s"
[ "$ending" -eq 0 ] ||
  echo "  $((100 * (ending - unjudged) / ending))% of those that end are judged; $least_percent% must be"
[ "$disagreed" -eq 0 ] && [ $((100 * (ending - unjudged))) -ge $((least_percent * ending)) ]
