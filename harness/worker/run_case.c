#include "harness/worker/run_case.h"

#include "harness/judge/case_maker.h"
#include "harness/worker/feedback.h"
#include "support/clock.h"
#include "triage/group/symptom.h"

struct CaseRunner {
  const Worker *worker;
  WorkerShared *shared;
  int socket;
  CaseMaker maker;
  Judge *judge;
  Feedback feedback;
  Text input;      // a seeded program, as an engine would give it
  Signals signals; // of that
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

static JudgeOptions options_of(const CaseRunner *runner, bool explain, bool missed,
                               ProofMode mode) {
  JudgeOptions options = runner->worker->schedule->plan->options;
  options.explain = explain;
  options.missed = missed;
  options.proof.mode = mode;
  return options;
}

static void destroy(CaseRunner *runner, MlirOperation module) {
  watchdog_enter(&runner->shared->watch, PHASE_DESTROY);
  if (!judge_is_spoiled(runner->judge))
    mlirOperationDestroy(module);
}

// With those that led to it, if the case is a follow-up.
static Pipeline whole_pipeline(const CaseRunner *runner, const Generated *generated, Arena *arena) {
  const Worker *worker = runner->worker;
  const Recipe *recipe = &runner->shared->origin.recipe;
  if (!recipe->later_count)
    return *schedule_pipeline(worker->schedule, generated);
  return pipeline_parse_or_die(worker->schedule->plan->options.compiler, worker->context, arena,
                               recipe_append_later(recipe, arena, generated->pipeline));
}

// Only now is the input verified, and the failure traced as its replay will be, so that both get
// the same signature. A second run that comes out clean leaves a key that never matches a bug's.
static void examine_failure(CaseRunner *runner, CaseReport *report) {
  Generated generated = generate(runner);
  MlirOperation module = mlirModuleGetOperation(generated.module);
  Outcome *outcome = &runner->outcome;
  if (!mlirOperationVerify(module)) {
    text_puts(&report->key, "an invalid input");
    mlirOperationDestroy(module);
    return;
  }
  if (outcome->verdict == VERDICT_MISCOMPILE)
    report->makeup = makeup_of(module);
  if (outcome->verdict == VERDICT_MISCOMPILE || !outcome->pass.length) {
    Arena arena = {0};
    Pipeline pipeline = whole_pipeline(runner, &generated, &arena);
    JudgeOptions options = options_of(runner, true, outcome->verdict == VERDICT_MISSED,
                                      outcome->proof.refutes ? PROVE_ALWAYS : PROVE_NEVER);
    judge_case(runner->judge, module, &pipeline, GENERATED_ENTRY, &options, outcome);
    arena_free(&arena);
  }
  destroy(runner, module);
  outcome_signature(outcome, &report->key);
}

static void send_report(CaseRunner *runner) {
  CaseReport report = {.origin = runner->shared->origin,
                       .verdict = runner->outcome.verdict,
                       .changed = runner->outcome.changed};
  if (verdict_is_failure(report.verdict))
    examine_failure(runner, &report);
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

static Generated begin_case(CaseRunner *runner, uint64_t number, size_t turn) {
  const Schedule *schedule = runner->worker->schedule;
  WorkerShared *shared = runner->shared;
  CaseOrigin *origin = &shared->origin;
  size_t arm = schedule_is_fixed(schedule->plan) ? schedule_fixed_arm(schedule, number) : turn;
  ArmEffort *effort = &runner->worker->pool->arms[arm];
  *origin =
      (CaseOrigin){.number = number, .arm = arm, .recipe = schedule_recipe(schedule, arm, number)};
  Rng rng = {~origin->recipe.seed};
  bool is_control;
  FeatureSet advised = balance_steer(&effort->advice, &rng, &is_control);
  origin->recipe.forced_off = features_union(origin->recipe.forced_off,
                                             features_without(advised, origin->recipe.forced_on));
  if (!schedule_is_fixed(schedule->plan) &&
      (balance_enlarge(&effort->advice, &origin->recipe, &rng) ||
       balance_swarm(&origin->recipe, &rng)))
    is_control = false;
  shared->started = shared->in_case = true;
  Generated generated = generate(runner);
  if (!schedule->plan->programs.pipeline)
    origin->recipe.pipeline = generated.pipeline_index;
  origin->features = generated.features;
  origin->is_control = is_control;
  if (is_control)
    balance_count(&effort->controls, generated.features);
  if (runner->worker->mailbox) {
    Recipe given = origin->recipe;
    given.choices = generated.choices;
    given.choice_count = generated.choice_count;
    text_clear(&runner->input);
    engine_input_encode(&given, &runner->input);
    feedback_begin(&runner->feedback, (const uint8_t *)runner->input.data, runner->input.length,
                   schedule_pipeline(schedule, &generated));
  }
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
  feedback_begin(&runner->feedback, mailbox->input, mailbox->size,
                 schedule_pipeline(runner->worker->schedule, &generated));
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
  size_t count = 0, turn = shared->origin.arm;
  for (size_t i = 0; i < range->count; i++) {
    if (!range->is_open[i])
      continue;
    range->is_open[i] = false;
    uint64_t number = shard_case(worker->schedule->plan->shard, range->first + i);
    Generated generated =
        shared->is_guided ? begin_input(runner) : begin_case(runner, number, turn);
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

static void tell_engine(CaseRunner *runner) {
  Mailbox *mailbox = runner->worker->mailbox;
  Signals *signals = runner->shared->is_guided ? &mailbox->signals : &runner->signals;
  feedback_end(&runner->feedback, runner->judge, &runner->outcome, signals);
  if (!runner->shared->is_guided)
    mailbox_offer(mailbox, &runner->input, signals);
}

// A case is counted only once its module is destroyed or taken further, since either may crash.
static void follow_up(CaseRunner *runner, MlirOperation module, const JudgeOptions *options) {
  const Schedule *schedule = runner->worker->schedule;
  WorkerShared *shared = runner->shared;
  CaseOrigin *origin = &shared->origin;
  double start = clock_seconds();
  if (shared->follow_up_seconds > FOLLOW_UP_SHARE * (start - shared->born - shared->guided_seconds))
    return;
  FollowUps way = {.schedule = schedule,
                   .sequels = runner->worker->pool->sequels + origin->arm * schedule->arms.count,
                   .module = module,
                   .features = origin->features,
                   .recipe = &origin->recipe,
                   .rng = {hash_scramble(origin->recipe.seed)}};
  for (const Arm *arm; runner->outcome.verdict == VERDICT_OK && (arm = follow_up_choose(&way));) {
    account(runner);
    origin->is_control = false;
    shared->in_case = true;
    follow_up_judge(&way, arm, runner->judge, options, &runner->outcome);
  }
  double spent = clock_seconds() - start;
  shared->follow_up_seconds += spent;
  shared->since += spent;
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
    Upcoming program = runner->programs[i];
    JudgeOptions chosen = options_of(runner, false, missed, proves ? PROVE_UNREACHED : PROVE_NEVER);
    judge_case(runner->judge, program.module, program.pipeline, GENERATED_ENTRY, &chosen,
               &runner->outcome);
    if (mailbox)
      tell_engine(runner);
    if (!shared->is_guided && follow_up_suits(runner->worker->schedule->plan))
      follow_up(runner, program.module, &chosen);
    destroy(runner, program.module);
    shared->proof_seconds += proves ? clock_seconds() - start : 0;
    account(runner);
    shared->missed_seconds += missed ? clock_seconds() - start : 0;
    if (shared->is_guided)
      mailbox_answer(mailbox);
  }
  return !judge_is_spoiled(runner->judge);
}
