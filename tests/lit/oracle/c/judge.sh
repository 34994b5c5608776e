#!/usr/bin/env bash
# Holds the oracle to a C file's native answer, the int that its `answer` function returns, and has
# it judge the promotion passes on the file. Prints the verdicts on the unoptimized code.
# Usage: judge.sh SLOTSMITH FILE SCRATCH_PREFIX
set -euo pipefail
slotsmith=$1 file=$2 scratch=$3

clang -w -x c - "$file" -o "$scratch.native" <<<'
  int printf(const char *, ...), answer(void);
  int main(void) { printf("%d\n", answer()); }'
"$scratch.native" >"$scratch.expected"

judge() {
  clang "$@" -S -emit-llvm "$file" -o - | mlir-translate --import-llvm -o "$scratch.mlir"
  "$slotsmith" run --entry answer "$scratch.mlir" | diff "$scratch.expected" -
  "$slotsmith" check --json --pipeline canonicalize,sroa,mem2reg "$scratch.mlir"
}

judge -O0
# These bring lifetime and debug intrinsics, and the optimizer's flags and attributes.
judge -O1 -g -Xclang -disable-llvm-passes >&2
judge -O2 >&2
