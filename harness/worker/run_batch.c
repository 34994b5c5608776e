#include "harness/worker/run_batch.h"

#include "harness/compiler/external_batch.h"
#include "harness/judge/missed.h"
#include "harness/judge/unpromoted.h"

#include <unistd.h>

// Against the clock, the cases of a claim share one arm, and should take about a second.
enum { TIMED_CLAIM = 96 };

bool worker_has_claim(const Worker *worker) {
  const CaseRange *claim = &worker->desk->claim;
  for (size_t i = 0; i < claim->count; i++)
    if (claim->is_open[i])
      return true;
  return false;
}

// A fixed schedule mixes the pipelines, each of which needs a process, so its claims are larger.
static void claim_cases(const Worker *worker) {
  const Plan *plan = worker->schedule->plan;
  CaseRange *claim = &worker->desk->claim;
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
  UnpromotedSlots leftovers = {0};
  unpromoted_survey(mlirModuleGetOperation(module), NULL, &arena, &leftovers);
  size_t accesses = 0;
  for (size_t i = 0; i < leftovers.count; i++)
    accesses += leftovers.items[i].accesses;
  LIST_FREE(leftovers);
  arena_free(&arena);
  return accesses;
}

// Consumes the baseline's output, which may be null.
static bool baseline_does_better(CaseRunner *bench, MlirModule output, MlirModule rival) {
  if (mlirModuleIsNull(rival)) {
    bench->notice = MISSED_NO_BASELINE ": it gives no output that can be read";
    return false;
  }
  bool is_better = count_accesses(rival) < count_accesses(output);
  mlirModuleDestroy(rival);
  return is_better;
}

// True when the batch's output settles the case, which it never does as a failure.
static bool judge_batched(CaseRunner *bench, const Claimed *claimed, const Batch *rivals,
                          size_t index) {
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

static void finish_claimed(CaseRunner *bench, Claimed *claimed, const Batch *batch,
                           const Batch *rivals, size_t index) {
  WorkerShared *desk = bench->desk;
  desk->trial = claimed->trial;
  desk->claim.is_open[claimed->trial.number - desk->claim.first] = false;
  desk->in_case = true;
  watchdog_enter(&desk->watch, PHASE_PARSE);
  claimed->output = batch_output(batch, index, bench->worker->context);
  bool has_output = !mlirModuleIsNull(claimed->output);
  if (has_output && judge_batched(bench, claimed, rivals, index))
    mlirModuleDestroy(claimed->generated.module);
  else
    case_runner_judge(bench, &claimed->generated, true);
  if (has_output)
    mlirModuleDestroy(claimed->output);
  case_runner_account(bench);
}

// A case is closed while it is in hand, so one that kills the worker is reported and not retaken.
static void run_claim(CaseRunner *bench) {
  const Worker *worker = bench->worker;
  const JudgeOptions *options = &worker->schedule->plan->options;
  WorkerShared *desk = bench->desk;
  Claimed *claimed = xcalloc(desk->claim.count, sizeof *claimed), *next = claimed;
  Batch batch = {0}, rivals = {0};
  size_t turn = case_runner_take_turn(worker);
  for (size_t i = 0; i < desk->claim.count; i++) {
    if (!desk->claim.is_open[i])
      continue;
    desk->claim.is_open[i] = false;
    next->generated = case_runner_begin_case(bench, desk->claim.first + i, turn);
    next->trial = desk->trial;
    MlirOperation module = mlirModuleGetOperation(next->generated.module);
    const Pipeline *pipeline = schedule_pipeline(worker->schedule, &next++->generated);
    batch_add(&batch, module, pipeline);
    if (options->baseline)
      batch_add(&rivals, module, pipeline);
    desk->in_case = false;
    desk->claim.is_open[i] = true;
  }
  watchdog_enter(&desk->watch, PHASE_IDLE);
  if (!options->missed || options->baseline) // else each case needs runs of its own anyway
    batch_run(&batch, opt_tool_chosen(), desk->watch.limits);
  batch_run(&rivals, &(OptTool){.path = options->baseline}, desk->watch.limits);
  for (size_t i = 0; i < batch.count; i++)
    finish_claimed(bench, &claimed[i], &batch, &rivals, i);
  batch_free(&batch);
  batch_free(&rivals);
  free(claimed);
}

void claims_work(CaseRunner *bench) {
  const Worker *worker = bench->worker;
  while (!worker->board->stop && (worker_has_claim(worker) || case_runner_has_work(worker)) &&
         bench->desk->watch.peak_megabytes <= RECYCLE_MEGABYTES) {
    if (!worker_has_claim(worker))
      claim_cases(worker);
    run_claim(bench);
  }
  _exit(EXIT_CLEAN);
}
