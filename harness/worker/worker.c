#include "harness/worker/worker.h"

#include "harness/compiler/opt_tool.h"
#include "harness/worker/run_batch.h"

#include <sys/wait.h>
#include <unistd.h>

// Bounds how long a heap that a pass has silently damaged stays in use.
enum { RECYCLE_CASES = 20000 };

static size_t board_size(const Schedule *schedule) {
  return sizeof(PoolShared) + schedule->arms.count * sizeof(ArmEffort);
}

PoolShared *board_create(const Schedule *schedule) {
  PoolShared *board = shared_alloc(board_size(schedule));
  for (size_t i = 0; i < schedule->arms.count; i++)
    board->arms[i].share = schedule->arms.items[i].share;
  return board;
}

void board_destroy(PoolShared *board, const Schedule *schedule) {
  shared_free(board, board_size(schedule));
}

void incident_free(CaseReport *incident) {
  text_free(&incident->key);
  text_free(&incident->choices);
}

Worker worker_create(MlirContext context, const Schedule *schedule, PoolShared *board) {
  return (Worker){.context = context,
                  .schedule = schedule,
                  .board = board,
                  .desk = shared_alloc(sizeof(WorkerShared))};
}

void worker_destroy(Worker *worker) {
  process_kill(&worker->process);
  shared_free(worker->desk, sizeof(WorkerShared));
}

static void work(int socket, void *argument) {
  const Worker *worker = argument;
  Watchdog *watch = &worker->desk->watch;
  watchdog_arm(watch);
  CaseRunner bench = {.worker = worker,
                      .desk = worker->desk,
                      .socket = socket,
                      .generator = generator_create(worker->context),
                      .judge = judge_create(worker->context, watch)};
  const Plan *plan = worker->schedule->plan;
  if (opt_tool_chosen())
    claims_work(&bench);
  if (worker->mailbox)
    mailbox_join_core(worker->mailbox);
  if (plan->blocks)
    breakpoints_enter(plan->blocks);
  bench.feedback = feedback_create(plan->blocks);
  for (unsigned done = 0; done < RECYCLE_CASES && case_runner_has_work(worker); done++) {
    uint64_t number = worker->board->next_case++;
    if ((plan->cases && number >= plan->cases) ||
        !case_runner_run_case(&bench, shard_case(plan->shard, number)) ||
        watch->peak_megabytes > RECYCLE_MEGABYTES)
      break;
  }
  _exit(EXIT_CLEAN); // tearing down a heap that may be damaged would gain nothing
}

bool worker_has_cases(const Worker *worker) {
  uint64_t cases = worker->schedule->plan->cases;
  return !worker->board->stop &&
         (!cases || worker->board->next_case < cases || worker_has_claim(worker));
}

struct pollfd worker_resume(Worker *worker) {
  if (!worker->process.pid && worker_has_cases(worker)) {
    watchdog_reset(&worker->desk->watch, schedule_first_limits(worker->schedule->plan));
    worker->desk->started = worker->desk->in_case = false;
    process_start(&worker->process, work, worker);
  }
  return (struct pollfd){.fd = worker->process.pid ? worker->process.socket : -1, .events = POLLIN};
}

static bool collect_end(Worker *worker, CrashReport *autopsy, CaseReport *incident) {
  const WorkerShared *desk = worker->desk;
  Text log = {0};
  int status = process_reap(&worker->process, &log);
  // Starting it again would fail again, for ever.
  if (!desk->started && (desk->watch.signal || WEXITSTATUS(status)))
    die_internal("a worker died before its first case\n%s", text_string(&log));
  if (desk->in_case) {
    Outcome death = {0};
    crash_report_examine(autopsy, &desk->watch, status, text_string(&log), &death);
    *incident = (CaseReport){.trial = desk->trial, .verdict = death.verdict};
    if (desk->watch.phase != PHASE_PASS && desk->watch.phase != PHASE_VERIFY)
      text_printf(&incident->key, "%s|", text_string(&death.detail));
    watchdog_set_name(incident->pass, text_string(&death.pass));
    outcome_signature(&death, &incident->key);
    outcome_free(&death);
    const Recipe *recipe = &desk->trial.recipe;
    if (recipe->choices)
      text_append(&incident->choices, (const char *)recipe->choices, recipe->choice_count);
    if (worker->mailbox) {
      worker->mailbox->signals.count = 0;
      mailbox_answer(worker->mailbox);
    }
  }
  text_free(&log);
  return desk->in_case;
}

bool worker_collect(Worker *worker, CrashReport *autopsy, CaseReport *incident) {
  Message message = {0};
  bool alive = message_receive(&message, worker->process.socket);
  if (alive) {
    *incident = (CaseReport){0};
    message_get_bytes(&message, incident, offsetof(CaseReport, key));
    message_get_text(&message, &incident->key);
    message_get_text(&message, &incident->choices);
  }
  message_free(&message);
  if (!alive && !collect_end(worker, autopsy, incident))
    return false;
  if (worker->mailbox)
    incident->trial.recipe.choices = (const uint8_t *)text_string(&incident->choices);
  return true;
}
