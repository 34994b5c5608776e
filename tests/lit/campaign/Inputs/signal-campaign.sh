#!/usr/bin/env bash
# Starts a campaign with its output in ./out, and signals it once it has announced a bug. INT goes
# to its whole process group, as from a terminal. Exits as the campaign did, or with 99 when it
# announces nothing or a worker outlives it.
# Usage: signal-campaign.sh SLOTSMITH INT|KILL
set -m
: > out
"$1" fuzz --seed 1 --time 2m --jobs 2 --profile memref --pipeline mem2reg --json > out &
campaign=$!

group_is_gone() {
  local file fields
  for file in /proc/[0-9]*/stat; do
    read -ra fields 2> /dev/null < "$file" || continue
    [[ ${fields[4]} == "$campaign" && ${fields[2]} != Z ]] && return 1
  done
  return 0
}

until grep -q '^{"id"' out; do
  group_is_gone && exit 99
  sleep 0.05
done
if [[ $2 == INT ]]; then kill -INT -- "-$campaign"; else kill -KILL "$campaign"; fi
wait "$campaign"
status=$?

for _ in {1..100}; do
  group_is_gone && exit "$status"
  sleep 0.1
done
kill -KILL -- "-$campaign"
exit 99
