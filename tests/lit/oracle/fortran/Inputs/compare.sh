#!/usr/bin/env bash
# Usage: compare.sh SLOTSMITH FILE.f90 SCRATCH
# The file's function `answer` must run to the answer of native code, in FIR and in HLFIR, and each
# of its functions must be judged. fir-memref-dataflow-opt really breaks some: `answer` is ok exactly
# when it does not.
set -euo pipefail
slotsmith=$1 source=$2 scratch=$3
rm -rf "$scratch"
mkdir -p "$scratch"
cd "$scratch"

printf '%s\n' 'integer, external :: answer' 'print "(i0)", answer()' end > main.f90
flang -ffp-contract=off "$source" main.f90 -o native
./native > expected
flang -fc1 -ffp-contract=off -emit-fir "$source" -o before.mlir
# A broken loop may never end, so an output gets only the fuel that is enough for the input.
answer() { "$slotsmith" run "$1" --entry _QPanswer --fuel 1000000; }
answer before.mlir | diff expected -
flang -fc1 -ffp-contract=off -emit-hlfir "$source" -o high.mlir
answer high.mlir | diff expected -
"$slotsmith" check high.mlir --pipeline canonicalize,cse --entry _QPanswer | grep -F ': ok '

# Usage: judge PIPELINE PATTERN, where each function's line must match the pattern.
judge() {
  "$slotsmith" opt before.mlir --pipeline "$1" > after.mlir
  "$slotsmith" check before.mlir --pipeline "$1" --json > verdicts || (($? == 1))
  cat verdicts
  if grep -vqE "$2" verdicts; then
    exit 1
  fi
  local verdict='(miscompile|unsupported)'
  if answer after.mlir 2> /dev/null | cmp -s expected -; then
    verdict=ok
  fi
  grep -qE "\"_QPanswer\",\"verdict\":\"$verdict\"" verdicts
}

judge mem2reg '"verdict":"ok"'
judge simplify-fir-operations,cfg-conversion,mem2reg '"verdict":"ok"'
if fir-opt --fir-memref-dataflow-opt before.mlir > /dev/null 2>&1; then
  judge fir-memref-dataflow-opt '"verdict":"(ok|miscompile)"|after the passes, '
else
  "$slotsmith" check before.mlir --pipeline fir-memref-dataflow-opt --json > verdicts || (($? == 1))
  grep -E '"verdict":"(crash|invalid-ir)"' verdicts
fi
