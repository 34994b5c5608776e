#!/bin/sh
# Compares `slotsmith run` with native execution on Csmith programs, by their checksums.
# usage: crosscheck-csmith.sh SLOTSMITH COUNT FIRST_SEED, with LLVM's tools on PATH
set -eu
[ $# -eq 3 ] || { echo "usage: $0 SLOTSMITH COUNT FIRST_SEED" >&2; exit 2; }
slotsmith=$(realpath "$1") count=$2 first=$3
headers=${CSMITH_INCLUDE:-/usr/include/csmith}
least_percent=95
fuel=4000000000 # about what native code does in the second that it gets

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap 'exit 2' INT TERM
cd "$folder" # csmith leaves a file in the working directory

# Csmith takes the addresses of packed members, and an access through one is misaligned.
is_misaligned_natively() {
  clang -O0 -w -I"$headers" -fsanitize=alignment -fsanitize-trap=alignment program.c -o checked &&
    ! (prlimit --cpu=10 --core=0 ./checked; exit $?) > /dev/null 2>&1
}

agreed=0 disagreed=0 unjudged=0 endless=0 undefined=0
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
  "$slotsmith" run --fuel "$fuel" program.mlir > output 2> errors || status=$?
  if [ "$status" -eq 3 ] && grep -q 'source-ub.*misaligned' errors && is_misaligned_natively; then
    undefined=$((undefined + 1))
    echo "  csmith seed $seed has UB, and UBSan agrees: $(tail -n 1 errors)"
  elif [ "$status" -eq 3 ]; then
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
  "$undefined with UB, $endless set aside that do not end natively in 1 s"
[ "$ending" -eq 0 ] ||
  echo "  $((100 * (ending - unjudged) / ending))% of those that end without UB are judged; $least_percent% must be"
[ "$disagreed" -eq 0 ] && [ $((100 * (ending - unjudged))) -ge $((least_percent * ending)) ]
