# shellcheck shell=bash
# Timed campaigns, for a script whose first arguments are SLOTSMITH and SECONDS.
export LC_ALL=C
slotsmith=$1 seconds=$2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
mapfile -t cores < <(taskset -pc $$ | sed 's/.*: //' | tr ',' '\n' | awk -F- '{ for (i = $1; i <= $NF; i++) print i }')

# JOBS OPTION... A run has as many cores as workers, so that all its processes are charged to it.
rate() {
  taskset -c "$(printf '%s\n' "${cores[@]:0:$1}" | paste -sd,)" "$slotsmith" fuzz --profile memref --pipeline mem2reg \
    --size 100 --seed 1 --time "${seconds}s" --jobs "$@" --db "$(mktemp -d -p "$folder")/bench.db" \
    --fail-on none --json 2> /dev/null | tail -n 1 | awk -F'[:,]' '{ printf "%.0f", $2 / $4 }'
}

# NAME RATE BASE
compare() { awk -v name="$1" "BEGIN { printf \"  %-28s %6d, %.2f times\n\", name, $2, $2 / $3 }"; }
