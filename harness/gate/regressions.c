#include "harness/gate/regressions.h"

#include "harness/gate/match.h"
#include "harness/process/heap_shuffle.h"
#include "harness/sandbox/second_compiler.h"

#include <inttypes.h>
#include <string.h>

enum { TRIES = 8, REDUCTION_SECONDS = 20, EXAMINED_AFTER_RED = 6 };
enum { LEAST_JUDGED_PERCENT = 50, LEAST_PERCENT_OF_BASELINE = 95 };

typedef struct {
  Suite *suite;
  const GateResults *baseline;
  bool *is_excused; // for each of the run's failures
  GateVerdict decision;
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
  second_compiler_compare(sandbox, &input, reply);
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
    fails = verdict_is_finding(outcome->verdict) && !verdict_is_finding(outcome->second.verdict) &&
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

static Tried try_afresh(const Comparison *comparison, const Failure *failure,
                        Regression *regression) {
  unsigned tries = failure->verdict == VERDICT_HANG ? 1 : TRIES, failed = 0;
  for (unsigned heap = 0; heap < tries; heap++) {
    failed += fails_on_heap(comparison->suite, failure, heap, regression);
    if (failed && !gate_results_has_intermittent(comparison->baseline,
                                                 text_string(&regression->outcome.pass)))
      return TRIED_GUILTY;
    if (failed && failed <= heap)
      return TRIED_EXCUSED;
  }
  return failed ? TRIED_GUILTY : TRIED_UNCONFIRMED;
}

static void load_file_case(Suite *suite, const Regression *regression, Case *input) {
  const Outcome *outcome = &regression->outcome;
  IrFile file = ir_file_read_or_die(regression->path);
  const char *pipeline;
  ir_file_section(&file, suite_locate(suite, &file, outcome, &pipeline), &input->source);
  input->pipeline = arena_strdup(&suite->arena, pipeline);
  input->function = outcome->pass_failed ? NULL : text_string(&outcome->function);
  input->options = suite->request->for_files;
  input->options.missed = false;
  ir_file_free(&file);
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

static bool is_new_kind(Comparison *comparison, const char *signature) {
  return !map_slot(&comparison->kinds, hash_bytes(signature, strlen(signature)))->number++;
}

static void examine(Comparison *comparison, const Failure *failure) {
  Suite *suite = comparison->suite;
  GateVerdict *decision = &comparison->decision;
  Regression regression = {.name = gate_verdict_case_name(suite, failure)};
  if (failure->name)
    regression.path = suite->files.items[failure->number].path;
  comparison->examined_after_red += decision->regressions.count > 0;
  Tried tried = try_afresh(comparison, failure, &regression);
  if (tried == TRIED_UNCONFIRMED) {
    decision->unconfirmed++;
  } else if (tried == TRIED_EXCUSED) {
    LIST_PUSH(decision->intermittent, failure);
  } else {
    reduce(suite, failure, &regression);
    if (is_new_kind(comparison, arena_printf(&suite->arena, "final %s",
                                             text_string(&regression.reduction.signature)))) {
      LIST_PUSH(decision->regressions, regression);
      return;
    }
    decision->unexamined++;
  }
  regression_free(&regression);
}

// Counts or lists a failure that cannot be held against the compiler.
static bool excuse(Comparison *comparison, const Failure *failure, Match match) {
  GateVerdict *decision = &comparison->decision;
  const GateResults *baseline = comparison->baseline;
  bool has_second = comparison->suite->plan.options.second;
  if (match != MATCH_SAME && has_second && failure->second == VERDICT_OK)
    return false;
  if (match == MATCH_SAME || (has_second && verdict_is_finding(failure->second)))
    decision->known++;
  else if (match == MATCH_EDITED)
    LIST_PUSH(decision->edited, failure);
  else if (baseline->format && failure->since > baseline->oracle)
    LIST_PUSH(decision->newer, failure);
  else if (has_second && !baseline->format)
    LIST_PUSH(decision->uncompared, failure);
  else
    return false;
  return true;
}

// While the gate is green every new failure is examined. Once it is red, only new kinds are, and no
// hang, which takes the whole limit each time.
static void find_regressions(Comparison *comparison, const GateResults *today, bool hangs) {
  GateVerdict *decision = &comparison->decision;
  for (size_t i = 0; i < today->failures.count; i++) {
    const Failure *failure = &today->failures.items[i];
    if ((failure->verdict == VERDICT_HANG) != hangs || comparison->is_excused[i])
      continue;
    bool has_enough = hangs || decision->regressions.count == SHOWN_REGRESSIONS ||
                      comparison->examined_after_red == EXAMINED_AFTER_RED;
    if ((is_new_kind(comparison, failure->signature) && !has_enough) ||
        !decision->regressions.count)
      examine(comparison, failure);
    else
      decision->unexamined++;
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

// A newer oracle may decline an input that the baseline's judged, or see UB in it.
static uint64_t count_beyond_oracle(const GateResults *baseline, const GateResults *unjudged) {
  uint64_t count = 0;
  for (size_t i = 0; i < unjudged->failures.count; i++)
    count += unjudged->failures.items[i].is_inputs_fault;
  return baseline->format && baseline->oracle < ORACLE_VERSION ? count : 0;
}

const char *gate_verdict_shortfall(Suite *suite, const GateResults *baseline,
                                   const GateResults *today, const GateResults *unjudged) {
  uint64_t judgeable = today->cases - count_beyond_oracle(baseline, unjudged);
  bool is_few = today->judged * 100 < judgeable * LEAST_JUDGED_PERCENT;
  // Cases that have been deleted from the files are no fault of the compiler.
  bool has_shrunk =
      !suite->is_shipped && baseline->contents != today->contents && baseline->cases > today->cases;
  double expected =
      (double)baseline->judged - (has_shrunk ? (double)(baseline->cases - today->cases) : 0);
  if (judgeable < today->cases && expected > (double)judgeable) {
    notice("the oracle is newer than the baseline's, and cannot judge the input of %" PRIu64
           " cases; 'slotsmith check' says why",
           today->cases - judgeable);
    expected = (double)judgeable;
  }
  if (!is_few && (double)today->judged * 100 >= expected * LEAST_PERCENT_OF_BASELINE)
    return NULL;
  const char *before = is_few ? ""
                              : arena_printf(&suite->arena, ", against %" PRIu64 " in the baseline",
                                             baseline->judged);
  const char *reason = commonest_reason(unjudged);
  return arena_printf(&suite->arena, "only %" PRIu64 " of %" PRIu64 " cases were judged%s%s%s",
                      today->judged, today->cases, before,
                      *reason ? "; the commonest reason: " : "", reason);
}

GateVerdict gate_verdict_make(Suite *suite, const GateResults *baseline, const GateResults *today,
                              const GateResults *unjudged) {
  Comparison comparison = {.suite = suite, .baseline = baseline};
  GateVerdict *decision = &comparison.decision;
  Matches matches = match_failures(&suite->arena, baseline, today, unjudged);
  comparison.is_excused = ARENA_NEW(&suite->arena, bool, today->failures.count);
  for (size_t i = 0; i < today->failures.count; i++)
    comparison.is_excused[i] = excuse(&comparison, &today->failures.items[i], matches.today[i]);
  find_regressions(&comparison, today, false);
  find_regressions(&comparison, today, true);
  for (size_t i = 0; i < baseline->failures.count; i++)
    if (matches.is_fixed[i])
      LIST_PUSH(decision->fixed, &baseline->failures.items[i]);
  decision->shortfall = gate_verdict_shortfall(suite, baseline, today, unjudged);
  if (!decision->shortfall &&
      decision->uncompared.count * 100 > today->failures.count * LEAST_JUDGED_PERCENT)
    decision->shortfall = arena_printf(
        &suite->arena, "%zu of %zu failing cases were not judged on %s", decision->uncompared.count,
        today->failures.count, suite->plan.options.second->name);
  map_free(&comparison.kinds);
  return comparison.decision;
}

void gate_verdict_free(GateVerdict *decision) {
  for (size_t i = 0; i < decision->regressions.count; i++)
    regression_free(&decision->regressions.items[i]);
  LIST_FREE(decision->regressions);
  LIST_FREE(decision->intermittent);
  LIST_FREE(decision->edited);
  LIST_FREE(decision->newer);
  LIST_FREE(decision->uncompared);
  LIST_FREE(decision->fixed);
}
