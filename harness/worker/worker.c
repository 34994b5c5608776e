#include "harness/worker/worker.h"

#include "harness/sandbox/crash_report.h"
#include "harness/worker/run_case.h"
#include "support/clock.h"
#include "triage/group/symptom.h"

#include <sys/wait.h>
#include <unistd.h>

// Bounds how long a heap that a pass has silently damaged stays in use.
enum { RECYCLE_CASES = 20000 };
// An arm keeps a worker this long, which keeps its passes in the processor's caches.
static const double turn_seconds = 0.01;

void case_report_free(CaseReport *report) {
  text_free(&report->key);
  text_free(&report->choices);
}

bool worker_has_open_cases(const Worker *worker) {
  const CaseRange *range = &worker->shared->range;
  for (size_t i = 0; i < range->count; i++)
    if (range->is_open[i])
      return true;
  return false;
}

// Against the clock, a range has one arm. A fixed schedule mixes the pipelines, each of which is a
// batch of its own, so its ranges are larger, and of equal size so that the workers end together.
static uint64_t range_size(const Plan *plan) {
  uint64_t batch = plan->options.compiler->batch_size;
  if (batch == 1 || plan->engine != ENGINE_NATIVE)
    return 1;
  uint64_t most = schedule_is_fixed(plan) ? RANGE_LIMIT : batch;
  uint64_t ranges = (plan->cases + most * plan->jobs - 1) / (most * plan->jobs) * plan->jobs;
  return ranges ? (plan->cases + ranges - 1) / ranges : most;
}

// Decides where the next cases come from. False when they are an engine's, and it has none yet.
// Reading the monotonic clock takes no system call.
static bool take_turn(const Worker *worker) {
  WorkerShared *shared = worker->shared;
  const Plan *plan = worker->schedule->plan;
  if (schedule_is_fixed(plan))
    return true;
  double now = clock_seconds(), spent = shared->since > 0 ? now - shared->since : 0;
  bool is_over = !shared->started || spent >= turn_seconds;
  if (shared->is_guided || is_over) {
    worker->pool->arms[shared->origin.arm].nanoseconds += (uint64_t)(spent * 1e9);
    shared->guided_seconds += shared->is_guided ? spent : 0;
    shared->since = now;
  }
  double lead = shared->guided_seconds - GUIDED_SHARE * (now - shared->born);
  if (worker->mailbox && (shared->is_guided || is_over))
    shared->is_guided =
        !schedule_mixes_seeds(plan) ||
        (shared->is_guided ? lead < turn_seconds : lead < 0 && mailbox_has_input(worker->mailbox));
  if (shared->is_guided)
    return mailbox_await_input(worker->mailbox);
  if (shared->since == now)
    shared->origin.arm = balance_pick_arm(worker->pool->arms, worker->schedule->arms.count);
  return true;
}

// False when the worker should end.
static bool take_range(const Worker *worker) {
  const Plan *plan = worker->schedule->plan;
  CaseRange *range = &worker->shared->range;
  do
    if (!worker_has_cases(worker))
      return false;
  while (!take_turn(worker));
  if (worker_has_open_cases(worker))
    return true;
  range->count = range_size(plan);
  range->first = atomic_fetch_add(&worker->pool->next_case, range->count);
  for (size_t i = 0; i < range->count; i++)
    range->is_open[i] = !plan->cases || range->first + i < plan->cases;
  return true;
}

static void work(int socket, void *argument) {
  const Worker *worker = argument;
  const Plan *plan = worker->schedule->plan;
  Watchdog *watch = &worker->shared->watch;
  watchdog_arm(watch);
  if (worker->mailbox)
    mailbox_join_core(worker->mailbox);
  if (plan->blocks)
    breakpoints_enter(plan->blocks);
  if (worker->shared->born == 0)
    worker->shared->born = clock_seconds();
  CaseRunner *runner = case_runner_create(worker, socket);
  for (size_t done = 0; done < RECYCLE_CASES && watch->peak_megabytes <= RECYCLE_MEGABYTES &&
                        take_range(worker) && case_runner_run_range(runner);)
    done += worker->shared->range.count;
  _exit(EXIT_CLEAN); // tearing down a heap that may be damaged would gain nothing
}

bool worker_has_cases(const Worker *worker) {
  uint64_t cases = worker->schedule->plan->cases;
  return !worker->pool->stop &&
         (!cases || worker->pool->next_case < cases || worker_has_open_cases(worker));
}

struct pollfd worker_resume(Worker *worker) {
  if (!worker->process.pid && worker_has_cases(worker)) {
    watchdog_reset(&worker->shared->watch, schedule_first_limits(worker->schedule->plan));
    worker->shared->started = worker->shared->in_case = false;
    process_start(&worker->process, work, worker);
  }
  return (struct pollfd){.fd = worker->process.pid ? worker->process.socket : -1, .events = POLLIN};
}

static bool collect_end(Worker *worker, CaseReport *report) {
  const WorkerShared *shared = worker->shared;
  Text log = {0};
  int status = process_reap(&worker->process, &log);
  // Starting it again would fail again, for ever.
  if (!shared->started && (shared->watch.signal || WEXITSTATUS(status)))
    die_internal("a worker died before its first case\n%s", text_string(&log));
  if (shared->in_case) {
    Outcome death = {0};
    crash_report_examine(&shared->watch, status, text_string(&log), &death);
    if (shared->origin.recipe.from && shared->watch.phase == PHASE_GENERATE) {
      // Verifiers trust one another, and may die on what an earlier one should have refused.
      death.verdict = VERDICT_UNSUPPORTED;
      text_clear(&death.detail);
      text_printf(&death.detail, "the mutant cannot be verified: %s", text_string(&death.symptom));
    }
    *report = (CaseReport){.origin = shared->origin, .verdict = death.verdict};
    if (shared->watch.phase != PHASE_PASS && shared->watch.phase != PHASE_VERIFY)
      text_printf(&report->key, "%s|", text_string(&death.detail));
    watchdog_set_name(report->pass, text_string(&death.pass));
    outcome_signature(&death, &report->key);
    if (!verdict_is_failure(death.verdict)) {
      worker->shared->verdicts[death.verdict]++;
      text_clear(&report->key);
      symptom_generalize(text_string(&death.detail), &report->key);
    }
    outcome_free(&death);
    const Recipe *recipe = &shared->origin.recipe;
    if (recipe->choices)
      text_append(&report->choices, (const char *)recipe->choices, recipe->choice_count);
    if (recipe->choices) {
      worker->mailbox->signals.count = 0;
      mailbox_answer(worker->mailbox);
    }
  }
  text_free(&log);
  return shared->in_case;
}

bool worker_collect(Worker *worker, CaseReport *report) {
  Message message = {0};
  bool alive = message_receive(&message, worker->process.socket);
  if (alive) {
    *report = (CaseReport){0};
    message_get_bytes(&message, report, offsetof(CaseReport, key));
    message_get_text(&message, &report->key);
    message_get_text(&message, &report->choices);
  }
  message_free(&message);
  if (!alive && !collect_end(worker, report))
    return false;
  if (report->origin.recipe.choices)
    report->origin.recipe.choices = (const uint8_t *)text_string(&report->choices);
  return true;
}
