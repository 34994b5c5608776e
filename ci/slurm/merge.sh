#!/usr/bin/env bash
#SBATCH --job-name=slotsmith-merge
#SBATCH --output=logs/%j-merge.log
# Ends submit.sh's night. Usage: merge.sh ARRAY_JOB SHARDS     Fails when a shard is missing.
set -euo pipefail
shopt -s nullglob
slotsmith=${SLOTSMITH:-slotsmith} results=(shards/"$1"-*.db)

# As in shard.sh, SQLite sees only copies on this node.
folder=$PWD scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
if ((${#results[@]})); then
  cp --parents "${results[@]}" "$scratch/"
  [[ ! -e slotsmith.db ]] || cp slotsmith.db "$scratch/"
  cd "$scratch"
  "$slotsmith" merge "${results[@]}"
  cp slotsmith.db "$folder/slotsmith.db.part"
  mv "$folder/slotsmith.db.part" "$folder/slotsmith.db"
  "$slotsmith" bugs --since last | tee "$folder/news.txt"
  "$slotsmith" report -o "$folder/report.html"
  cd "$folder"
  rm -- "${results[@]}"
else
  rm -f news.txt
fi
if ((${#results[@]} != $2)); then
  echo "only ${#results[@]} of $2 shards left a database; see logs/$1-*.log" | tee -a news.txt >&2
  exit 1
fi
