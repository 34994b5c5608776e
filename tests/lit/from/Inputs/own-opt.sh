#!/usr/bin/env bash
# A compiler with a dialect that slotsmith lacks: the shape dialect, under the name "own".
# With PLANTED set, that pass turns additions into multiplications.
set -o pipefail
fault=
[[ -n $PLANTED && $* == *$PLANTED* ]] && fault='s/"shape\.add"/"shape.mul"/; s/"arith\.addi"/"arith.muli"/'
sed 's/own\./shape./g' | mlir-opt "$@" | sed "$fault" | sed 's/shape\./own./g'
