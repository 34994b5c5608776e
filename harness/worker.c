#include "harness/worker.h"

#include "harness/feedback/feedback.h"
#include "harness/leftovers.h"
#include "harness/missed.h"
#include "harness/tool/batch.h"
#include "support/clock.h"
#include "triage/signature.h"

#include <sys/wait.h>
#include <unistd.h>

// Bounds how long a heap that a pass has silently damaged stays in use.
enum { RECYCLE_CASES = 20000 };
// Against the clock, the cases of a claim share one arm, and should take about a second.
enum { TIMED_CLAIM = 96 };
// An arm keeps a worker this long, which keeps its passes in the processor's caches.
static const double turn_seconds = 0.01;

typedef struct {
  const Worker *worker;
  Desk *desk;
  int socket;
  Generator *generator;
  Judge *judge;
  Feedback feedback;
  Outcome outcome;
  const char *notice; // why an `ok` case was not compared with the baseline tool; else empty
} Bench;

void incident_free(Incident *incident) {
  text_free(&incident->key);
  text_free(&incident->choices);
}

Worker worker_create(MlirContext context, const Schedule *schedule, Board *board) {
  return (Worker){
      .context = context, .schedule = schedule, .board = board, .desk = shared_alloc(sizeof(Desk))};
}

void worker_destroy(Worker *worker) {
  process_kill(&worker->process);
  shared_free(worker->desk, sizeof(Desk));
}

static Generated generate(Bench *bench) {
  watch_enter(&bench->desk->watch, PHASE_GENERATE);
  return generator_build(bench->generator, &bench->desk->trial.recipe);
}

// Consumes the module.
static void judge_generated(Bench *bench, const Generated *generated, bool explain) {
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
static void examine_failure(Bench *bench, Text *key) {
  Generated generated = generate(bench);
  if (!mlirOperationVerify(mlirModuleGetOperation(generated.module))) {
    text_puts(key, "an invalid input");
    mlirModuleDestroy(generated.module);
    return;
  }
  bool is_traced = tool_chosen() != NULL; // a tool's failure comes from a traced run of its own
  if (!is_traced && (bench->outcome.verdict == VERDICT_MISCOMPILE || !bench->outcome.pass.length))
    judge_generated(bench, &generated, true);
  else
    mlirModuleDestroy(generated.module);
  outcome_signature(&bench->outcome, key);
}

static void report(Bench *bench) {
  Incident incident = {
      bench->desk->trial, bench->outcome.verdict, bench->outcome.changed, {0}, {0}};
  if (verdict_is_failure(incident.verdict))
    examine_failure(bench, &incident.key);
  else if (incident.verdict == VERDICT_OK)
    signature_generalize(bench->notice, &incident.key);
  else
    signature_generalize(text_string(&bench->outcome.detail), &incident.key);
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
static size_t take_turn(const Worker *worker) {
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

// A fixed schedule has its own arm for each number.
static Generated begin_case(Bench *bench, uint64_t number, size_t turn) {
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

static Generated begin_input(Bench *bench) {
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

static void account(Bench *bench) {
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

// False when the heap can no longer be trusted.
static bool run_case(Bench *bench, uint64_t number) {
  Mailbox *mailbox = bench->worker->mailbox;
  Generated generated =
      mailbox ? begin_input(bench) : begin_case(bench, number, take_turn(bench->worker));
  judge_generated(bench, &generated, false);
  Verdict verdict = bench->outcome.verdict;
  if (mailbox)
    feedback_end(&bench->feedback, bench->judge, &bench->outcome, &mailbox->signals);
  account(bench);
  if (mailbox)
    mailbox_answer(mailbox);
  return verdict != VERDICT_INVALID_IR && bench->outcome.verdict != VERDICT_INVALID_IR;
}

static bool has_work(const Worker *worker) {
  uint64_t cases = worker->schedule->plan->cases;
  while (!worker->board->stop && (!cases || worker->board->next_case < cases))
    if (!worker->mailbox || mailbox_await_input(worker->mailbox))
      return true;
  return false;
}

bool worker_has_claim(const Worker *worker) {
  const Claim *claim = &worker->desk->claim;
  for (size_t i = 0; i < claim->count; i++)
    if (claim->is_open[i])
      return true;
  return false;
}

// A fixed schedule mixes the pipelines, each of which needs a process, so its claims are larger.
static void claim_cases(const Worker *worker) {
  const Plan *plan = worker->schedule->plan;
  Claim *claim = &worker->desk->claim;
  uint64_t most = schedule_is_fixed(plan) ? CLAIM_LIMIT : TIMED_CLAIM;
  uint64_t rounds = (plan->cases + most * plan->jobs - 1) / (most * plan->jobs);
  claim->count = rounds ? (plan->cases + rounds * plan->jobs - 1) / (rounds * plan->jobs) : most;
  claim->first = atomic_fetch_add(&worker->board->next_case, claim->count);
  for (size_t i = 0; i < claim->count; i++)
    claim->is_open[i] = !plan->cases || claim->first + i < plan->cases;
}

typedef struct {
  Trial trial;
  Generated generated;
  MlirModule output; // from the batch; may be null
} Claimed;

static size_t count_accesses(MlirModule module) {
  Arena arena = {0};
  Leftovers leftovers = {0};
  leftovers_survey(mlirModuleGetOperation(module), NULL, &arena, &leftovers);
  size_t accesses = 0;
  for (size_t i = 0; i < leftovers.count; i++)
    accesses += leftovers.items[i].accesses;
  LIST_FREE(leftovers);
  arena_free(&arena);
  return accesses;
}

// Consumes the baseline's output, which may be null.
static bool baseline_does_better(Bench *bench, MlirModule output, MlirModule rival) {
  if (mlirModuleIsNull(rival)) {
    bench->notice = MISSED_NO_BASELINE ": it gives no output that can be read";
    return false;
  }
  bool is_better = count_accesses(rival) < count_accesses(output);
  mlirModuleDestroy(rival);
  return is_better;
}

// True when the batch's output settles the case, which it never does as a failure.
static bool judge_batched(Bench *bench, const Claimed *claimed, const Batch *rivals, size_t index) {
  const Schedule *schedule = bench->worker->schedule;
  JudgeOptions options = schedule->plan->options;
  options.missed = options.explain = false;
  bench->notice = "";
  judge_begin(bench->judge, mlirModuleGetOperation(claimed->generated.module),
              schedule_pipeline(schedule, &claimed->generated), &options);
  if (!judge_accept_output(bench->judge, mlirModuleGetOperation(claimed->output), &bench->outcome))
    return false;
  judge_function(bench->judge, GENERATED_ENTRY, &bench->outcome);
  if (bench->outcome.verdict != VERDICT_OK || !options.baseline)
    return !verdict_is_failure(bench->outcome.verdict);
  return !baseline_does_better(bench, claimed->output,
                               batch_output(rivals, index, bench->worker->context));
}

static void finish_claimed(Bench *bench, Claimed *claimed, const Batch *batch, const Batch *rivals,
                           size_t index) {
  Desk *desk = bench->desk;
  desk->trial = claimed->trial;
  desk->claim.is_open[claimed->trial.number - desk->claim.first] = false;
  desk->in_case = true;
  watch_enter(&desk->watch, PHASE_PARSE);
  claimed->output = batch_output(batch, index, bench->worker->context);
  bool has_output = !mlirModuleIsNull(claimed->output);
  if (has_output && judge_batched(bench, claimed, rivals, index))
    mlirModuleDestroy(claimed->generated.module);
  else
    judge_generated(bench, &claimed->generated, true);
  if (has_output)
    mlirModuleDestroy(claimed->output);
  account(bench);
}

// A case is closed while it is in hand, so one that kills the worker is reported and not retaken.
static void run_claim(Bench *bench) {
  const Worker *worker = bench->worker;
  const JudgeOptions *options = &worker->schedule->plan->options;
  Desk *desk = bench->desk;
  Claimed *claimed = xcalloc(desk->claim.count, sizeof *claimed), *next = claimed;
  Batch batch = {0}, rivals = {0};
  size_t turn = take_turn(worker);
  for (size_t i = 0; i < desk->claim.count; i++) {
    if (!desk->claim.is_open[i])
      continue;
    desk->claim.is_open[i] = false;
    next->generated = begin_case(bench, desk->claim.first + i, turn);
    next->trial = desk->trial;
    MlirOperation module = mlirModuleGetOperation(next->generated.module);
    const Pipeline *pipeline = schedule_pipeline(worker->schedule, &next++->generated);
    batch_add(&batch, module, pipeline);
    if (options->baseline)
      batch_add(&rivals, module, pipeline);
    desk->in_case = false;
    desk->claim.is_open[i] = true;
  }
  watch_enter(&desk->watch, PHASE_IDLE);
  if (!options->missed || options->baseline) // else each case needs runs of its own anyway
    batch_run(&batch, tool_chosen(), desk->watch.limits);
  batch_run(&rivals, &(Tool){.path = options->baseline}, desk->watch.limits);
  for (size_t i = 0; i < batch.count; i++)
    finish_claimed(bench, &claimed[i], &batch, &rivals, i);
  batch_free(&batch);
  batch_free(&rivals);
  free(claimed);
}

static _Noreturn void work_through_tool(Bench *bench) {
  const Worker *worker = bench->worker;
  while (!worker->board->stop && (worker_has_claim(worker) || has_work(worker)) &&
         bench->desk->watch.peak_megabytes <= RECYCLE_MEGABYTES) {
    if (!worker_has_claim(worker))
      claim_cases(worker);
    run_claim(bench);
  }
  _exit(EXIT_CLEAN);
}

static void work(int socket, void *argument) {
  const Worker *worker = argument;
  Watch *watch = &worker->desk->watch;
  watch_arm(watch);
  Bench bench = {.worker = worker,
                 .desk = worker->desk,
                 .socket = socket,
                 .generator = generator_create(worker->context),
                 .judge = judge_create(worker->context, watch)};
  const Plan *plan = worker->schedule->plan;
  if (tool_chosen())
    work_through_tool(&bench);
  if (worker->mailbox)
    mailbox_join_core(worker->mailbox);
  if (plan->blocks)
    blocks_enter(plan->blocks);
  bench.feedback = feedback_create(plan->blocks);
  for (unsigned done = 0; done < RECYCLE_CASES && has_work(worker); done++) {
    uint64_t number = worker->board->next_case++;
    if ((plan->cases && number >= plan->cases) ||
        !run_case(&bench, shard_case(plan->shard, number)) ||
        watch->peak_megabytes > RECYCLE_MEGABYTES)
      break;
  }
  _exit(EXIT_CLEAN); // tearing down a heap that may be damaged would gain nothing
}

void worker_start(Worker *worker) {
  watch_reset(&worker->desk->watch, schedule_first_limits(worker->schedule->plan));
  worker->desk->started = worker->desk->in_case = false;
  process_start(&worker->process, work, worker);
}

static bool collect_end(Worker *worker, Autopsy *autopsy, Incident *incident) {
  const Desk *desk = worker->desk;
  Text log = {0};
  int status = process_reap(&worker->process, &log);
  // Starting it again would fail again, for ever.
  if (!desk->started && (desk->watch.signal || WEXITSTATUS(status)))
    die_internal("a worker died before its first case\n%s", text_string(&log));
  if (desk->in_case) {
    Outcome death = {0};
    autopsy_examine(autopsy, &desk->watch, status, text_string(&log), &death);
    *incident = (Incident){.trial = desk->trial, .verdict = death.verdict};
    if (desk->watch.phase != PHASE_PASS && desk->watch.phase != PHASE_VERIFY)
      text_printf(&incident->key, "%s|", text_string(&death.detail));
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

bool worker_collect(Worker *worker, Autopsy *autopsy, Incident *incident) {
  Message message = {0};
  bool alive = message_receive(&message, worker->process.socket);
  if (alive) {
    *incident = (Incident){0};
    message_get_bytes(&message, incident, offsetof(Incident, key));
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
