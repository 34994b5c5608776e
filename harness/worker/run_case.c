#include "harness/worker/run_case.h"

#include "harness/compiler/opt_tool.h"
#include "support/clock.h"
#include "triage/group/symptom.h"

// An arm keeps a worker this long, which keeps its passes in the processor's caches.
static const double turn_seconds = 0.01;

static Generated generate(CaseRunner *bench) {
  watchdog_enter(&bench->desk->watch, PHASE_GENERATE);
  return generator_build(bench->generator, &bench->desk->trial.recipe);
}

void case_runner_judge(CaseRunner *bench, const Generated *generated, bool explain) {
  const Schedule *schedule = bench->worker->schedule;
  JudgeOptions options = schedule->plan->options;
  options.explain = explain;
  judge_case(bench->judge, mlirModuleGetOperation(generated->module),
             schedule_pipeline(schedule, generated), GENERATED_ENTRY, &options, &bench->outcome);
  bench->notice = judge_notice(bench->judge);
  if (bench->outcome.verdict == VERDICT_INVALID_IR && !opt_tool_chosen())
    return;
  watchdog_enter(&bench->desk->watch, PHASE_DESTROY);
  mlirModuleDestroy(generated->module);
}

// Only now is the input verified, and the failure traced as its replay will be, so that both get
// the same signature. A second run that comes out clean leaves a key that never matches a bug's.
static void examine_failure(CaseRunner *bench, Text *key) {
  Generated generated = generate(bench);
  if (!mlirOperationVerify(mlirModuleGetOperation(generated.module))) {
    text_puts(key, "an invalid input");
    mlirModuleDestroy(generated.module);
    return;
  }
  bool is_traced = opt_tool_chosen() != NULL; // a tool's failure comes from a traced run of its own
  if (!is_traced && (bench->outcome.verdict == VERDICT_MISCOMPILE || !bench->outcome.pass.length))
    case_runner_judge(bench, &generated, true);
  else
    mlirModuleDestroy(generated.module);
  outcome_signature(&bench->outcome, key);
}

static void report(CaseRunner *bench) {
  CaseReport incident = {.trial = bench->desk->trial,
                         .verdict = bench->outcome.verdict,
                         .changed = bench->outcome.changed};
  if (verdict_is_failure(incident.verdict))
    examine_failure(bench, &incident.key);
  else if (incident.verdict == VERDICT_OK)
    symptom_generalize(bench->notice, &incident.key);
  else
    symptom_generalize(text_string(&bench->outcome.detail), &incident.key);
  watchdog_set_name(incident.pass, text_string(&bench->outcome.pass));
  watchdog_enter(&bench->desk->watch, PHASE_IDLE);
  Message message = {0};
  message_put_bytes(&message, &incident, offsetof(CaseReport, key));
  message_put_text(&message, &incident.key);
  message_put_blob(&message, incident.trial.recipe.choices, incident.trial.recipe.choice_count);
  message_send(&message, bench->socket);
  bench->desk->in_case = false;
  message_free(&message);
  text_free(&incident.key);
}

// Reading the monotonic clock takes no system call.
size_t case_runner_take_turn(const Worker *worker) {
  WorkerShared *desk = worker->desk;
  if (schedule_is_fixed(worker->schedule->plan))
    return 0;
  double now = clock_seconds();
  if (desk->started && now - desk->since < turn_seconds)
    return desk->trial.arm;
  if (desk->since > 0)
    worker->board->arms[desk->trial.arm].nanoseconds += (uint64_t)((now - desk->since) * 1e9);
  desk->since = now;
  return balance_pick_arm(worker->board->arms, worker->schedule->arms.count);
}

Generated case_runner_begin_case(CaseRunner *bench, uint64_t number, size_t turn) {
  const Schedule *schedule = bench->worker->schedule;
  WorkerShared *desk = bench->desk;
  Trial *trial = &desk->trial;
  size_t arm = schedule_is_fixed(schedule->plan) ? schedule_fixed_arm(schedule, number) : turn;
  ArmEffort *effort = &bench->worker->board->arms[arm];
  *trial = (Trial){.number = number, .arm = arm, .recipe = schedule_recipe(schedule, arm, number)};
  bool is_control;
  Rng rng = {~trial->recipe.seed};
  FeatureSet advised = balance_steer(&effort->advice, &rng, &is_control);
  trial->recipe.forced_off =
      features_union(trial->recipe.forced_off, features_without(advised, trial->recipe.forced_on));
  desk->started = desk->in_case = true;
  Generated generated = generate(bench);
  if (!schedule->plan->wishes.pipeline)
    trial->recipe.pipeline = generated.pipeline_index;
  trial->features = generated.features;
  trial->is_control = is_control;
  if (is_control)
    balance_count(&effort->controls, generated.features);
  return generated;
}

static Generated begin_input(CaseRunner *bench) {
  const Mailbox *mailbox = bench->worker->mailbox;
  RecipeList menu = bench->worker->schedule->menu;
  WorkerShared *desk = bench->desk;
  desk->trial = (Trial){.arm = engine_input_choose(menu, mailbox->input, mailbox->size),
                        .recipe = engine_input_recipe(menu, mailbox->input, mailbox->size)};
  desk->started = desk->in_case = true;
  Generated generated = generate(bench);
  feedback_begin(&bench->feedback, mailbox->input, mailbox->size);
  return generated;
}

void case_runner_account(CaseRunner *bench) {
  WorkerShared *desk = bench->desk;
  Verdict verdict = bench->outcome.verdict;
  if (!verdict_is_failure(verdict)) {
    desk->verdicts[verdict]++;
    desk->changed += bench->outcome.changed;
    desk->in_case = false;
  }
  if (verdict != VERDICT_OK || *bench->notice)
    report(bench);
}

bool case_runner_run_case(CaseRunner *bench, uint64_t number) {
  Mailbox *mailbox = bench->worker->mailbox;
  Generated generated =
      mailbox ? begin_input(bench)
              : case_runner_begin_case(bench, number, case_runner_take_turn(bench->worker));
  case_runner_judge(bench, &generated, false);
  Verdict verdict = bench->outcome.verdict;
  if (mailbox)
    feedback_end(&bench->feedback, bench->judge, &bench->outcome, &mailbox->signals);
  case_runner_account(bench);
  if (mailbox)
    mailbox_answer(mailbox);
  return verdict != VERDICT_INVALID_IR && bench->outcome.verdict != VERDICT_INVALID_IR;
}

bool case_runner_has_work(const Worker *worker) {
  uint64_t cases = worker->schedule->plan->cases;
  while (!worker->board->stop && (!cases || worker->board->next_case < cases))
    if (!worker->mailbox || mailbox_await_input(worker->mailbox))
      return true;
  return false;
}
