#include "harness/gate/run.h"

#include "harness/process/heap_shuffle.h"
#include "harness/worker/worker.h"

typedef struct {
  Suite *suite;
  GateResults *census, *unjudged;
  CrashReport autopsy;
} Sweep;

static void note(Sweep *sweep, Failure failure) {
  bool fails = verdict_is_finding(failure.verdict);
  // Which of the two shows depends on the allocator, and would only be noise in a baseline.
  if (verdict_same_class(failure.verdict, VERDICT_CRASH))
    failure.verdict = VERDICT_CRASH;
  if (fails || !verdict_is_judged(failure.verdict))
    gate_results_add(fails ? sweep->census : sweep->unjudged, failure);
}

static void sweep_file(Sweep *sweep, size_t index) {
  Suite *suite = sweep->suite;
  Reply reply = {0};
  // The shipped files are as small as generated programs, and some are known to hang.
  Limits limits = suite->own_corpus ? schedule_first_limits(&suite->plan) : suite->plan.limits;
  suite_judge_file(suite, index, limits, &reply);
  if (reply.status == REPLY_OWN_FAULT)
    die_internal("%s", text_string(&reply.text));
  // A build or a tool may lack a dialect or a pass of the shipped cases.
  if (reply.status == REPLY_BAD_INPUT && !suite->own_corpus)
    die_bad_input("%s", text_string(&reply.text));
  if (reply.status == REPLY_BAD_INPUT)
    text_puts(&reply_add_outcome(&reply)->detail, "a shipped case that this compiler cannot run");
  for (Outcome *outcome = reply.outcomes.items;
       outcome && outcome < reply.outcomes.items + reply.outcomes.count; outcome++) {
    Verdict verdict = reply.status == REPLY_DONE ? outcome->verdict : VERDICT_UNSUPPORTED;
    const Text *reason = verdict_is_finding(verdict) ? &outcome->symptom : &outcome->detail;
    note(sweep, (Failure){.name = suite_case_name(suite, index, outcome),
                          .number = index,
                          .pass = text_string(&outcome->pass),
                          .verdict = verdict,
                          .signature = text_string(reason)});
    sweep->census->cases++;
    sweep->census->judged += verdict_is_judged(verdict);
  }
  reply_free(&reply);
}

static void hear(Sweep *sweep, Worker *worker) {
  CaseReport incident;
  if (!worker_collect(worker, &sweep->autopsy, &incident))
    return;
  note(sweep, (Failure){.number = incident.trial.number,
                        .pass = incident.pass,
                        .verdict = incident.verdict,
                        .signature = text_string(&incident.key)});
  sweep->census->judged += verdict_is_finding(incident.verdict);
  incident_free(&incident);
}

// False when all have ended and no case is left.
static bool staff(Worker *workers, unsigned count, struct pollfd *polled) {
  bool busy = false;
  for (unsigned i = 0; i < count; i++) {
    polled[i] = worker_resume(&workers[i]);
    busy |= workers[i].process.pid != 0;
  }
  return busy;
}

static void sweep_generated(Sweep *sweep) {
  const Suite *suite = sweep->suite;
  const Plan *plan = &suite->plan;
  PoolShared *board = board_create(&suite->schedule);
  Worker *workers = xcalloc(plan->jobs, sizeof *workers);
  struct pollfd *polled = xcalloc(plan->jobs, sizeof *polled);
  for (unsigned i = 0; i < plan->jobs; i++)
    workers[i] = worker_create(suite->context, &suite->schedule, board);
  while (staff(workers, plan->jobs, polled))
    for (unsigned i = 0, ready = poll(polled, plan->jobs, -1) > 0; ready && i < plan->jobs; i++)
      if (polled[i].revents)
        hear(sweep, &workers[i]);
  for (unsigned i = 0; i < plan->jobs; i++) {
    sweep->census->judged += workers[i].desk->verdicts[VERDICT_OK];
    worker_destroy(&workers[i]);
  }
  sweep->census->cases += plan->cases;
  free(polled);
  free(workers);
  board_destroy(board, &suite->schedule);
}

void gate_run(Suite *suite, unsigned heap, GateResults *census, GateResults *unjudged) {
  Sweep sweep = {.suite = suite, .census = census, .unjudged = unjudged};
  Heap shuffled = heap_shuffle(heap);
  census->cases = census->judged = 0;
  for (size_t i = 0; i < suite->paths.count; i++)
    sweep_file(&sweep, i);
  sweep_generated(&sweep);
  heap_restore(&shuffled);
  crash_report_free(&sweep.autopsy);
  gate_results_sort(census);
}
