#!/usr/bin/env bash
# For `git bisect run`: builds the checked-out commit, and judges a case with its tool.
# Usage: bisect.sh [--fix] CASE TOOL BUILD_COMMAND [OPTION OF CHECK]...
# A commit is bad when the case has a finding; with --fix, when it has none. It is skipped when the
# build fails or nothing is judged. A mistake that would spoil every commit ends the bisection.
set -uo pipefail
readonly skip=125 abort=128
slotsmith=${SLOTSMITH:-slotsmith} passes=0 fails=1
[[ ${1:-} == --fix ]] && passes=1 fails=0 && shift

give_up() {
  echo "bisect.sh: $1" >&2
  exit $abort
}

(($# >= 3)) || give_up "usage: bisect.sh [--fix] CASE TOOL BUILD_COMMAND [OPTION OF CHECK]..."
case=$1 tool=$2 build=$3
shift 3
[[ -r $case ]] || give_up "cannot read $case"
command -v "$slotsmith" >/dev/null || give_up "cannot find $slotsmith; set SLOTSMITH to its path"

bash -c "$build" || exit $skip
"$slotsmith" check "$case" --opt "$tool" "$@"
case $? in
0) exit $passes ;;
1) exit $fails ;;
2 | 3) exit $skip ;; # this commit's tool does not start, or lacks the pass or the syntax
*) give_up "slotsmith itself failed" ;;
esac
