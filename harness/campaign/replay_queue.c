#include "harness/campaign/replay_queue.h"

#include "harness/campaign/second_compiler_report.h"
#include "harness/input/run_lines.h"
#include "harness/sandbox/sandbox.h"
#include "triage/group/symptom.h"
#include "triage/group/title.h"

#include <string.h>

enum { REPLAYS_TO_TRUST = 3 };

// The failures that workers gave one key.
typedef struct {
  uint64_t confirmed, refuted, faults; // replays
  uint64_t skipped;                    // suspected hangs that were not replayed
  FailureGroup *group;                 // where its hits go
  bool group_has_key; // a use after free may replay with another signature than the worker saw
} Kind;

typedef struct {
  Sandbox *sandbox;
  LIST(CaseReport) queue; // from `head` on; the first is being replayed
  size_t head;
  Reply reply;
} Lane;

struct ReplayQueue {
  const CampaignState *state;
  const Plan *plan;
  Tally *tally;
  Map kinds; // hash of a key -> Kind in `arena`
  Arena arena;
  Lane lanes[REPLAY_LANES];
};

ReplayQueue *replay_queue_create(const CampaignState *state) {
  ReplayQueue *queue = xcalloc(1, sizeof *queue);
  *queue = (ReplayQueue){.state = state, .plan = state->schedule->plan, .tally = state->tally};
  for (size_t i = 0; i < REPLAY_LANES; i++)
    queue->lanes[i].sandbox = sandbox_create(state->context, SANDBOX_FRESH);
  return queue;
}

static void count_skip(ReplayQueue *queue, const CaseReport *report, const char *label,
                       const char *reason, const char *fault) {
  Text command = {0};
  recipe_put_command(&report->origin.recipe, queue->plan->programs.pipeline, &command);
  if (tally_skip_reason(queue->tally, label, reason, text_string(&command)) && fault)
    console_fault(queue->state->console, text_string(&command), fault);
  text_free(&command);
}

static void count_unconfirmed(ReplayQueue *queue, const CaseReport *report, const char *label) {
  queue->tally->counts.unconfirmed++;
  count_skip(queue, report, label, text_string(&report->key), NULL);
}

static Kind *kind_of(ReplayQueue *queue, const CaseReport *report) {
  MapValue *slot =
      map_slot(&queue->kinds, hash_bytes(text_string(&report->key), report->key.length));
  if (!slot->pointer)
    slot->pointer = ARENA_NEW(&queue->arena, Kind, 1);
  return slot->pointer;
}

static void count_case(Tally *tally, Verdict verdict, bool changed) {
  tally->counts.cases++;
  tally->counts.verdicts[verdict]++;
  tally->counts.changed += changed;
}

static bool is_trusted(const Kind *kind, Verdict verdict) {
  return kind->confirmed >= (verdict == VERDICT_HANG ? 1 : REPLAYS_TO_TRUST) &&
         kind->confirmed > kind->refuted && !kind->faults;
}

static void count_hit(ReplayQueue *queue, const CaseReport *report) {
  tally_count_hit(kind_of(queue, report)->group);
  count_case(queue->tally, report->verdict, report->changed);
}

// A pass that has proved merely slow may yet hang, so it is still replayed, but ever more rarely.
static bool skips_slow_pass(ReplayQueue *queue, const CaseReport *report) {
  Kind *kind = kind_of(queue, report);
  if (report->verdict != VERDICT_HANG || schedule_is_fixed(queue->plan) ||
      kind->refuted < REPLAYS_TO_TRUST || kind->skipped >> (kind->refuted - REPLAYS_TO_TRUST + 1))
    return false;
  kind->skipped++;
  queue->tally->counts.cases++;
  count_unconfirmed(queue, report, "slow, and not replayed");
  return true;
}

// Counts the failure, unless its replay could still teach something.
static bool count_if_known(ReplayQueue *queue, const CaseReport *report) {
  const Kind *kind = kind_of(queue, report);
  if (!is_trusted(kind, report->verdict))
    return skips_slow_pass(queue, report);
  // A hang is too costly to replay only as a sample.
  const FailureGroup *group = kind->group;
  if (report->verdict != VERDICT_HANG &&
      (!group->next.found.original.ir ||
       tally_novelty(queue->tally, group, &report->makeup) > group->novelty))
    return false;
  count_hit(queue, report);
  return true;
}

static size_t backlog_of(const Lane *lane) {
  return lane->queue.count - lane->head;
}

static void drop_first(Lane *lane) {
  case_report_free(&lane->queue.items[lane->head++]);
  size_t left = backlog_of(lane);
  if (left > lane->head)
    return;
  memmove(lane->queue.items, lane->queue.items + lane->head, left * sizeof(CaseReport));
  lane->queue.count = left;
  lane->head = 0;
}

static void close_lane(ReplayQueue *queue, Lane *lane) {
  for (; backlog_of(lane); drop_first(lane)) {
    const CaseReport *report = &lane->queue.items[lane->head];
    if (is_trusted(kind_of(queue, report), report->verdict)) {
      count_hit(queue, report);
    } else {
      queue->tally->counts.cases++;
      count_unconfirmed(queue, report, "no time left for its replay");
    }
  }
  sandbox_destroy(lane->sandbox);
  LIST_FREE(lane->queue);
  reply_free(&lane->reply);
}

void replay_queue_destroy(ReplayQueue *queue) {
  for (size_t i = 0; i < REPLAY_LANES; i++)
    close_lane(queue, &queue->lanes[i]);
  map_free(&queue->kinds);
  arena_free(&queue->arena);
  free(queue);
}

size_t replay_queue_backlog(const ReplayQueue *queue) {
  return backlog_of(&queue->lanes[LANE_QUICK]) + backlog_of(&queue->lanes[LANE_SLOW]);
}

void replay_queue_list_polled(const ReplayQueue *queue, struct pollfd *polled) {
  for (size_t i = 0; i < REPLAY_LANES; i++)
    polled[i] =
        (struct pollfd){.fd = sandbox_descriptor(queue->lanes[i].sandbox), .events = POLLIN};
}

static void start_next(ReplayQueue *queue, Lane *lane) {
  while (backlog_of(lane) && count_if_known(queue, &lane->queue.items[lane->head]))
    drop_first(lane);
  if (!backlog_of(lane))
    return;
  Case input = case_of_recipe(&lane->queue.items[lane->head].origin.recipe,
                              queue->plan->programs.pipeline, queue->plan->options);
  input.options.explain = true;
  sandbox_submit(lane->sandbox, JOB_JUDGE, &input);
}

void replay_queue_add(ReplayQueue *queue, CaseReport report) {
  bool is_failure = verdict_is_failure(report.verdict);
  if (!is_failure)
    count_skip(queue, &report, verdict_name(report.verdict), text_string(&report.key), NULL);
  if (!is_failure || count_if_known(queue, &report)) {
    case_report_free(&report);
    return;
  }
  Lane *lane = &queue->lanes[report.verdict == VERDICT_HANG ? LANE_SLOW : LANE_QUICK];
  LIST_PUSH(lane->queue, report);
  if (backlog_of(lane) == 1)
    start_next(queue, lane);
}

static StoredRecipe stored_recipe(Arena *arena, const Recipe *recipe, const char *pipeline) {
  Text command = {0};
  recipe_put_command(recipe, pipeline, &command);
  StoredRecipe stored = {.profile = recipe->from ? SEEDS_PROFILE : profile_name(recipe->profile),
                         .origin = recipe->from ? seeds_origin(recipe) : NULL,
                         .seed = recipe->seed,
                         .size = recipe->size,
                         .command = arena_strdup(arena, text_string(&command))};
  text_free(&command);
  return stored;
}

static PendingCase pending_case_of(const ReplayQueue *queue, const Lane *lane,
                                   const FailureGroup *group) {
  const Plan *plan = queue->plan;
  const Outcome *outcome = &lane->reply.outcomes.items[0];
  Arena arena = {0};
  const char *ir = text_string(&lane->reply.source);
  StoredCase found = {.campaign = queue->state->campaign,
                      .cheap_signature = group->signature,
                      .settings = plan->options.settings,
                      .lower = plan->options.lower,
                      .proof_bound = plan->options.proof.bound,
                      .original = {.verdict = outcome->verdict, .ops = lane->reply.ops}};
  const CaseReport *report = &lane->queue.items[lane->head];
  CaseOrigin origin = report->origin;
  Recipe *recipe = &origin.recipe;
  if (recipe->choices)
    recipe->choices = arena_copy(&arena, recipe->choices, recipe->choice_count);
  found.recipe = stored_recipe(&arena, recipe, plan->programs.pipeline);
  found.original.pipeline = pipeline_in_source(&arena, ir);
  found.original.detail = arena_strdup(&arena, text_string(&outcome->detail));
  found.original.witness = arena_strdup(&arena, text_string(&outcome->witness));
  found.original.ir = arena_strdup(&arena, ir); // last, or a yet larger chunk would follow it
  return (PendingCase){found, origin, report->makeup, arena};
}

// Of two that wait to be reduced, this campaign's is kept, then the more novel, then the smaller.
static void offer(const Tally *tally, FailureGroup *group, PendingCase pending) {
  const StoredCase *waiting = &group->next.found;
  unsigned novelty = tally_novelty(tally, group, &pending.makeup);
  if (waiting->campaign == pending.found.campaign &&
      (novelty != group->novelty ? novelty < group->novelty
                                 : waiting->original.ops <= pending.found.original.ops)) {
    arena_free(&pending.arena);
    return;
  }
  arena_free(&group->next.arena);
  group->next = pending;
  group->novelty = novelty;
}

static void accept_finding(ReplayQueue *queue, const Lane *lane, Kind *kind, const char *key) {
  const Outcome *outcome = &lane->reply.outcomes.items[0];
  Text signature = {0};
  outcome_signature(outcome, &signature);
  if (store_is_regression(key) && verdict_is_finding(outcome->verdict))
    text_puts(&signature, STORE_REGRESSION);
  FailureGroup *group = tally_group(queue->tally, text_string(&signature));
  text_free(&signature);
  PendingCase pending = pending_case_of(queue, lane, group);
  Text title = {0};
  Evidence evidence = outcome_evidence(outcome);
  title_of_failure(&evidence, &title);
  int64_t id =
      store_add_failure(queue->state->store, &pending.found, evidence.pass, text_string(&title));
  text_free(&title);
  const CaseReport *report = &lane->queue.items[lane->head];
  if (verdict_is_finding(report->verdict) && verdict_is_finding(outcome->verdict))
    second_compiler_note(queue->state, id, report->second, "");
  // The case is committed by now, so no kill can lose what is announced.
  group->yield.provisional = !console_announce(queue->state->console, id);
  group->provisional = group->yield.provisional ? id : 0;
  tally_count_hit(group);
  offer(queue->tally, group, pending);

  bool has_key = string_equal(group->signature, key);
  if (has_key || !kind->group_has_key)
    kind->group = group;
  kind->group_has_key |= has_key;
  kind->confirmed++;
}

static void accept_fault(ReplayQueue *queue, const Lane *lane, const CaseReport *report) {
  const char *error = text_string(&lane->reply.text);
  kind_of(queue, report)->faults++;
  queue->tally->counts.cases++;
  queue->tally->counts.faults++;
  Text reason = {0};
  symptom_generalize(error, &reason);
  count_skip(queue, report, "slotsmith's fault", text_string(&reason), error);
  text_free(&reason);
}

// A mutant may be malformed in a way that its verifier misses, and its printer or parser does not.
static void accept_unprintable(ReplayQueue *queue, const CaseReport *report) {
  kind_of(queue, report)->refuted++;
  queue->tally->counts.cases++;
  count_unconfirmed(queue, report, "MLIR cannot print the mutant and read it back");
}

static void accept_replay(ReplayQueue *queue, const Lane *lane, const CaseReport *report) {
  const Outcome *outcome = &lane->reply.outcomes.items[0];
  count_case(queue->tally, outcome->verdict, outcome->changed);
  Kind *kind = kind_of(queue, report), unrelated = {0};
  // A slow pass whose output is wrong says nothing of the next slow pass.
  bool was_slow = report->verdict == VERDICT_HANG && outcome->verdict != VERDICT_HANG;
  bool is_failure = verdict_is_failure(outcome->verdict);
  kind->refuted += was_slow || !is_failure;
  if (is_failure)
    accept_finding(queue, lane, was_slow ? &unrelated : kind, text_string(&report->key));
  else if (!was_slow)
    count_unconfirmed(queue, report, "unconfirmed");
}

static void advance(ReplayQueue *queue, Lane *lane) {
  if (!sandbox_collect(lane->sandbox, &lane->reply))
    return;
  const CaseReport *report = &lane->queue.items[lane->head];
  if (lane->reply.status == REPLY_DONE)
    accept_replay(queue, lane, report);
  else if (report->origin.recipe.from &&
           (!lane->reply.source.length || lane->reply.mistake == MISTAKE_SYNTAX))
    accept_unprintable(queue, report);
  else
    accept_fault(queue, lane, report);
  drop_first(lane);
  start_next(queue, lane);
}

void replay_queue_advance(ReplayQueue *queue, const struct pollfd *polled) {
  for (size_t i = 0; i < REPLAY_LANES; i++)
    if (polled[i].revents)
      advance(queue, &queue->lanes[i]);
}
