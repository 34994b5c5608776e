#!/usr/bin/env bash
# Exports a failure, and checks with lit and the stock tools that every file does what it claims.
# Usage: check-export.sh SLOTSMITH FOLDER ID|FILE [OPTION...]
set -euo pipefail
slotsmith=$1 folder=$2 failure=$3
shift 3

fail() {
  echo "$failure: $1" >&2
  exit 1
}

# sroa orders its new slots differently from run to run.
unordered() { sed 's/%[[:alnum:]_]*//g' | sort; }

run_lit() {
  cat >"$folder/lit.cfg" <<'CONFIG'
import lit.formats
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
CONFIG
  lit -j1 "$folder/$1" >"$folder/lit.log" 2>&1 || true
  grep -q "^$2: " "$folder/lit.log" || fail "lit does not say $2 for $1: $(cat "$folder/lit.log")"
}

summary=$("$slotsmith" export "$failure" "$folder" "$@") || fail "not exported, or not shown"
echo "$summary"
run_lit test.mlir FAIL
# No pass at all is the one fix at hand.
sed "1s/--pass-pipeline='[^']*'/--pass-pipeline='builtin.module()'/" "$folder/test.mlir" >"$folder/fixed.mlir"
run_lit fixed.mlir PASS

if [[ $summary != *": miscompile in "* ]]; then
  if "$folder/reproduce.sh" &>/dev/null; then
    grep -q 'the evidence is the output IR' "$folder/issue.md" || fail "reproduce.sh succeeds"
  fi
  exit 0
fi
diff -B <("$folder/reproduce.sh" | unordered) <(unordered <"$folder/output.mlir") ||
  fail "reproduce.sh prints other IR"
[[ -e $folder/run.sh ]] || exit 0
# Whether that shows depends on the heap.
if grep -q 'an access to freed memory' "$folder/issue.md"; then exit 0; fi
printed=$("$folder/run.sh" 2>&1) || true
[[ $printed == *"With them:"* ]] || fail "run.sh stops early"
right=${printed%%$'\n'With them:*}
[[ ${right#*$'\n'} != "${printed#*With them:$'\n'}" ]] || fail "run.sh prints the same twice"
