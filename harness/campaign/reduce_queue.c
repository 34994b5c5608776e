#include "harness/campaign/reduce_queue.h"

#include "harness/bugs/known.h"
#include "harness/bugs/stored_case.h"
#include "harness/campaign/second_compiler_report.h"
#include "harness/reduce/reduction.h"
#include "harness/sandbox/second_compiler.h"
#include "support/clock.h"
#include "support/process.h"

#include <math.h>

enum {
  REDUCTION_SECONDS = 10,
  MOST_REDUCTION_SECONDS = 30,
  ALIAS_SECONDS = 3,
  RETRIES = 3,
  WORKERS_A_REDUCER = 3,
  FREQUENT_ONE_IN = 3
};
enum { OVERDUE_SECONDS = 60 }; // a reduction that overruns its limit by this much is stuck

// One reduction. It is free while `group` is null.
typedef struct {
  const CampaignState *state;
  FailureGroup *group;
  PendingCase pending;
  Process process;
  double start;
  bool is_sample;
} ReductionSlot;

struct ReduceQueue {
  const CampaignState *state;
  ReductionSlot *slots; // one for each of the plan's jobs
  unsigned count;
  uint64_t started;
  // That reductions took which have ended: those of no provisional row, and of missed promotions.
  double sample_seconds, missed_seconds;
  bool skips_missed; // those have had their share
  KnownBugs *known;
  Map yielded; // pairs of a group or an arm, and a bug that it gave
};

static void take_up(const CampaignState *state, const Bug *bug) {
  FailureGroup *group = tally_group(state->tally, bug->signature);
  size_t count;
  const StoredCase *cases = store_list_cases(state->store, &group->next.arena, bug->id, &count);
  if (!count || cases->reduced.ir) // another campaign has just reduced it
    return;
  group->next.found = *cases;
  group->provisional = bug->id;
  group->yield.provisional = true;
}

ReduceQueue *reduce_queue_create(const CampaignState *state) {
  ReduceQueue *queue = xcalloc(1, sizeof *queue);
  queue->state = state;
  queue->count = state->schedule->plan->jobs;
  queue->slots = xcalloc(queue->count, sizeof(ReductionSlot));
  queue->known = known_bugs_load(state->context, &state->schedule->plan->options);
  Arena arena = {0};
  size_t count;
  const Bug *bugs = store_list_bugs(state->store, &arena, &count);
  for (size_t i = 0; i < count; i++)
    if (!bugs[i].reduced && bugs[i].status != STATUS_FIXED && bugs[i].status != STATUS_INVALID)
      take_up(state, &bugs[i]);
  arena_free(&arena);
  return queue;
}

static void clear(ReduceQueue *queue, ReductionSlot *slot) {
  if (!slot->group)
    return;
  process_kill(&slot->process);
  double seconds = clock_seconds() - slot->start;
  queue->sample_seconds += slot->is_sample ? seconds : 0;
  queue->missed_seconds += slot->pending.found.original.verdict == VERDICT_MISSED ? seconds : 0;
  slot->group->yield.seconds += seconds;
  slot->group->yield.reductions++;
  slot->group->in_reduction = false;
  arena_free(&slot->pending.arena);
  *slot = (ReductionSlot){0};
}

void reduce_queue_destroy(ReduceQueue *queue) {
  for (unsigned i = 0; i < queue->count; i++)
    clear(queue, &queue->slots[i]);
  known_bugs_destroy(queue->known);
  map_free(&queue->yielded);
  free(queue->slots);
  free(queue);
}

// A known bug may die in another way on another build, as under an assertion. Puts the signature
// that the case has on the compiler's stand-in, which is empty unless it fails there.
static void put_alias(ReductionRequest request, const Reduction *reduction, Message *message) {
  JudgeOptions *options = &request.input.options;
  Reduction there = {0};
  if (options->compiler->stand_in && !options->second && reduction->signature.length &&
      verdict_same_class(reduction->outcome.verdict, VERDICT_CRASH)) {
    options->compiler = options->compiler->stand_in;
    request.input = (Case){.name = CASE_NAME,
                           .source = reduction->ir,
                           .pipeline = text_string(&reduction->pipeline),
                           .options = *options};
    request.wants_suspects = false;
    request.seconds = ALIAS_SECONDS;
    there = reduction_run(&request);
  }
  message_put_text(message, &there.signature);
  reduction_free(&there);
}

// The reducer respells some ops, and what it brings in says nothing of the failures that are left.
// A follow-up's makeup is not that of the guilty pass's input.
static Makeup needed_makeup(const ReductionSlot *slot, const Reduction *reduction) {
  const PendingCase *pending = &slot->pending;
  if (makeup_is_empty(&pending->makeup) || !reduction->signature.length)
    return (Makeup){0};
  Text error = {0};
  MlirModule module = compiler_parse(slot->state->schedule->plan->options.compiler,
                                     slot->state->context, CASE_NAME, &reduction->ir, &error);
  Makeup makeup = makeup_of(mlirModuleGetOperation(module));
  mlirModuleDestroy(module);
  text_free(&error);
  return pending->origin.recipe.later_count ? makeup : makeup_in_common(makeup, &pending->makeup);
}

static void reduce(int socket, void *argument) {
  const ReductionSlot *slot = argument;
  const StoredCase *found = &slot->pending.found;
  const Plan *plan = slot->state->schedule->plan;
  ReductionRequest request = {.context = slot->state->context,
                              .input = stored_case(found, &found->original, &plan->options),
                              .wants_suspects = true,
                              .jobs = 1,
                              .seconds = fmin(REDUCTION_SECONDS * plan->options.compiler->slowness,
                                              MOST_REDUCTION_SECONDS)};
  if (found->campaign == slot->state->campaign && !plan->from)
    request.input.recipe = &slot->pending.origin.recipe;
  // Any other failure may be in a slow pass, which the shorter limit would turn into a hang.
  Limits *limits = &request.input.options.settings.limits;
  if (found->original.verdict == VERDICT_HANG)
    limits->cpu_seconds = fmin(limits->cpu_seconds, schedule_first_limits(plan).cpu_seconds);
  Reduction reduction = reduction_run(&request);
  Message message = {0};
  reduction_put(&reduction, &message);
  Makeup makeup = needed_makeup(slot, &reduction);
  message_put_bytes(&message, &makeup, sizeof makeup);
  put_alias(request, &reduction, &message);
  message_send(&message, socket);
  message_free(&message);
  reduction_free(&reduction);
}

// Regressions are what the user is waiting for, but their further samples leave other rows every
// second turn.
static bool is_urgent(const FailureGroup *group, bool takes_samples) {
  return store_is_regression(group->signature) && balance_has_doubled(&group->yield) &&
         (group->provisional || takes_samples);
}

static FailureGroup *next_group(const ReduceQueue *queue, Appetite appetite) {
  const Tally *tally = queue->state->tally;
  bool (*precedes)(const Yield *, const Yield *) =
      queue->started % FREQUENT_ONE_IN == FREQUENT_ONE_IN - 1 ? balance_is_less_examined
                                                              : balance_reduces_sooner;
  bool samples = queue->started % 2;
  FailureGroup *best = NULL;
  for (size_t i = 0; i < tally->groups.count; i++) {
    FailureGroup *group = tally->groups.items[i];
    bool ready = group->next.found.original.ir && !group->in_reduction &&
                 !(queue->skips_missed && group->next.found.original.verdict == VERDICT_MISSED);
    bool is_wanted = appetite == REDUCE_ANY || group->provisional || is_urgent(group, samples) ||
                     (appetite == REDUCE_UNEXPLAINED && group->novelty &&
                      !group->next.origin.recipe.later_count);
    if (ready && is_wanted &&
        (!best || (is_urgent(group, samples) != is_urgent(best, samples)
                       ? is_urgent(group, samples)
                       : precedes(&group->yield, &best->yield))))
      best = group;
  }
  return best;
}

static void start(ReduceQueue *queue, ReductionSlot *slot, Appetite appetite) {
  FailureGroup *group = slot->group ? NULL : next_group(queue, appetite);
  if (!group)
    return;
  *slot =
      (ReductionSlot){queue->state, group, group->next, {0}, clock_seconds(), !group->provisional};
  group->next = (PendingCase){0};
  group->novelty = 0;
  group->in_reduction = true;
  queue->started++;
  process_start(&slot->process, reduce, slot);
}

static void count_skip(const ReductionSlot *slot, const char *reason) {
  tally_skip_reason(slot->state->tally, "not reduced", reason, slot->pending.found.recipe.command);
}

// A case that rests on freed memory may fail for the next reducer, whose heap is another.
static void clear_or_retry(ReduceQueue *queue, ReductionSlot *slot) {
  FailureGroup *group = slot->group;
  if (group->provisional && !group->next.found.original.ir && group->yield.reductions < RETRIES) {
    group->next = slot->pending;
    slot->pending = (PendingCase){0};
  }
  clear(queue, slot);
}

void reduce_queue_staff(ReduceQueue *queue, double fuzzing_seconds) {
  double now = clock_seconds(), sampling = queue->sample_seconds;
  queue->skips_missed = queue->state->schedule->plan->samples_missed &&
                        queue->missed_seconds > MISSED_SHARE * fuzzing_seconds;
  for (ReductionSlot *slot = queue->slots; slot < queue->slots + queue->count; slot++) {
    sampling += slot->is_sample ? now - slot->start : 0;
    if (slot->group && now - slot->start > REDUCTION_SECONDS + OVERDUE_SECONDS) {
      count_skip(slot, "the reducer did not end");
      clear(queue, slot);
    }
  }
  for (unsigned i = 0; i < queue->count; i++) {
    // Until a row is reduced, nobody can tell whether its bug is known.
    start(queue, &queue->slots[i], REDUCE_DUE);
    if (i % WORKERS_A_REDUCER == 0)
      start(queue, &queue->slots[i], balance_appetite(sampling, fuzzing_seconds));
  }
}

void reduce_queue_staff_last(ReduceQueue *queue) {
  for (ReductionSlot *slot = queue->slots; slot < queue->slots + queue->count; slot++) {
    if (slot->group && !slot->group->provisional && !is_urgent(slot->group, true))
      clear(queue, slot);
    start(queue, slot, REDUCE_DUE);
  }
}

bool reduce_queue_is_busy(const ReduceQueue *queue) {
  for (unsigned i = 0; i < queue->count; i++)
    if (queue->slots[i].group)
      return true;
  return false;
}

void reduce_queue_list_polled(const ReduceQueue *queue, struct pollfd *polled) {
  for (unsigned i = 0; i < queue->count; i++) {
    const ReductionSlot *slot = &queue->slots[i];
    polled[i] = (struct pollfd){.fd = slot->group ? slot->process.socket : -1, .events = POLLIN};
  }
}

static bool is_first_yield(ReduceQueue *queue, uint64_t source, int64_t bug) {
  return !map_slot(&queue->yielded, hash_combine(hash_scramble(source), (uint64_t)bug))->number++;
}

static void accept_result(ReduceQueue *queue, ReductionSlot *slot, const Reduction *reduction,
                          const char *alias) {
  FailureGroup *group = slot->group;
  ReductionStatus status = reduction->status;
  const char *error = text_string(&reduction->error);
  if (status == REDUCTION_NOT_FAILING || status == REDUCTION_BAD_INPUT) {
    count_skip(slot, status == REDUCTION_BAD_INPUT ? error : "it did not fail for the reducer");
    return;
  }
  // Half a reduction is better than none, but as a sample it would only add a row.
  if (status == REDUCTION_CUT_SHORT && !group->provisional)
    return;
  BugName name = reduction_name(reduction);
  slot->pending.found.reduced = reduction_form(reduction);
  const Outcome *outcome = &reduction->outcome;
  name.signature =
      store_tag_regression(&slot->pending.arena, name.signature, second_compiler_passes(outcome));
  store_begin(queue->state->store);
  int64_t bug = store_add_reduced(queue->state->store, &slot->pending.found, &name);
  if (outcome->second.is_known)
    second_compiler_note(queue->state, bug, outcome->second.verdict,
                         text_string(&outcome->second.detail));
  store_commit(queue->state->store);
  known_bugs_mark(queue->known, queue->state->store, bug, alias);
  console_reduced(queue->state->console, group->provisional, bug);
  group->yield.bugs += is_first_yield(queue, pointer_key(group), bug);
  const CaseOrigin *origin = &slot->pending.origin;
  if (slot->pending.found.campaign == queue->state->campaign && !origin->recipe.later_count)
    map_slot(&queue->state->tally->bugs_by_arm, origin->arm + 1)->number +=
        is_first_yield(queue, origin->arm, bug);
  group->provisional = 0;
  group->yield.provisional = false;
  group->unstored = true;
}

void reduce_queue_advance(ReduceQueue *queue, const struct pollfd *polled) {
  for (unsigned i = 0; i < queue->count; i++) {
    ReductionSlot *slot = &queue->slots[i];
    if (!polled[i].revents)
      continue;
    Message message = {0};
    Reduction reduction = {0};
    if (message_receive(&message, slot->process.socket)) {
      reduction_get(&reduction, &message);
      Makeup makeup;
      message_get_bytes(&message, &makeup, sizeof makeup);
      tally_explain(queue->state->tally, slot->group, makeup);
      accept_result(queue, slot, &reduction, message_get_string(&message, NULL));
    } else {
      count_skip(slot, "the reducer died");
    }
    reduction_free(&reduction);
    message_free(&message);
    clear_or_retry(queue, slot);
  }
}
