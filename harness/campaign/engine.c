#include "harness/campaign/engine.h"

#include "harness/campaign/engine_command.h"
#include "harness/campaign/engine_corpus.h"
#include "support/clock.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LOG_LIMIT = 1 << 20, STOP_SECONDS = 2, STOP_POLL_MICROSECONDS = 5000 };

typedef struct {
  EngineCommand command;
  Mailbox *mailbox;
  int descriptor; // of the mailbox
  uint32_t asked_at_start;
  Process process;
} Instance;

struct Engines {
  const Plan *plan;
  Instance *instances; // one for each of the plan's jobs
  Text output;         // AFL++'s own folder, inside the corpus
  int lock;            // on the corpus, while that folder is in use; else -1
};

void engine_check_or_die(EngineKind kind, const char *corpus) {
  engine_command_check_or_die(kind);
  engine_corpus_prepare_or_die(corpus);
}

// Also takes in what a campaign that was killed has left.
static void claim_output(Engines *engines) {
  const char *corpus = engines->plan->corpus;
  engines->lock = open(corpus, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (engines->lock < 0 || flock(engines->lock, LOCK_EX | LOCK_NB) != 0)
    die_bad_input("cannot use %s as a corpus: %s", corpus,
                  errno == EWOULDBLOCK
                      ? "another AFL++ campaign is using it; give this one its own --corpus"
                      : strerror(errno));
  text_printf(&engines->output, "%s/.afl", corpus);
  engine_corpus_harvest(corpus, text_string(&engines->output));
}

Engines *engines_create(const Schedule *schedule) {
  const Plan *plan = schedule->plan;
  Engines *engines = xcalloc(1, sizeof *engines);
  *engines =
      (Engines){.plan = plan, .instances = xcalloc(plan->jobs, sizeof(Instance)), .lock = -1};
  if (plan->engine == ENGINE_AFL)
    claim_output(engines);
  for (unsigned i = 0; i < plan->jobs; i++) {
    Instance *instance = &engines->instances[i];
    instance->mailbox = mailbox_create(schedule->recipe_list, &instance->descriptor);
    // With cores to spare, other campaigns may be using the first ones.
    instance->mailbox->core = plan->jobs == process_core_count() ? (int)i : -1;
    instance->command = (EngineCommand){plan->engine, plan->corpus, text_string(&engines->output),
                                        i, hash_combine(plan->seed, i)};
  }
  return engines;
}

Mailbox *engines_mailbox(Engines *engines, unsigned index) {
  return engines->instances[index].mailbox;
}

// In a process group of its own, so that Ctrl-C is the campaign's to handle.
static void become_engine(int socket, void *argument) {
  (void)socket;
  const Instance *instance = argument;
  setpgid(0, 0);
  mailbox_join_core(instance->mailbox);
  signal(SIGTERM, SIG_DFL);
  if (instance->command.kind == ENGINE_AFL) // it must give its shared memory back
    prctl(PR_SET_PDEATHSIG, SIGTERM);
  Text path = {0};
  text_printf(&path, "/proc/%d/fd/%d", getppid(), instance->descriptor);
  setenv(MAILBOX_VARIABLE, text_string(&path), true);
  text_free(&path);
  engine_command_execute(&instance->command);
}

static bool has_ended(const Process *process) {
  siginfo_t end = {0};
  return waitid(P_PID, (id_t)process->pid, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid;
}

static void bury(Instance *instance) {
  Text log = {0};
  process_reap(&instance->process, &log);
  const char *name = engine_command_name(instance->command.kind);
  if (instance->mailbox->asked == instance->asked_at_start)
    die_bad_input("%s ended before its first input:\n%s", name, text_string(&log));
  notice("%s ended, and is started again", name);
  instance->command.seed = hash_scramble(instance->command.seed);
  text_free(&log);
}

void engines_tend(Engines *engines) {
  for (unsigned i = 0; i < engines->plan->jobs; i++) {
    Instance *instance = &engines->instances[i];
    Process *process = &instance->process;
    if (process->pid && has_ended(process))
      bury(instance);
    if (!process->pid) {
      instance->asked_at_start = instance->mailbox->asked;
      process_start(process, become_engine, instance);
    } else if (lseek(process->log, 0, SEEK_CUR) > LOG_LIMIT && ftruncate(process->log, 0) == 0) {
      lseek(process->log, 0, SEEK_SET);
    }
  }
}

void engines_stop(Engines *engines) {
  Instance *end = engines->instances + engines->plan->jobs;
  for (Instance *instance = engines->instances; instance < end; instance++)
    if (instance->process.pid)
      kill(instance->process.pid, engines->plan->engine == ENGINE_AFL ? SIGTERM : SIGKILL);
  double deadline = clock_seconds() + STOP_SECONDS;
  for (Instance *instance = engines->instances; instance < end; instance++) {
    while (instance->process.pid && !has_ended(&instance->process) && clock_seconds() < deadline)
      usleep(STOP_POLL_MICROSECONDS);
    process_kill(&instance->process);
  }
}

static double read_stability(const Engines *engines, unsigned index) {
  Text path = {0}, statistics = {0}, error = {0};
  text_printf(&path, "%s/%u/fuzzer_stats", text_string(&engines->output), index);
  file_read(text_string(&path), &statistics, &error);
  const char *line = strstr(text_string(&statistics), "\nstability"),
             *colon = line ? strchr(line, ':') : NULL;
  double stability = colon ? strtod(colon + 1, NULL) : 0;
  text_free(&path);
  text_free(&statistics);
  text_free(&error);
  return stability;
}

void engines_destroy(Engines *engines, EngineTotals *totals) {
  engines_stop(engines);
  for (unsigned i = 0; i < engines->plan->jobs; i++) {
    double stability = engines->lock < 0 ? 0 : read_stability(engines, i);
    if (stability > 0 && (totals->stability == 0 || stability < totals->stability))
      totals->stability = stability;
    mailbox_destroy(engines->instances[i].mailbox, engines->instances[i].descriptor);
  }
  if (engines->lock >= 0) {
    engine_corpus_harvest(engines->plan->corpus, text_string(&engines->output));
    close(engines->lock);
  }
  totals->inputs = engine_corpus_count(engines->plan->corpus);
  text_free(&engines->output);
  free(engines->instances);
  free(engines);
}
