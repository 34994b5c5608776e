#include "harness/process/spawn.h"

#include "support/clock.h"
#include "support/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  WALL_FACTOR = 20, // the last resort, for a program that the kernel's figures do not account for
  SWEEPS = 1000,
  NOT_STARTED = 127,
};
// Fields of /proc/PID/stat, counted from the state.
enum { FIRST_TIME_FIELD = 11, LAST_TIME_FIELD = 14, RESIDENT_FIELD = 21 };

typedef struct {
  double cpu_seconds;
  uint64_t bytes;
  bool is_awake;
} Usage;

// Empty when the process has gone, or the kernel does not tell.
static void read_line(const char *path, char *line, int size) {
  FILE *file = fopen(path, "r");
  if (!file || !fgets(line, size, file))
    *line = '\0';
  if (file)
    fclose(file);
}

static void visit_children(pid_t parent, void (*visit)(pid_t child, Usage *usage), Usage *usage) {
  char path[64], line[4096], *end;
  snprintf(path, sizeof path, "/proc/%d/task/%d/children", parent, parent);
  read_line(path, line, sizeof line);
  for (char *at = line;; at = end) {
    long child = strtol(at, &end, 10);
    if (child <= 0 || *end != ' ') // a number without its space was cut short
      return;
    visit((pid_t)child, usage);
  }
}

static void measure_family(pid_t pid, Usage *usage) {
  char path[64], line[1024];
  snprintf(path, sizeof path, "/proc/%d/stat", pid);
  read_line(path, line, sizeof line);
  char *at = strrchr(line, ')');
  if (!at || strlen(at) < strlen(") R "))
    return;
  usage->is_awake |= at[2] == 'R' || at[2] == 'D';
  at += strlen(") R");
  for (int field = 1; field <= RESIDENT_FIELD; field++) {
    uint64_t value = strtoull(at, &at, 10);
    if (field >= FIRST_TIME_FIELD && field <= LAST_TIME_FIELD)
      usage->cpu_seconds += (double)value / (double)sysconf(_SC_CLK_TCK);
    if (field == RESIDENT_FIELD)
      usage->bytes += value * (uint64_t)sysconf(_SC_PAGESIZE);
  }
  visit_children(pid, measure_family, usage);
}

bool spawn_meter_has_flooded(const SpawnMeter *meter) {
  struct stat file;
  uint64_t limit = meter->limits.output_bytes;
  for (int i = STDOUT_FILENO; limit && i < SPAWN_STREAMS; i++)
    if (fstat(meter->streams[i], &file) == 0 && (uint64_t)file.st_size >= limit)
      return true;
  return false;
}

Exceeded spawn_meter_tick(SpawnMeter *meter) {
  SpawnLimits limits = meter->limits;
  Usage usage = {0};
  measure_family(meter->program, &usage);
  if (meter->first_tick == 0) {
    meter->first_tick = clock_seconds();
    meter->cpu_before = usage.cpu_seconds;
  }
  meter->asleep += usage.is_awake ? 0 : SPAWN_TICK_MILLISECONDS * 1e-3;
  if (spawn_meter_has_flooded(meter))
    return EXCEEDED_OUTPUT;
  if (limits.megabytes && usage.bytes >> 20 > limits.megabytes)
    return EXCEEDED_MEMORY;
  return usage.cpu_seconds - meter->cpu_before > limits.seconds || meter->asleep > limits.seconds ||
                 clock_seconds() - meter->first_tick > WALL_FACTOR * (limits.seconds + 1)
             ? EXCEEDED_TIME
             : EXCEEDED_NOTHING;
}

// The program stays a zombie, so that its group's number cannot pass to another.
static bool has_ended(pid_t program) {
  siginfo_t end = {0};
  return waitid(P_PID, (id_t)program, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid;
}

static Exceeded keep_watch(SpawnMeter meter) {
  sigset_t awaited;
  sigemptyset(&awaited);
  sigaddset(&awaited, SIGCHLD);
  sigaddset(&awaited, SIGTERM);
  sigaddset(&awaited, SIGINT);
  pid_t caller = getppid();
  const struct timespec tick = {.tv_nsec = SPAWN_TICK_MILLISECONDS * 1000000L};
  Exceeded exceeded = EXCEEDED_NOTHING;
  while (!exceeded) {
    int heard = sigtimedwait(&awaited, NULL, meter.limits.seconds > 0 ? &tick : NULL);
    // A script that interrupts its parent means the caller.
    if (heard == SIGINT && getppid() == caller)
      kill(caller, SIGINT);
    if (heard == SIGTERM || has_ended(meter.program))
      return spawn_meter_has_flooded(&meter) ? EXCEEDED_OUTPUT : EXCEEDED_NOTHING;
    if (heard < 0 && meter.limits.seconds > 0)
      exceeded = spawn_meter_tick(&meter);
  }
  return exceeded;
}

static void kill_child(pid_t child, Usage *usage) {
  (void)usage;
  kill(child, SIGKILL);
}

// Orphans come to the guard, even those that have left the program's group.
static void sweep_orphans(void) {
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
    pid_t reaped;
    while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0)
      continue;
    if (reaped < 0)
      return;
    visit_children(getpid(), kill_child, NULL);
    poll(NULL, 0, 1);
  }
}

static _Noreturn void become_program(const char *first_choice, const char *const *words,
                                     const char *const *variables, const int *streams,
                                     SpawnLimits limits, SpawnReport *report) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setpgid(0, 0);
  for (int i = 0; i < SPAWN_STREAMS; i++)
    dup2(streams[i], i);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  if (limits.output_bytes)
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){limits.output_bytes, limits.output_bytes});
  static const int ignored_by_workers[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < COUNT_OF(ignored_by_workers); i++)
    signal(ignored_by_workers[i], SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, NULL);
  setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true);
  for (; variables && *variables; variables++)
    putenv((char *)*variables);
  execv(first_choice, (char *const *)words);
  execvp(words[0], (char *const *)words);
  report->start_error = errno;
  _exit(NOT_STARTED);
}

static void collect(pid_t program, SpawnReport *report) {
  kill(-program, SIGKILL);
  kill(program, SIGKILL);
  waitpid(program, &report->status, 0);
  sweep_orphans();
}

// False when the caller died before it could be watched.
static bool settle_guard(pid_t caller) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  setpgid(0, 0); // what kills the caller's whole group must leave the guard to clear up
  return getppid() == caller;
}

Spawned spawn_start(const char *first_choice, const char *const *words,
                    const char *const *variables, const int streams[SPAWN_STREAMS],
                    SpawnLimits limits) {
  SpawnReport *report = shared_alloc(sizeof *report);
  report->status = SIGKILL; // stands if the guard itself is killed
  sigset_t all, before;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, &before);
  pid_t caller = getpid(), pid = fork();
  if (pid < 0)
    report->start_error = errno;
  if (pid != 0) {
    sigprocmask(SIG_SETMASK, &before, NULL);
    return (Spawned){pid, report};
  }
  pid_t program = settle_guard(caller) ? fork() : -1;
  if (program == 0)
    become_program(first_choice, words, variables, streams, limits, report);
  if (program < 0) {
    report->start_error = errno;
  } else {
    report->exceeded =
        keep_watch((SpawnMeter){.program = program, .streams = streams, .limits = limits});
    collect(program, report);
  }
  _exit(EXIT_CLEAN);
}

void spawn_await(const Spawned *guard) {
  if (guard->pid < 0)
    return;
  struct pollfd end = {.fd = (int)syscall(SYS_pidfd_open, guard->pid, 0), .events = POLLIN};
  if (end.fd < 0) {
    waitid(P_PID, (id_t)guard->pid, &(siginfo_t){0}, WEXITED | WNOWAIT);
    return;
  }
  poll(&end, 1, -1);
  close(end.fd);
}

void spawn_stop(const Spawned *guard) {
  if (guard->pid > 0)
    kill(guard->pid, SIGTERM);
}

SpawnReport spawn_finish(Spawned *guard) {
  while (guard->pid > 0 && waitpid(guard->pid, NULL, 0) < 0 && errno == EINTR)
    continue;
  SpawnReport report = *guard->report;
  shared_free(guard->report, sizeof report);
  *guard = (Spawned){0};
  return report;
}
