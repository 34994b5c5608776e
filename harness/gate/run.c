#include "harness/gate/run.h"

#include "harness/process/heap_shuffle.h"
#include "harness/worker/pool.h"

typedef struct {
  Suite *suite;
  GateResults *results, *unjudged;
} Run;

static void note(Run *run, Failure failure) {
  bool fails = verdict_is_finding(failure.verdict);
  // Which of the two shows depends on the allocator, and would only be noise in a baseline.
  if (verdict_same_class(failure.verdict, VERDICT_CRASH))
    failure.verdict = VERDICT_CRASH;
  if (fails || !verdict_is_judged(failure.verdict))
    gate_results_add(fails ? run->results : run->unjudged, failure);
}

static void run_file(Run *run, size_t index) {
  Suite *suite = run->suite;
  Reply reply = {0};
  // The shipped files are as small as generated programs, and some are known to hang.
  Limits limits =
      suite->is_shipped ? schedule_first_limits(&suite->plan) : suite->plan.options.settings.limits;
  suite_judge_file(suite, index, limits, &reply);
  if (reply.status == REPLY_OWN_FAULT)
    die_internal("%s", text_string(&reply.text));
  // A build or a tool may lack a dialect or a pass of the shipped cases.
  if (reply.status == REPLY_BAD_INPUT && !suite->is_shipped)
    die_bad_input("%s", text_string(&reply.text));
  if (reply.status == REPLY_BAD_INPUT)
    text_puts(&reply_add_outcome(&reply)->detail, "a shipped case that this compiler cannot run");
  IrFile file = ir_file_read_or_die(suite->files.items[index].path);
  for (Outcome *outcome = reply.outcomes.items;
       outcome && outcome < reply.outcomes.items + reply.outcomes.count; outcome++) {
    Verdict verdict = reply.status == REPLY_DONE ? outcome->verdict : VERDICT_UNSUPPORTED;
    const Text *reason = verdict_is_finding(verdict) ? &outcome->symptom : &outcome->detail;
    const char *pipeline;
    size_t section = suite_locate(suite, &file, outcome, &pipeline);
    note(run,
         (Failure){.name = suite_case_name(suite, index, outcome),
                   .number = index,
                   .pass = text_string(&outcome->pass),
                   .verdict = verdict,
                   .section = suite_section(&file, section, pipeline),
                   .signature = text_string(reason),
                   .is_inputs_fault = reply.status == REPLY_DONE && !outcome->pass_failed &&
                                      !string_starts_with(text_string(reason), "after the passes"),
                   .since = outcome->since,
                   .second = outcome->second.verdict});
    run->results->cases++;
    run->results->judged += verdict_is_judged(verdict);
  }
  ir_file_free(&file);
  reply_free(&reply);
}

static void hear(void *owner, CaseReport report) {
  Run *run = owner;
  note(run, (Failure){.number = report.origin.number,
                      .pass = report.pass,
                      .verdict = report.verdict,
                      .signature = text_string(&report.key),
                      .since = report.since,
                      .second = report.second});
  run->results->judged += verdict_is_finding(report.verdict);
  case_report_free(&report);
}

static void run_generated(Run *run) {
  Pool pool = pool_create(run->suite->context, &run->suite->schedule);
  struct pollfd *polled = xcalloc(pool_polled_count(&run->suite->plan), sizeof *polled);
  while (pool_resume(&pool, false, polled))
    if (poll(polled, pool_polled_count(&run->suite->plan), -1) > 0)
      pool_collect(&pool, polled, hear, run);
  run->results->judged += pool_count_verdict(&pool, VERDICT_OK);
  run->results->cases += run->suite->plan.cases;
  free(polled);
  pool_destroy(&pool);
}

void gate_run(Suite *suite, unsigned heap, GateResults *results, GateResults *unjudged) {
  Run run = {.suite = suite, .results = results, .unjudged = unjudged};
  Heap shuffled = heap_shuffle(heap);
  results->cases = results->judged = 0;
  for (size_t i = 0; i < suite->files.count; i++)
    run_file(&run, i);
  run_generated(&run);
  heap_restore(&shuffled);
  gate_results_sort(results);
}
