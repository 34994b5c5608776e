#include "harness/gate/regressions.h"

#include "harness/input/ir_file.h"
#include "harness/process/heap_shuffle.h"
#include "harness/sandbox/sandbox.h"

#include <inttypes.h>
#include <string.h>

enum { TRIES = 8, REDUCTION_SECONDS = 20, EXAMINED_AFTER_RED = 6 };
enum { LEAST_JUDGED_PERCENT = 50, LEAST_PERCENT_OF_BASELINE = 95 };

typedef struct {
  Suite *suite;
  const GateResults *baseline;
  GateVerdict ruling;
  Map kinds; // hashes of the cheap signatures that were examined, and of the final ones shown
  unsigned examined_after_red;
} Comparison;

const char *gate_verdict_case_name(Suite *suite, const Failure *failure) {
  return failure->name ? failure->name
                       : arena_printf(&suite->arena, "case %" PRIu64, failure->number);
}

static void judge_again(Suite *suite, const Failure *failure, Regression *regression,
                        Reply *reply) {
  if (failure->name) {
    suite_judge_file(suite, failure->number, suite->plan.options.settings.limits, reply);
    return;
  }
  Recipe recipe = suite_recipe(suite, failure->number);
  Case input = case_of_recipe(&recipe, suite->plan.programs.pipeline, suite->plan.options);
  Sandbox *sandbox = sandbox_create(suite->context, SANDBOX_FRESH);
  sandbox_judge(sandbox, &input, 0, reply);
  sandbox_destroy(sandbox);
  Text command = {0};
  recipe_put_command(&recipe, input.pipeline, &command);
  regression->command = arena_strdup(&suite->arena, text_string(&command));
  regression->original = arena_strdup(&suite->arena, text_string(&reply->source));
  text_free(&command);
}

static bool fails_on_heap(Suite *suite, const Failure *failure, unsigned heap,
                          Regression *regression) {
  Reply reply = {0};
  Heap shuffled = heap_shuffle(heap);
  judge_again(suite, failure, regression, &reply);
  heap_restore(&shuffled);
  if (reply.status == REPLY_OWN_FAULT)
    die_internal("on %s: %s", regression->name, text_string(&reply.text));
  bool fails = false;
  for (size_t i = 0; !fails && i < reply.outcomes.count; i++) {
    Outcome *outcome = &reply.outcomes.items[i];
    fails = verdict_is_finding(outcome->verdict) &&
            (!failure->name ||
             string_equal(failure->name, suite_case_name(suite, failure->number, outcome)));
    if (fails && regression->outcome.verdict == VERDICT_OK) {
      regression->outcome = *outcome;
      *outcome = (Outcome){0};
    }
  }
  reply_free(&reply);
  return fails;
}

typedef enum { TRIED_UNCONFIRMED, TRIED_EXCUSED, TRIED_GUILTY } Tried;

static Tried try_afresh(const Comparison *court, const Failure *failure, Regression *regression) {
  unsigned tries = failure->verdict == VERDICT_HANG ? 1 : TRIES, failed = 0;
  for (unsigned heap = 0; heap < tries; heap++) {
    failed += fails_on_heap(court->suite, failure, heap, regression);
    if (failed &&
        !gate_results_has_intermittent(court->baseline, text_string(&regression->outcome.pass)))
      return TRIED_GUILTY;
    if (failed && failed <= heap)
      return TRIED_EXCUSED;
  }
  return failed ? TRIED_GUILTY : TRIED_UNCONFIRMED;
}

static void load_file_case(Suite *suite, const Regression *regression, Case *input) {
  const Outcome *outcome = &regression->outcome;
  IrFile document = ir_file_read_or_die(regression->path);
  size_t section = 0;
  while (section + 1 < document.sections.count &&
         ir_file_section_line(&document, section) != outcome->section)
    section++;
  ir_file_section(&document, section, &input->source);
  input->pipeline =
      suite->plan.programs.pipeline
          ? suite->plan.programs.pipeline
          : arena_strdup(&suite->arena, outcome->pipeline.length ? text_string(&outcome->pipeline)
                                                                 : document.pipelines.items[0]);
  input->function = outcome->pass_failed ? NULL : text_string(&outcome->function);
  input->options = suite->request->for_files;
  ir_file_free(&document);
}

static void reduce(Suite *suite, const Failure *failure, Regression *regression) {
  ReductionRequest request = {.context = suite->context,
                              .input = {.name = CASE_NAME, .options = suite->plan.options},
                              .jobs = suite->plan.jobs,
                              .seconds = REDUCTION_SECONDS};
  if (failure->name) {
    load_file_case(suite, regression, &request.input);
  } else {
    text_puts(&request.input.source, regression->original);
    request.input.pipeline = pipeline_in_source(&suite->arena, regression->original);
    request.input.function = GENERATED_ENTRY;
  }
  if (failure->verdict == VERDICT_HANG)
    request.input.options.settings.limits = schedule_first_limits(&suite->plan);
  regression->reduction = reduction_run(&request);
  text_free(&request.input.source);
}

static void regression_free(Regression *regression) {
  outcome_free(&regression->outcome);
  reduction_free(&regression->reduction);
}

static bool is_new_kind(Comparison *court, const char *signature) {
  return !map_slot(&court->kinds, hash_bytes(signature, strlen(signature)))->number++;
}

static void examine(Comparison *court, const Failure *failure) {
  Suite *suite = court->suite;
  GateVerdict *ruling = &court->ruling;
  Regression regression = {.name = gate_verdict_case_name(suite, failure)};
  if (failure->name)
    regression.path = suite->paths.items[failure->number];
  court->examined_after_red += ruling->regressions.count > 0;
  Tried tried = try_afresh(court, failure, &regression);
  if (tried == TRIED_UNCONFIRMED) {
    ruling->unconfirmed++;
  } else if (tried == TRIED_EXCUSED) {
    LIST_PUSH(ruling->intermittent, failure);
  } else {
    reduce(suite, failure, &regression);
    if (is_new_kind(court, arena_printf(&suite->arena, "final %s",
                                        text_string(&regression.reduction.signature)))) {
      LIST_PUSH(ruling->regressions, regression);
      return;
    }
    ruling->unexamined++;
  }
  regression_free(&regression);
}

// While the gate is green every new failure is examined. Once it is red, only new kinds are, and no
// hang, which takes the whole limit each time.
static void find_regressions(Comparison *court, const GateResults *today, bool hangs) {
  GateVerdict *ruling = &court->ruling;
  for (size_t i = 0; i < today->failures.count; i++) {
    const Failure *failure = &today->failures.items[i];
    if ((failure->verdict == VERDICT_HANG) != hangs)
      continue;
    bool has_enough = hangs || ruling->regressions.count == SHOWN_REGRESSIONS ||
                      court->examined_after_red == EXAMINED_AFTER_RED;
    if (gate_results_find(court->baseline, failure))
      ruling->known++;
    else if ((is_new_kind(court, failure->signature) && !has_enough) || !ruling->regressions.count)
      examine(court, failure);
    else
      ruling->unexamined++;
  }
}

static const char *commonest_reason(const GateResults *unjudged) {
  Map counts = {0};
  const char *commonest = "";
  uint64_t most = 0;
  for (size_t i = 0; i < unjudged->failures.count; i++) {
    const char *reason = unjudged->failures.items[i].signature;
    uint64_t count = ++map_slot(&counts, hash_bytes(reason, strlen(reason)))->number;
    commonest = count > most ? reason : commonest;
    most = count > most ? count : most;
  }
  map_free(&counts);
  return commonest;
}

const char *gate_verdict_shortfall(Suite *suite, const GateResults *baseline,
                                   const GateResults *today, const GateResults *unjudged) {
  bool is_few = today->judged * 100 < today->cases * LEAST_JUDGED_PERCENT;
  if (!is_few &&
      (double)today->judged * 100 >= (double)baseline->judged * LEAST_PERCENT_OF_BASELINE)
    return NULL;
  const char *before = is_few ? ""
                              : arena_printf(&suite->arena, ", against %" PRIu64 " in the baseline",
                                             baseline->judged);
  return arena_printf(&suite->arena,
                      "only %" PRIu64 " of %" PRIu64
                      " cases were judged%s; the commonest reason: %s",
                      today->judged, today->cases, before, commonest_reason(unjudged));
}

GateVerdict gate_verdict_make(Suite *suite, const GateResults *baseline, const GateResults *today,
                              const GateResults *unjudged) {
  Comparison court = {.suite = suite, .baseline = baseline};
  find_regressions(&court, today, false);
  find_regressions(&court, today, true);
  for (size_t i = 0; i < baseline->failures.count; i++) {
    const Failure *failure = &baseline->failures.items[i];
    if (!failure->sometimes && !gate_results_find(today, failure) &&
        !gate_results_find(unjudged, failure))
      LIST_PUSH(court.ruling.fixed, failure);
  }
  court.ruling.shortfall = gate_verdict_shortfall(suite, baseline, today, unjudged);
  map_free(&court.kinds);
  return court.ruling;
}

void gate_verdict_free(GateVerdict *ruling) {
  for (size_t i = 0; i < ruling->regressions.count; i++)
    regression_free(&ruling->regressions.items[i]);
  LIST_FREE(ruling->regressions);
  LIST_FREE(ruling->intermittent);
  LIST_FREE(ruling->fixed);
}
