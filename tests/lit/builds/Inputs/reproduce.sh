#!/usr/bin/env bash
# Takes a file that crashes a build through reduce, confirm and export.
# Usage: reproduce.sh SLOTSMITH BUILD FILE
set -eux
slotsmith=$1 build=$2 file=$3
"$slotsmith" reduce "$file" --opt "$build" --jobs 1 -o small.mlir
"$slotsmith" confirm small.mlir --opt "$build" | grep ': confirmed'
"$slotsmith" export small.mlir bug --force --opt "$build"
if bug/reproduce.sh; then exit 1; fi
