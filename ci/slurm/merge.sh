#!/usr/bin/env bash
#SBATCH --job-name=slotsmith-merge
#SBATCH --output=logs/%j-merge.log
# Ends submit.sh's night. Usage: merge.sh ARRAY_JOB SHARDS     Fails when a shard is missing.
set -euo pipefail
shopt -s nullglob
slotsmith=${SLOTSMITH:-slotsmith} results=(shards/"$1"-*.db)

"$slotsmith" merge "${results[@]}"
"$slotsmith" bugs --since last | tee news.txt
"$slotsmith" report -o report.html --force
rm -- "${results[@]}"
if ((${#results[@]} != $2)); then
  echo "only ${#results[@]} of $2 shards left a database; see logs/$1-*.log" | tee -a news.txt >&2
  exit 1
fi
