#include "harness/gate/run.h"

#include "harness/process/heap_shuffle.h"
#include "harness/worker/pool.h"

typedef struct {
  Suite *suite;
  GateResults *census, *unjudged;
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
  Limits limits =
      suite->own_corpus ? schedule_first_limits(&suite->plan) : suite->plan.options.settings.limits;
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

static void hear(void *owner, CaseReport report) {
  Sweep *sweep = owner;
  note(sweep, (Failure){.number = report.origin.number,
                        .pass = report.pass,
                        .verdict = report.verdict,
                        .signature = text_string(&report.key)});
  sweep->census->judged += verdict_is_finding(report.verdict);
  case_report_free(&report);
}

static void sweep_generated(Sweep *sweep) {
  Pool pool = pool_create(sweep->suite->context, &sweep->suite->schedule);
  struct pollfd *polled = xcalloc(pool.count, sizeof *polled);
  while (pool_resume(&pool, false, polled))
    if (poll(polled, pool.count, -1) > 0)
      pool_collect(&pool, polled, hear, sweep);
  sweep->census->judged += pool_count_verdict(&pool, VERDICT_OK);
  sweep->census->cases += sweep->suite->plan.cases;
  free(polled);
  pool_destroy(&pool);
}

void gate_run(Suite *suite, unsigned heap, GateResults *census, GateResults *unjudged) {
  Sweep sweep = {.suite = suite, .census = census, .unjudged = unjudged};
  Heap shuffled = heap_shuffle(heap);
  census->cases = census->judged = 0;
  for (size_t i = 0; i < suite->paths.count; i++)
    sweep_file(&sweep, i);
  sweep_generated(&sweep);
  heap_restore(&shuffled);
  gate_results_sort(census);
}
