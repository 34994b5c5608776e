#!/usr/bin/env bash
# Runs a campaign against each planted fault until its first finding, reduces that, and prints a
# table. Fails if a fault is missed, is blamed on another pass, or if its reduced case does not
# tell it from its control.
set -euo pipefail
export LC_ALL=C

usage() {
  echo "usage: $0 [-s SEED] [-t TIME | -c CASES] [-j JOBS] [-e ENGINE] BUILD [FAULT...]" >&2
  exit 2
}

seed=1 limit=(--time 60s) jobs=() engine=native
while getopts s:t:c:j:e: option; do
  case $option in
    s) seed=$OPTARG ;;
    t) limit=(--time "$OPTARG") ;;
    c) limit=(--cases "$OPTARG") ;;
    j) jobs=(--jobs "$OPTARG") ;;
    e) engine=$OPTARG ;;
    *) usage ;;
  esac
done
shift $((OPTIND - 1))
(($#)) || usage
slotsmith=$1/slotsmith-mutants
faults=$("$1/list-faults" | awk -F'\t' '$2 != "control"')
shift

work=$(mktemp -d)
campaign=
trap '[[ -z $campaign ]] || kill "$campaign" 2>/dev/null; rm -rf "$work"' EXIT

# field KEY JSON: a number or a plain word. Inside a JSON string every quote is escaped.
field() {
  [[ $2 =~ [{,]\ ?\"$1\":\ ?\"?([^\",\}]*) ]] && echo "${BASH_REMATCH[1]}"
}

# hunt FAULT PROFILE: sets `finding` (empty when there is none), `seconds` and `cases`.
hunt() {
  local start=$EPOCHREALTIME line status=0
  finding='' cases=''
  mkfifo "$work/$1.lines"
  "$slotsmith" fuzz --json --profile "$2" --pipeline "cse,$1,cse" --seed "$seed" "${limit[@]}" \
    "${jobs[@]}" --engine "$engine" --db "$work/$1.db" >"$work/$1.lines" 2>"$work/$1.log" &
  campaign=$!
  while read -r line; do
    if [[ -z $finding ]]; then
      seconds=$(awk "BEGIN { printf \"%.2f\", $EPOCHREALTIME - $start }")
    fi
    if ! field id "$line" >/dev/null; then
      cases=$(field cases "$line")
    elif [[ -z $finding ]]; then
      finding=$line
      kill "$campaign" 2>/dev/null || true
    fi
  done <"$work/$1.lines"
  wait "$campaign" || status=$?
  campaign=
  if ((status > 1)); then
    cat "$work/$1.log" >&2
    echo "$0: the campaign against $1 ended with status $status" >&2
    exit 1
  fi
}

# reduced_size FAULT ID CONTROL: prints the ops of the reduced case, if it fails under the fault
# and not under the control.
reduced_size() {
  local small=$work/$1.mlir summary verdicts
  summary=$("$slotsmith" reduce "$2" --json --db "$work/$1.db" "${jobs[@]}" -o "$small" \
    2>"$work/$1.log") || return
  verdicts=$("$slotsmith" check --json "$small") && return 1
  [[ $verdicts =~ \"pass\":\ ?\"$1\" ]] || return
  # Status 3 is "not judged": a case for invalid IR may gain undefined behaviour as it shrinks.
  "$slotsmith" check --pipeline "$3" "$small" >/dev/null || (($? == 3)) || return
  field ops "$summary"
}

row() {
  printf '%-23s %-7s %-7s %8s %8s  %-11s %-23s %4s%s\n' "$@"
}

# try FAULT KIND PROFILE CONTROL
try() {
  local verdict=- pass=- ops=- trouble=
  hunt "$1" "$3"
  if [[ -z $finding ]]; then
    trouble='  MISSED'
  else
    verdict=$(field verdict "$finding") pass=$(field pass "$finding")
    if [[ $pass != "$1" ]]; then
      trouble='  BLAMED ON ANOTHER PASS'
    elif ! ops=$(reduced_size "$1" "$(field id "$finding")" "$4"); then
      trouble='  NOT SHOWN BY ITS REDUCED CASE'
    fi
  fi
  row "$1" "$2" "$3" "$seconds" "$cases" "$verdict" "$pass" "$ops" "$trouble"
  echo "$seconds" >>"$work/seconds"
  [[ -z $trouble ]] || failures=$((failures + 1))
}

# shellcheck disable=SC2046 # no name holds a space
(($#)) || set -- $(cut -f1 <<<"$faults")
failures=0
row fault kind profile seconds cases verdict blamed ops ''
for fault; do
  if ! read -r _ kind profile control _ < <(awk -v name="$fault" '$1 == name' <<<"$faults"); then
    echo "$0: no fault is named '$fault'" >&2
    exit 2
  fi
  try "$fault" "$kind" "$profile" "$control"
done
sort -n "$work/seconds" | awk -v failures="$failures" '{ time[NR] = $1 } END {
  printf "%d of %d caught; median %.2f s, slowest %.2f s\n", NR - failures, NR,
    (time[int((NR + 1) / 2)] + time[int(NR / 2) + 1]) / 2, time[NR] }'
((failures == 0))
