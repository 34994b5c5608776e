#!/usr/bin/env bash
# Submits one night: a job array of shards, and a job that merges them and writes the report.
# Usage: submit.sh FOLDER SHARDS [OPTION OF FUZZ]...     Prints the id of the merging job.
# FOLDER must be on a file system that the nodes share. Set the partition, account and time limit
# with sbatch's own variables, such as SBATCH_TIMELIMIT; SHARD_CORES is the cores of a shard.
set -euo pipefail
if (($# < 2)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: submit.sh FOLDER SHARDS [OPTION OF FUZZ]..." >&2
  exit 2
fi
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$1"/{shards,logs}
folder=$(cd "$1" && pwd) shards=$2
shift 2

array=$(sbatch --parsable --chdir="$folder" --array="1-$shards" --cpus-per-task="${SHARD_CORES:-1}" \
  "$here/shard.sh" "$shards" "$@")
# afterany: the other shards' work counts even when one fails.
sbatch --parsable --chdir="$folder" --dependency="afterany:${array%%;*}" \
  "$here/merge.sh" "${array%%;*}" "$shards"
