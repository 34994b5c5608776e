#include "harness/process/watchdog.h"

#include "support/fatal.h"

#include <execinfo.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

enum { TICKS_A_SECOND = 50, UNWIND_SECONDS = 5 };

static Watchdog *armed; // a signal handler has no other way to it

void watchdog_set_name(char field[WATCH_NAME_SIZE], const char *name) {
  size_t length = strnlen(name, WATCH_NAME_SIZE - 1);
  memcpy(field, name, length);
  field[length] = '\0';
}

void watchdog_reset(Watchdog *watch, Limits limits) {
  // The first backtrace loads the unwinder, which a worker with a broken heap could not do.
  void *frame;
  backtrace(&frame, 1);
  *watch = (Watchdog){.limits = limits};
}

Limits watchdog_limits(const Watchdog *watch) {
  Limits limits = limits_or_default(watch->limits);
  if (watch->phase != PHASE_PASS && limits.cpu_seconds < DEFAULT_CPU_SECONDS)
    limits.cpu_seconds = DEFAULT_CPU_SECONDS;
  if (watch->phase != PHASE_PASS && limits.megabytes < DEFAULT_MEGABYTES)
    limits.megabytes = DEFAULT_MEGABYTES;
  if (watch->phase == PHASE_PARSE && watch->parse_seconds)
    limits.cpu_seconds = watch->parse_seconds;
  return limits;
}

static _Noreturn void record_stack_and_exit(void) {
  alarm(UNWIND_SECONDS);
  backtrace(armed->frames, WATCH_FRAMES);
  _exit(EXIT_FINDING);
}

static void on_fatal_signal(int number) {
  armed->signal = number;
  record_stack_and_exit();
}

// Resident size rather than RLIMIT_AS, under which a sanitizer cannot start.
static void on_tick(int number) {
  (void)number;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  uint64_t peak = (uint64_t)usage.ru_maxrss >> 10;
  bool grew = peak > armed->peak_megabytes;
  armed->peak_megabytes = peak;
  if (armed->phase == PHASE_IDLE || armed->phase == PHASE_ORACLE ||
      (armed->phase == PHASE_PARSE && !armed->parse_seconds))
    return;
  Limits limits = watchdog_limits(armed);
  grew &= armed->phase != PHASE_PARSE;
  if (grew && peak > limits.megabytes)
    armed->exceeded = EXCEEDED_MEMORY;
  else if (armed->ticks++ > limits.cpu_seconds * TICKS_A_SECOND)
    armed->exceeded = EXCEEDED_TIME;
  if (armed->exceeded)
    record_stack_and_exit();
}

// On a stack of its own, so that a stack overflow is caught too.
static void handle_fatal_signals(void (*handler)(int)) {
  static char stack[1 << 18];
  static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  struct sigaction action = {.sa_handler = handler, .sa_flags = SA_ONSTACK};
  sigfillset(&action.sa_mask);
  sigdelset(&action.sa_mask, SIGALRM);
  for (size_t i = 0; i < COUNT_OF(fatal); i++)
    sigaction(fatal[i], &action, NULL);
}

void watchdog_arm(Watchdog *watch) {
  armed = watch;
  handle_fatal_signals(on_fatal_signal);
  sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
  struct timeval tick = {.tv_usec = 1000000 / TICKS_A_SECOND};
  setitimer(ITIMER_PROF, &(struct itimerval){tick, tick}, NULL);
}

static const char *volatile in_parser;

void watchdog_parser(const char *name) {
  in_parser = name;
}

static _Noreturn void blame_parser(const char *name) {
  const char *pieces[] = {"slotsmith: ", name, ": MLIR's parser dies on it\n"};
  for (size_t i = 0;
       i < COUNT_OF(pieces) && write(STDERR_FILENO, pieces[i], strlen(pieces[i])) >= 0; i++)
    continue;
  _exit(EXIT_BAD_INPUT);
}

static void on_own_fault(int number) {
  (void)number;
  if (in_parser)
    blame_parser(in_parser);
  static const char message[] = "slotsmith: internal error: a fatal signal outside any pass\n";
  void *frames[WATCH_FRAMES];
  alarm(UNWIND_SECONDS);
  if (write(STDERR_FILENO, message, sizeof message - 1) > 0)
    backtrace_symbols_fd(frames, backtrace(frames, WATCH_FRAMES), STDERR_FILENO);
  _exit(EXIT_OWN_FAULT);
}

void watchdog_own_faults(void) {
  handle_fatal_signals(on_own_fault);
}
