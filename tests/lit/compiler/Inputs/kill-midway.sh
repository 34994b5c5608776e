#!/usr/bin/env bash
# Sends a signal to a command once its tool has started a child, then waits for that child's end.
set -eu -o monitor
signal=$1
shift
rm -f "$LITTER"
"$@" &
until [[ -s $LITTER ]]; do sleep 0.05; done
kill "-$signal" $!
wait $! || true
for _ in {1..200}; do
  [[ -e /proc/$(head -1 "$LITTER") ]] || exit 0
  sleep 0.05
done
exit 1
