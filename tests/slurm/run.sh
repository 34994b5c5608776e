#!/usr/bin/env bash
# Runs two nights of ci/slurm on a single-node Slurm that has its own configuration, key and state,
# and listens on loopback only. Usage: run.sh SLOTSMITH
set -euo pipefail
export SLOTSMITH=$1
recipe=$(cd "$(dirname "$0")/../../ci/slurm" && pwd)
PATH=$PATH:/usr/sbin
state=$(mktemp -d)
export SLURM_CONF=$state/slurm.conf
daemons=()

stop() {
  local status=$?
  ((status == 0)) || tail -n 15 "$state"/*.log "$state"/night/logs/* >&2 || true
  if ((${#daemons[@]})); then
    timeout 5 scancel --me 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
  fi
  rm -rf "$state"
}
trap stop EXIT

fail() {
  echo "test-slurm: $1" >&2
  exit 1
}

await() {
  local deadline=$((SECONDS + 120))
  until "${@:2}"; do
    ((SECONDS < deadline)) || fail "timed out waiting for $1"
    sleep 0.3
  done
}

start() {
  "$@" &>"$state/$1.log" &
  daemons+=($!)
}

free_ports() {
  python3 -c 'import socket
sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(each.getsockname()[1] for each in sockets))'
}

configure() {
  local controller_port node_port
  read -r controller_port node_port < <(free_ports)
  mkdir "$state"/{controller,node}
  # With NoInAddrAny the daemons bind to the address of the host's name, so they get a namespace in
  # which that is localhost.
  cat >"$SLURM_CONF" <<END
ClusterName=slotsmith
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthType=auth/munge
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=localhost Default=YES State=UP
END
  ports="$controller_port|$node_port"
}

as_localhost() {
  local as_user=()
  [[ $(id -u) == 0 ]] || as_user=(--map-current-user --keep-caps)
  exec unshare --uts "${as_user[@]}" sh -c 'hostname localhost && exec "$@"' - "$@"
}
controller() { as_localhost slurmctld -D; }
node() { as_localhost slurmd -D -N localhost; }
is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
is_done() { [[ -z $(squeue --noheader) ]]; }
query() { sqlite3 "$1" "$2"; }

run_night() {
  local job
  job=$("$recipe/submit.sh" "$state/night" 3 "$@")
  await "the night's jobs" is_done
  scontrol show job "$job" | grep JobState=COMPLETED >/dev/null || fail "the merging job failed"
  head -n 1 "$state/night/news.txt"
}

chmod 755 "$state"
configure
mungekey --create --keyfile "$state/munge.key"
start munged --foreground --socket "$state/munge.socket" --key-file "$state/munge.key" \
  --pid-file "$state/munge.pid" --seed-file "$state/munge.seed"
await munged test -S "$state/munge.socket"
start controller
start node
await "the node" is_idle
[[ $(ss -Hltn | grep -cE " 127\.0\.0\.1:($ports) ") == 2 ]] || fail "Slurm is not on loopback alone"

night=$state/night/slotsmith.db
work=(--cases 900 --size 8 --profile "memref,llvm" --pipeline mem2reg --cpu-limit 1s)
verdicts='SELECT verdict, sum(cases) FROM verdicts GROUP BY 1'
run_night --seed 1 "${work[@]}"
"$SLOTSMITH" fuzz --seed 1 "${work[@]}" --jobs 1 --fail-on none --db "$state/whole.db" &>"$state/whole.log"
[[ $(query "$night" "$verdicts") == "$(query "$state/whole.db" "$verdicts")" ]] ||
  fail "the shards' verdicts are not those of the unsharded run"
run_night "${work[@]}"
[[ $(query "$night" 'SELECT count(finished), sum(cases) FROM campaigns') == '6|1800' ]] ||
  fail "two nights of three shards do not add up"
grep -q '^since campaign 3:' "$state/night/news.txt" || fail "the news is not of the second night"
[[ -s $state/night/report.html ]] || fail "there is no report"
echo "test-slurm: two nights of three shards ran and merged"
