#!/usr/bin/env bash
# A build must fail on the files whose `// fails on:` line names it, and on no other.
# Usage: fails-on.sh SLOTSMITH NAME COMPILER FILE...
set -uo pipefail
failures=0
for file in "${@:4}"; do
  expected=0
  grep -q "^// fails on:.*\b$2\b" "$file" && expected=1
  "$1" check "$file" --opt "$3"
  status=$?
  ((status == expected)) || { echo "$file: status $status on $2" >&2 && failures=1; }
done
exit "$failures"
