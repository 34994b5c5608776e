#include "harness/campaign/reduce_queue.h"

#include "harness/bugs/known.h"
#include "harness/compiler/opt_tool.h"
#include "harness/reduce/reduction.h"
#include "support/clock.h"
#include "support/process.h"

enum {
  REDUCTION_SECONDS = 10,
  TOOL_REDUCTION_SECONDS = 30,
  WORKERS_A_REDUCER = 3,
  FREQUENT_ONE_IN = 3
};
enum { OVERDUE_SECONDS = 60 }; // a reduction that overruns its limit by this much is stuck

// One reduction. It is free while `lead` is null.
typedef struct {
  const CampaignState *workshop;
  FailureGroup *lead;
  PendingCase specimen;
  Process process;
  double start;
} ReductionSlot;

struct ReduceQueue {
  const CampaignState *workshop;
  ReductionSlot *sieves; // one for each of the plan's jobs
  unsigned count;
  uint64_t started;
  double seconds; // that the reductions took which have ended
  KnownBugs *known;
  Map yielded; // pairs of a lead and a bug that it gave
};

static void take_up(const CampaignState *workshop, const Bug *bug) {
  FailureGroup *lead = tally_group(workshop->ledger, bug->signature);
  size_t count;
  const StoredCase *cases = store_list_cases(workshop->store, &lead->next.arena, bug->id, &count);
  if (!count || cases->reduced.ir) // another campaign has just reduced it
    return;
  lead->next.found = *cases;
  lead->provisional = bug->id;
  lead->yield.provisional = true;
}

ReduceQueue *reduce_queue_create(const CampaignState *workshop) {
  ReduceQueue *sifter = xcalloc(1, sizeof *sifter);
  sifter->workshop = workshop;
  sifter->count = workshop->schedule->plan->jobs;
  sifter->sieves = xcalloc(sifter->count, sizeof(ReductionSlot));
  sifter->known = known_bugs_load(workshop->context, workshop->schedule->plan->limits);
  Arena arena = {0};
  size_t count;
  const Bug *bugs = store_list_bugs(workshop->store, &arena, &count);
  for (size_t i = 0; i < count; i++)
    if (!bugs[i].reduced && bugs[i].status != STATUS_FIXED && bugs[i].status != STATUS_INVALID)
      take_up(workshop, &bugs[i]);
  arena_free(&arena);
  return sifter;
}

static void clear(ReduceQueue *sifter, ReductionSlot *sieve) {
  if (!sieve->lead)
    return;
  process_kill(&sieve->process);
  double seconds = clock_seconds() - sieve->start;
  sifter->seconds += seconds;
  sieve->lead->yield.seconds += seconds;
  sieve->lead->yield.reductions++;
  sieve->lead->in_reduction = false;
  arena_free(&sieve->specimen.arena);
  *sieve = (ReductionSlot){0};
}

void reduce_queue_destroy(ReduceQueue *sifter) {
  for (unsigned i = 0; i < sifter->count; i++)
    clear(sifter, &sifter->sieves[i]);
  known_bugs_destroy(sifter->known);
  map_free(&sifter->yielded);
  free(sifter->sieves);
  free(sifter);
}

static void put_result(const Reduction *reduction, Message *message) {
  message_put_number(message, reduction->status);
  message_put_text(message, &reduction->error);
  message_put_text(message, &reduction->signature);
  message_put_text(message, &reduction->outcome.pass);
  message_put_text(message, &reduction->title);
  message_put_number(message, reduction->outcome.verdict);
  message_put_text(message, &reduction->ir);
  message_put_text(message, &reduction->pipeline);
  message_put_text(message, &reduction->outcome.detail);
  message_put_text(message, &reduction->outcome.witness);
  message_put_number(message, reduction->ops);
}

// What follows the status and the error. Borrows from the message.
static void get_result(Message *message, BugName *name, CaseForm *form) {
  name->signature = message_get_string(message, NULL);
  name->pass = message_get_string(message, NULL);
  name->title = message_get_string(message, NULL);
  form->verdict = (Verdict)message_get_number(message);
  form->ir = message_get_string(message, NULL);
  form->pipeline = message_get_string(message, NULL);
  form->detail = message_get_string(message, NULL);
  form->witness = message_get_string(message, NULL);
  form->ops = message_get_number(message);
}

static void reduce(int socket, void *argument) {
  const ReductionSlot *sieve = argument;
  const StoredCase *found = &sieve->specimen.found;
  // An earlier campaign may have had other generators.
  bool has_recipe = found->campaign == sieve->workshop->campaign;
  ReductionRequest request = {.context = sieve->workshop->context,
                              .name = "case.mlir",
                              .pipeline = found->original.pipeline,
                              .function = GENERATED_ENTRY,
                              .recipe = has_recipe ? &sieve->specimen.recipe : NULL,
                              .options = replay_judge_options(&found->settings),
                              .limits = replay_limits(&found->settings),
                              .jobs = 1,
                              .seconds =
                                  opt_tool_chosen() ? TOOL_REDUCTION_SECONDS : REDUCTION_SECONDS};
  replay_seek_missed(found, sieve->workshop->schedule->plan->options.baseline, &request.options);
  Limits first = schedule_first_limits(sieve->workshop->schedule->plan);
  if (first.cpu_seconds < request.limits.cpu_seconds)
    request.limits.cpu_seconds = first.cpu_seconds;
  text_puts(&request.source, found->original.ir);
  Reduction reduction = reduction_run(&request);
  Message message = {0};
  put_result(&reduction, &message);
  message_send(&message, socket);
  message_free(&message);
  reduction_free(&reduction);
  text_free(&request.source);
}

static FailureGroup *next_lead(const ReduceQueue *sifter, bool only_provisional) {
  const Tally *ledger = sifter->workshop->ledger;
  bool (*precedes)(const Yield *, const Yield *) =
      sifter->started % FREQUENT_ONE_IN == FREQUENT_ONE_IN - 1 ? balance_is_less_examined
                                                               : balance_reduces_sooner;
  FailureGroup *best = NULL;
  for (size_t i = 0; i < ledger->leads.count; i++) {
    FailureGroup *lead = ledger->leads.items[i];
    bool ready = lead->next.found.original.ir && !lead->in_reduction;
    if (ready && (!only_provisional || lead->provisional) &&
        (!best || precedes(&lead->yield, &best->yield)))
      best = lead;
  }
  return best;
}

static void start(ReduceQueue *sifter, ReductionSlot *sieve, bool only_provisional) {
  FailureGroup *lead = sieve->lead ? NULL : next_lead(sifter, only_provisional);
  if (!lead)
    return;
  *sieve = (ReductionSlot){sifter->workshop, lead, lead->next, {0}, clock_seconds()};
  lead->next = (PendingCase){0};
  lead->in_reduction = true;
  sifter->started++;
  process_start(&sieve->process, reduce, sieve);
}

static void remark(const ReductionSlot *sieve, const char *reason) {
  tally_skip_reason(sieve->workshop->ledger, "not reduced", reason,
                    sieve->specimen.found.recipe.command);
}

void reduce_queue_staff(ReduceQueue *sifter, double fuzzing_seconds) {
  double now = clock_seconds(), reducing = sifter->seconds;
  for (ReductionSlot *sieve = sifter->sieves; sieve < sifter->sieves + sifter->count; sieve++) {
    reducing += sieve->lead ? now - sieve->start : 0;
    if (sieve->lead && now - sieve->start > REDUCTION_SECONDS + OVERDUE_SECONDS) {
      remark(sieve, "the reducer did not end");
      clear(sifter, sieve);
    }
  }
  for (unsigned i = 0; i < (sifter->count + WORKERS_A_REDUCER - 1) / WORKERS_A_REDUCER; i++) {
    // Until a row is reduced, nobody can tell whether its bug is known.
    start(sifter, &sifter->sieves[i], true);
    if (balance_may_reduce(reducing, fuzzing_seconds))
      start(sifter, &sifter->sieves[i], false);
  }
}

void reduce_queue_staff_last(ReduceQueue *sifter) {
  for (ReductionSlot *sieve = sifter->sieves; sieve < sifter->sieves + sifter->count; sieve++) {
    if (sieve->lead && !sieve->lead->provisional)
      clear(sifter, sieve);
    start(sifter, sieve, true);
  }
}

bool reduce_queue_is_busy(const ReduceQueue *sifter) {
  for (unsigned i = 0; i < sifter->count; i++)
    if (sifter->sieves[i].lead)
      return true;
  return false;
}

void reduce_queue_list_polled(const ReduceQueue *sifter, struct pollfd *polled) {
  for (unsigned i = 0; i < sifter->count; i++) {
    const ReductionSlot *sieve = &sifter->sieves[i];
    polled[i] = (struct pollfd){.fd = sieve->lead ? sieve->process.socket : -1, .events = POLLIN};
  }
}

static void accept_result(ReduceQueue *sifter, ReductionSlot *sieve, Message *message) {
  FailureGroup *lead = sieve->lead;
  ReductionStatus status = (ReductionStatus)message_get_number(message);
  const char *error = message_get_string(message, NULL);
  if (status == REDUCTION_NOT_FAILING || status == REDUCTION_BAD_INPUT) {
    remark(sieve, status == REDUCTION_BAD_INPUT ? error : "it did not fail for the reducer");
    return;
  }
  // Half a reduction is better than none, but as a sample it would only add a row.
  if (status == REDUCTION_CUT_SHORT && !lead->provisional)
    return;
  BugName name;
  get_result(message, &name, &sieve->specimen.found.reduced);
  int64_t bug = store_add_reduced(sifter->workshop->store, &sieve->specimen.found, &name);
  known_bugs_mark(sifter->known, sifter->workshop->store, bug);
  console_reduced(sifter->workshop->console, lead->provisional, bug);
  lead->yield.bugs +=
      !map_slot(&sifter->yielded, hash_combine(pointer_key(lead), (uint64_t)bug))->number++;
  lead->provisional = 0;
  lead->yield.provisional = false;
  lead->unstored = true;
}

void reduce_queue_advance(ReduceQueue *sifter, const struct pollfd *polled) {
  for (unsigned i = 0; i < sifter->count; i++) {
    ReductionSlot *sieve = &sifter->sieves[i];
    if (!polled[i].revents)
      continue;
    Message message = {0};
    if (message_receive(&message, sieve->process.socket))
      accept_result(sifter, sieve, &message);
    else
      remark(sieve, "the reducer died");
    message_free(&message);
    clear(sifter, sieve);
  }
}
