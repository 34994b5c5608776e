#!/usr/bin/env bash
# Holds every .mlir file under a folder to its own `// verdict:`, `// returns:` and `// leaves:` lines.
# Usage: corpus.sh SLOTSMITH FOLDER
set -uo pipefail
shopt -s globstar nullglob
slotsmith=$1
files=("$2"/**/*.mlir)
failures=0

stated() { sed -n "s|^// $1: *||p" "$file"; }

fail() {
  printf '%s: %s\n' "$file" "$1" >&2
  failures=$((failures + 1))
}

# A file's verdict is that of its worst function, so a finding outranks all else.
check_verdict() {
  local expected output status verdicts findings
  expected=$(stated verdict)
  [[ -n $expected ]] || { fail "no verdict line" && return; }
  [[ $expected =~ crash|invalid-ir ]] && expected+='|crash|invalid-ir'
  output=$("$slotsmith" check --json "$file")
  status=$?
  [[ -z ${WITH_ASSERTIONS-} || ! $output =~ assertion\ in|UNREACHABLE\ in ]] || expected+='|crash'
  verdicts=$(grep -oE '"verdict": ?"[a-z-]+"' <<<"$output" | cut -d'"' -f4)
  findings=$(grep -xE 'miscompile|invalid-ir|crash|hang' <<<"$verdicts")
  if [[ -n $findings ]]; then
    verdicts=$findings
    ((status == 1)) || fail "a finding, but exit status $status"
  else
    verdicts=$(grep -vx ok <<<"$verdicts") || verdicts=ok
    ((status == 0 || status == 3)) || fail "no finding, but exit status $status"
  fi
  if grep -qvxE "$expected" <<<"$verdicts"; then
    fail "expected the verdict $expected, got: $output"
  fi
}

check_result() {
  local expected actual
  expected=$(stated returns)
  [[ -n $expected ]] || return
  actual=$("$slotsmith" run "$file" | paste -sd' ') || fail "run failed"
  [[ $actual == "$expected" ]] || fail "expected the result $expected, got: $actual"
}

# "2 affine.load, 0 memref.alloca": how many of each op the passes' output has.
check_leftovers() {
  local expected output pins pin count op actual
  expected=$(stated leaves)
  [[ -n $expected ]] || return
  output=$("$slotsmith" opt "$file") || fail "opt failed"
  IFS=, read -ra pins <<<"$expected"
  for pin in "${pins[@]}"; do
    read -r count op <<<"$pin"
    grep -v '^ *//' "$file" | grep -wF -- "$op" >/dev/null || fail "the input has no $op"
    actual=$(grep -cwF -- "$op" <<<"$output")
    [[ $actual == "$count" ]] || fail "expected $count $op to be left, got $actual"
  done
}

needs_absent_flang() {
  grep -qF 'fir.' "$file" && [[ $("$slotsmith" run "$file" 2>&1) == *"built without flang"* ]]
}

lacks_test_pass() {
  [[ $(stated pipeline) == *test-* && $("$slotsmith" opt "$file" 2>&1) == *"unknown pass 'test-"* ]]
}

for file in "${files[@]}"; do
  if needs_absent_flang; then
    echo "$file: skipped, since this build cannot read FIR"
    continue
  fi
  if lacks_test_pass; then
    echo "$file: skipped, since this build lacks upstream's test passes"
    continue
  fi
  if [[ -n ${UNDER_ASAN-}${WITH_ASSERTIONS-} && $(stated needs) == "the reuse of freed memory" ]]; then
    echo "$file: skipped, since this build uses freed memory in another way"
    continue
  fi
  check_verdict
  check_result
  check_leftovers
done
echo "${#files[@]} files, $failures failures"
((${#files[@]} > 0 && failures == 0))
