#!/usr/bin/env bash
# Fails when a folder includes one on its own floor or above, or by a path that is not from the root.
# Usage: check-layers.sh FOLDER...
set -euo pipefail

# A floor a line, lowest first. A bare top-level folder stands for the files directly in it.
export FLOORS='
support
oracle/program
oracle/interp
oracle/dialects
oracle/smt
oracle/compare
oracle
passes
generators/choices
generators/core
generators/memref generators/llvm generators/fir
generators/affine
generators/views
generators
generators/mutate_ir
triage/store triage/reduce
triage/group triage/report
harness/process harness/coverage
harness/input harness/server
harness/compiler
harness/judge
harness/sandbox
harness/worker harness/reduce harness/native harness/bugs
harness/campaign harness/gate harness/export
harness/cli
harness/main.c harness/fuzz_targets'

# shellcheck disable=SC2016
find "$@" -regex '.*\.\(c\|h\|cpp\)' -print0 | sort -z | xargs -0 awk '
  function place_of(path,    part, depth) {
    depth = split(path, part, "/")
    return depth > 2 || path in floor ? part[1] "/" part[2] : part[1]
  }
  function refuse(cause) {
    printf "%s:%d: error: %s\n", FILENAME, FNR, cause > "/dev/stderr"
    status = 1
  }
  BEGIN {
    for (n = split(ENVIRON["FLOORS"], lines, "\n"); n > 0; n--)
      for (i = split(lines[n], places, " "); i > 0; i--)
        floor[places[i]] = n
  }
  FNR == 1 && !((here = place_of(FILENAME)) in floor) {
    refuse("this file is on no floor of scripts/check-layers.sh")
    nextfile
  }
  /^[ \t]*#[ \t]*include[ \t]*"/ {
    split($0, quoted, "\"")
    there = place_of(quoted[2])
    if (quoted[2] ~ /(^|\/)\./ || !(there in floor))
      refuse(quoted[2] " is no path from the root to a floor")
    else if (there != here && floor[there] >= floor[here])
      refuse(here " includes " there ", which is " (floor[there] > floor[here] ? "above" : "beside") " it")
  }
  END { exit status }' || exit 1
