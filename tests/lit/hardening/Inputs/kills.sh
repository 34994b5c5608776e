#!/usr/bin/env bash
# Kills campaigns at seeded random moments, ten to a database, so that some die as they create it.
# Usage: kills.sh SLOTSMITH COUNT
set -euo pipefail
RANDOM=1
for ((round = 0; round < $2; round++)); do
  name=$((round / 10)) status=0
  timeout --foreground -s KILL "0.$(printf %03d $((20 + RANDOM % 230)))" "$1" fuzz --seed "$round" --jobs 1 \
    --profile llvm --retest no --db "$name.db" >> "$name.out" 2> err || status=$?
  ((status == 137)) || { cat err && exit 1; }
  ((round % 10 == 9)) || continue
  # It also makes sure that there is something to lose, however slow the machine is.
  "$1" fuzz --seed 1 --cases 30 --jobs 1 --profile llvm --retest no --fail-on none --db "$name.db" >> "$name.out" 2> err
  bash "${0%/*}/announced.sh" "$1" "$name.db" "$name.out"
done
grep -q '^new bug' ./*.out
