#!/usr/bin/env bash
# Runs a command, and fails unless it exits with the given status. lit calls it %exits.
# Usage: exits.sh STATUS COMMAND...
expected=$1
shift
"$@"
actual=$?
[[ $actual == "$expected" ]] && exit 0
echo "exit status $actual, expected $expected: $*" >&2
exit 1
