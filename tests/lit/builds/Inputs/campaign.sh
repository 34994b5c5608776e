#!/usr/bin/env bash
# Under a pass that makes ops anew, a build must run every profile but FIR's, and nearly all must be judged.
# Usage: campaign.sh SLOTSMITH COMPILER DATABASE
set -euo pipefail
cases=600
rm -f "$3"
"$1" fuzz --opt "$2" --db "$3" --profile memref,affine,llvm,views --pipeline lower-affine \
  --cases $cases --seed 1 --jobs 1 > "$3.log" 2>&1
cat "$3.log"
grep -q 'worker: memref, affine, llvm, views$' "$3.log"
(($(sed -n 's/^verdicts: \([0-9]*\) ok.*/\1/p' "$3.log") * 100 >= cases * 99))
