#include "harness/worker/run_case.h"

#include "harness/compiler/opt_tool.h"
#include "support/clock.h"
#include "triage/group/symptom.h"

// An arm keeps a worker this long, which keeps its passes in the processor's caches.
static const double turn_seconds = 0.01;

static Generated generate(Workbench *bench) {
  watch_enter(&bench->desk->watch, PHASE_GENERATE);
  return generator_build(bench->generator, &bench->desk->trial.recipe);
}

void workbench_judge(Workbench *bench, const Generated *generated, bool explain) {
  const Schedule *schedule = bench->worker->schedule;
  JudgeOptions options = schedule->plan->options;
  options.explain = explain;
  judge_case(bench->judge, mlirModuleGetOperation(generated->module),
             schedule_pipeline(schedule, generated), GENERATED_ENTRY, &options, &bench->outcome);
  bench->notice = judge_notice(bench->judge);
  if (bench->outcome.verdict == VERDICT_INVALID_IR && !tool_chosen())
    return;
  watch_enter(&bench->desk->watch, PHASE_DESTROY);
  mlirModuleDestroy(generated->module);
}

// Only now is the input verified, and the failure traced as its replay will be, so that both get
// the same signature. A second run that comes out clean leaves a key that never matches a bug's.
static void examine_failure(Workbench *bench, Text *key) {
  Generated generated = generate(bench);
  if (!mlirOperationVerify(mlirModuleGetOperation(generated.module))) {
    text_puts(key, "an invalid input");
    mlirModuleDestroy(generated.module);
    return;
  }
  bool is_traced = tool_chosen() != NULL; // a tool's failure comes from a traced run of its own
  if (!is_traced && (bench->outcome.verdict == VERDICT_MISCOMPILE || !bench->outcome.pass.length))
    workbench_judge(bench, &generated, true);
  else
    mlirModuleDestroy(generated.module);
  outcome_signature(&bench->outcome, key);
}

static void report(Workbench *bench) {
  Incident incident = {.trial = bench->desk->trial,
                       .verdict = bench->outcome.verdict,
                       .changed = bench->outcome.changed};
  if (verdict_is_failure(incident.verdict))
    examine_failure(bench, &incident.key);
  else if (incident.verdict == VERDICT_OK)
    signature_generalize(bench->notice, &incident.key);
  else
    signature_generalize(text_string(&bench->outcome.detail), &incident.key);
  watch_set_name(incident.pass, text_string(&bench->outcome.pass));
  watch_enter(&bench->desk->watch, PHASE_IDLE);
  Message message = {0};
  message_put_bytes(&message, &incident, offsetof(Incident, key));
  message_put_text(&message, &incident.key);
  message_put_blob(&message, incident.trial.recipe.choices, incident.trial.recipe.choice_count);
  message_send(&message, bench->socket);
  bench->desk->in_case = false;
  message_free(&message);
  text_free(&incident.key);
}

// Reading the monotonic clock takes no system call.
size_t workbench_take_turn(const Worker *worker) {
  Desk *desk = worker->desk;
  if (schedule_is_fixed(worker->schedule->plan))
    return 0;
  double now = clock_seconds();
  if (desk->started && now - desk->since < turn_seconds)
    return desk->trial.arm;
  if (desk->since > 0)
    worker->board->arms[desk->trial.arm].nanoseconds += (uint64_t)((now - desk->since) * 1e9);
  desk->since = now;
  return effort_pick_arm(worker->board->arms, worker->schedule->arms.count);
}

Generated workbench_begin_case(Workbench *bench, uint64_t number, size_t turn) {
  const Schedule *schedule = bench->worker->schedule;
  Desk *desk = bench->desk;
  Trial *trial = &desk->trial;
  size_t arm = schedule_is_fixed(schedule->plan) ? schedule_fixed_arm(schedule, number) : turn;
  ArmEffort *effort = &bench->worker->board->arms[arm];
  *trial = (Trial){.number = number, .arm = arm, .recipe = schedule_recipe(schedule, arm, number)};
  bool is_control;
  Rng rng = {~trial->recipe.seed};
  trial->recipe.forced_off |=
      effort_steer(&effort->advice, &rng, &is_control) & ~trial->recipe.forced_on;
  desk->started = desk->in_case = true;
  Generated generated = generate(bench);
  if (!schedule->plan->wishes.pipeline)
    trial->recipe.pipeline = generated.pipeline_index;
  trial->features = generated.features;
  trial->is_control = is_control;
  if (is_control)
    effort_count(&effort->controls, generated.features);
  return generated;
}

static Generated begin_input(Workbench *bench) {
  const Mailbox *mailbox = bench->worker->mailbox;
  Menu menu = bench->worker->schedule->menu;
  Desk *desk = bench->desk;
  desk->trial = (Trial){.arm = input_choose(menu, mailbox->input, mailbox->size),
                        .recipe = input_recipe(menu, mailbox->input, mailbox->size)};
  desk->started = desk->in_case = true;
  Generated generated = generate(bench);
  feedback_begin(&bench->feedback, mailbox->input, mailbox->size);
  return generated;
}

void workbench_account(Workbench *bench) {
  Desk *desk = bench->desk;
  Verdict verdict = bench->outcome.verdict;
  if (!verdict_is_failure(verdict)) {
    desk->verdicts[verdict]++;
    desk->changed += bench->outcome.changed;
    desk->in_case = false;
  }
  if (verdict != VERDICT_OK || *bench->notice)
    report(bench);
}

bool workbench_run_case(Workbench *bench, uint64_t number) {
  Mailbox *mailbox = bench->worker->mailbox;
  Generated generated =
      mailbox ? begin_input(bench)
              : workbench_begin_case(bench, number, workbench_take_turn(bench->worker));
  workbench_judge(bench, &generated, false);
  Verdict verdict = bench->outcome.verdict;
  if (mailbox)
    feedback_end(&bench->feedback, bench->judge, &bench->outcome, &mailbox->signals);
  workbench_account(bench);
  if (mailbox)
    mailbox_answer(mailbox);
  return verdict != VERDICT_INVALID_IR && bench->outcome.verdict != VERDICT_INVALID_IR;
}

bool workbench_has_work(const Worker *worker) {
  uint64_t cases = worker->schedule->plan->cases;
  while (!worker->board->stop && (!cases || worker->board->next_case < cases))
    if (!worker->mailbox || mailbox_await_input(worker->mailbox))
      return true;
  return false;
}
