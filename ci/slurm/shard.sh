#!/usr/bin/env bash
#SBATCH --job-name=slotsmith-shard
#SBATCH --output=logs/%A-%a.log
#SBATCH --signal=B:TERM@60
# One task of submit.sh's array. Usage: shard.sh SHARDS [OPTION OF FUZZ]...
# SQLite's WAL does not work over a network, so the shard works on a copy on its node.
set -euo pipefail
shards=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
[[ ! -e slotsmith.db ]] || cp slotsmith.db "$scratch/"

"${SLOTSMITH:-slotsmith}" fuzz --db "$scratch/slotsmith.db" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
  --jobs "${SLURM_CPUS_PER_TASK:-1}" --fail-on none "$@" &
campaign=$!
# Before the job's time is up, the campaign ends in good order, and its work is kept.
trap 'kill "$campaign"' TERM
status=0
wait "$campaign" || status=$?
if ((status > 128)); then
  status=0
  wait "$campaign" || status=$?
fi

result=shards/$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.db
cp "$scratch/slotsmith.db" "$result.part"
mv "$result.part" "$result"
exit "$status"
