#include "harness/worker/run_case.h"

#include "harness/judge/case_maker.h"
#include "harness/worker/feedback.h"
#include "support/clock.h"
#include "triage/group/symptom.h"

// An arm keeps a worker this long, which keeps its passes in the processor's caches.
static const double turn_seconds = 0.01;

struct CaseRunner {
  const Worker *worker;
  WorkerShared *shared;
  int socket;
  CaseMaker maker;
  Judge *judge;
  Feedback feedback;
  Outcome outcome;
  // The range's cases, once they are generated:
  CaseOrigin origins[RANGE_LIMIT];
  Upcoming programs[RANGE_LIMIT];
  size_t places[RANGE_LIMIT];
};

CaseRunner *case_runner_create(const Worker *worker, int socket) {
  CaseRunner *runner = xcalloc(1, sizeof *runner);
  runner->worker = worker;
  runner->shared = worker->shared;
  runner->socket = socket;
  if (runner->shared->born == 0)
    runner->shared->born = clock_seconds();
  runner->maker.context = worker->context;
  runner->judge = judge_create(worker->context, &worker->shared->watch);
  runner->feedback = feedback_create(worker->schedule->plan->blocks);
  return runner;
}

static Generated generate(CaseRunner *runner) {
  watchdog_enter(&runner->shared->watch, PHASE_GENERATE);
  return case_maker_build(&runner->maker, &runner->shared->origin.recipe);
}

static Upcoming program_of(const CaseRunner *runner, const Generated *generated) {
  return (Upcoming){mlirModuleGetOperation(generated->module),
                    schedule_pipeline(runner->worker->schedule, generated)};
}

// Consumes the module.
static void judge_program(CaseRunner *runner, Upcoming program, bool explain, bool missed,
                          ProofMode mode) {
  JudgeOptions options = runner->worker->schedule->plan->options;
  options.explain = explain;
  options.missed = missed;
  options.proof.mode = mode;
  judge_case(runner->judge, program.module, program.pipeline, GENERATED_ENTRY, &options,
             &runner->outcome);
  watchdog_enter(&runner->shared->watch, PHASE_DESTROY);
  if (!judge_is_spoiled(runner->judge))
    mlirOperationDestroy(program.module);
}

// Only now is the input verified, and the failure traced as its replay will be, so that both get
// the same signature. A second run that comes out clean leaves a key that never matches a bug's.
static void examine_failure(CaseRunner *runner, Text *key) {
  Generated generated = generate(runner);
  if (!mlirOperationVerify(mlirModuleGetOperation(generated.module))) {
    text_puts(key, "an invalid input");
    mlirModuleDestroy(generated.module);
    return;
  }
  if (runner->outcome.verdict == VERDICT_MISCOMPILE || !runner->outcome.pass.length)
    judge_program(runner, program_of(runner, &generated), true,
                  runner->outcome.verdict == VERDICT_MISSED,
                  runner->outcome.proof.refutes ? PROVE_ALWAYS : PROVE_NEVER);
  else
    mlirModuleDestroy(generated.module);
  outcome_signature(&runner->outcome, key);
}

static void send_report(CaseRunner *runner) {
  CaseReport report = {.origin = runner->shared->origin,
                       .verdict = runner->outcome.verdict,
                       .changed = runner->outcome.changed};
  if (verdict_is_failure(report.verdict))
    examine_failure(runner, &report.key);
  else if (report.verdict == VERDICT_OK)
    symptom_generalize(judge_notice(runner->judge), &report.key);
  else
    symptom_generalize(text_string(&runner->outcome.detail), &report.key);
  report.since = runner->outcome.since;
  watchdog_set_name(report.pass, text_string(&runner->outcome.pass));
  watchdog_enter(&runner->shared->watch, PHASE_IDLE);
  Message message = {0};
  message_put_bytes(&message, &report, offsetof(CaseReport, key));
  message_put_text(&message, &report.key);
  message_put_blob(&message, report.origin.recipe.choices, report.origin.recipe.choice_count);
  message_send(&message, runner->socket);
  runner->shared->in_case = false;
  message_free(&message);
  text_free(&report.key);
}

// The arm that the next cases go to. Reading the monotonic clock takes no system call.
static size_t take_turn(const Worker *worker) {
  WorkerShared *shared = worker->shared;
  if (schedule_is_fixed(worker->schedule->plan))
    return 0;
  double now = clock_seconds();
  if (shared->started && now - shared->since < turn_seconds)
    return shared->origin.arm;
  if (shared->since > 0)
    worker->pool->arms[shared->origin.arm].nanoseconds += (uint64_t)((now - shared->since) * 1e9);
  shared->since = now;
  return balance_pick_arm(worker->pool->arms, worker->schedule->arms.count);
}

static Generated begin_case(CaseRunner *runner, uint64_t number, size_t turn) {
  const Schedule *schedule = runner->worker->schedule;
  WorkerShared *shared = runner->shared;
  CaseOrigin *origin = &shared->origin;
  size_t arm = schedule_is_fixed(schedule->plan) ? schedule_fixed_arm(schedule, number) : turn;
  ArmEffort *effort = &runner->worker->pool->arms[arm];
  *origin =
      (CaseOrigin){.number = number, .arm = arm, .recipe = schedule_recipe(schedule, arm, number)};
  bool is_control;
  Rng rng = {~origin->recipe.seed};
  FeatureSet advised = balance_steer(&effort->advice, &rng, &is_control);
  origin->recipe.forced_off = features_union(origin->recipe.forced_off,
                                             features_without(advised, origin->recipe.forced_on));
  shared->started = shared->in_case = true;
  Generated generated = generate(runner);
  if (!schedule->plan->programs.pipeline)
    origin->recipe.pipeline = generated.pipeline_index;
  origin->features = generated.features;
  origin->is_control = is_control;
  if (is_control)
    balance_count(&effort->controls, generated.features);
  return generated;
}

static Generated begin_input(CaseRunner *runner) {
  const Mailbox *mailbox = runner->worker->mailbox;
  WorkerShared *shared = runner->shared;
  size_t arm;
  Recipe recipe =
      schedule_input_recipe(runner->worker->schedule, mailbox->input, mailbox->size, &arm);
  shared->origin = (CaseOrigin){.arm = arm, .recipe = recipe};
  shared->started = shared->in_case = true;
  Generated generated = generate(runner);
  feedback_begin(&runner->feedback, mailbox->input, mailbox->size);
  return generated;
}

static void account(CaseRunner *runner) {
  WorkerShared *shared = runner->shared;
  Verdict verdict = runner->outcome.verdict;
  const Proof *proof = &runner->outcome.proof;
  if (proof->kind) {
    *(proof->refutes ? &shared->refuted : &shared->proofs[proof->kind]) += 1;
    shared->not_replayed += proof->not_replayed != 0;
  }
  if (!verdict_is_failure(verdict)) {
    shared->verdicts[verdict]++;
    shared->changed += runner->outcome.changed;
    shared->in_case = false;
  }
  if (verdict != VERDICT_OK || *judge_notice(runner->judge))
    send_report(runner);
}

// A case is closed while it is in hand, so one that kills the worker is reported and not retaken.
static size_t generate_range(CaseRunner *runner) {
  const Worker *worker = runner->worker;
  WorkerShared *shared = runner->shared;
  CaseRange *range = &shared->range;
  size_t count = 0, turn = worker->mailbox ? 0 : take_turn(worker);
  for (size_t i = 0; i < range->count; i++) {
    if (!range->is_open[i])
      continue;
    range->is_open[i] = false;
    uint64_t number = shard_case(worker->schedule->plan->shard, range->first + i);
    Generated generated = worker->mailbox ? begin_input(runner) : begin_case(runner, number, turn);
    shared->invalid += runner->maker.invalid;
    runner->origins[count] = shared->origin;
    runner->programs[count] = program_of(runner, &generated);
    runner->places[count++] = i;
    shared->in_case = false;
    range->is_open[i] = true;
  }
  watchdog_enter(&shared->watch, PHASE_IDLE);
  return count;
}

static bool may_seek_missed(const CaseRunner *runner) {
  const Plan *plan = runner->worker->schedule->plan;
  return plan->options.missed &&
         (!plan->samples_missed || runner->shared->missed_seconds <=
                                       MISSED_SHARE * (clock_seconds() - runner->shared->born));
}

static bool may_prove(const CaseRunner *runner) {
  const WorkerShared *shared = runner->shared;
  return runner->worker->schedule->plan->options.proof.mode &&
         shared->proof_seconds <= PROOF_SHARE * (clock_seconds() - shared->born);
}

bool case_runner_run_range(CaseRunner *runner) {
  const JudgeOptions *options = &runner->worker->schedule->plan->options;
  Mailbox *mailbox = runner->worker->mailbox;
  WorkerShared *shared = runner->shared;
  size_t count = generate_range(runner);
  for (size_t i = 0; i < count; i++)
    compiler_adapt(options->compiler, runner->programs[i].module);
  bool missed = true; // such a case needs runs of its own, so those go before the batch
  for (size_t i = 0; i < count && !judge_is_spoiled(runner->judge); i++) {
    if (missed && !(missed = may_seek_missed(runner)) && count - i > 1)
      judge_prepare(runner->judge, runner->programs + i, count - i, options);
    bool proves = may_prove(runner);
    double start = missed || proves ? clock_seconds() : 0;
    shared->origin = runner->origins[i];
    shared->range.is_open[runner->places[i]] = false;
    shared->in_case = true;
    judge_program(runner, runner->programs[i], false, missed,
                  proves ? PROVE_UNREACHED : PROVE_NEVER);
    shared->proof_seconds += proves ? clock_seconds() - start : 0;
    if (mailbox)
      feedback_end(&runner->feedback, runner->judge, &runner->outcome, &mailbox->signals);
    account(runner);
    shared->missed_seconds += missed ? clock_seconds() - start : 0;
    if (mailbox)
      mailbox_answer(mailbox);
  }
  return !judge_is_spoiled(runner->judge);
}
