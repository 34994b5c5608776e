#include "harness/campaign/replay_queue.h"

#include "harness/sandbox/sandbox.h"
#include "triage/group/symptom.h"

#include <string.h>

enum { REPLAYS_TO_TRUST = 3 };

// The failures that workers gave one key.
typedef struct {
  uint64_t confirmed, refuted, faults; // replays
  uint64_t skipped;                    // suspected hangs that were not replayed
  FailureGroup *lead;                  // where its hits go
  bool lead_has_key; // a use after free may replay with another signature than the worker saw
} Kind;

typedef struct {
  Sandbox *sandbox;
  LIST(CaseReport) queue; // from `head` on; the first is being replayed
  size_t head;
  Text source; // of the first, once it is generated
  Reply reply;
} Lane;

struct ReplayQueue {
  const CampaignState *workshop;
  const Plan *plan;
  Tally *ledger;
  Map kinds; // hash of a key -> Kind in `arena`
  Arena arena;
  Lane lanes[INTAKE_LANES];
};

ReplayQueue *replay_queue_create(const CampaignState *workshop) {
  ReplayQueue *intake = xcalloc(1, sizeof *intake);
  *intake = (ReplayQueue){
      .workshop = workshop, .plan = workshop->schedule->plan, .ledger = workshop->ledger};
  for (size_t i = 0; i < INTAKE_LANES; i++)
    intake->lanes[i].sandbox =
        sandbox_create(workshop->context, intake->plan->limits, SANDBOX_FRESH);
  return intake;
}

static void remark(ReplayQueue *intake, const CaseReport *incident, const char *label,
                   const char *reason, const char *fault) {
  Text command = {0};
  recipe_put_command(&incident->trial.recipe, intake->plan->wishes.pipeline, &command);
  if (tally_skip_reason(intake->ledger, label, reason, text_string(&command)) && fault)
    console_fault(intake->workshop->console, text_string(&command), fault);
  text_free(&command);
}

static void count_unconfirmed(ReplayQueue *intake, const CaseReport *incident, const char *label) {
  intake->ledger->counts.unconfirmed++;
  remark(intake, incident, label, text_string(&incident->key), NULL);
}

static Kind *kind_of(ReplayQueue *intake, const CaseReport *incident) {
  MapValue *slot =
      map_slot(&intake->kinds, hash_bytes(text_string(&incident->key), incident->key.length));
  if (!slot->pointer)
    slot->pointer = ARENA_NEW(&intake->arena, Kind, 1);
  return slot->pointer;
}

static void count_case(Tally *ledger, Verdict verdict, bool changed) {
  ledger->counts.cases++;
  ledger->counts.verdicts[verdict]++;
  ledger->counts.changed += changed;
}

static bool is_trusted(const Kind *kind, Verdict verdict) {
  return kind->confirmed >= (verdict == VERDICT_HANG ? 1 : REPLAYS_TO_TRUST) &&
         kind->confirmed > kind->refuted && !kind->faults;
}

static void count_hit(ReplayQueue *intake, const CaseReport *incident) {
  tally_count_hit(kind_of(intake, incident)->lead);
  count_case(intake->ledger, incident->verdict, incident->changed);
}

// A pass that has proved merely slow may yet hang, so it is still replayed, but ever more rarely.
static bool skips_slow_pass(ReplayQueue *intake, const CaseReport *incident) {
  Kind *kind = kind_of(intake, incident);
  if (incident->verdict != VERDICT_HANG || schedule_is_fixed(intake->plan) ||
      kind->refuted < REPLAYS_TO_TRUST || kind->skipped >> (kind->refuted - REPLAYS_TO_TRUST + 1))
    return false;
  kind->skipped++;
  intake->ledger->counts.cases++;
  count_unconfirmed(intake, incident, "slow, and not replayed");
  return true;
}

// Counts the failure, unless its replay could still teach something.
static bool count_if_known(ReplayQueue *intake, const CaseReport *incident) {
  const Kind *kind = kind_of(intake, incident);
  if (!is_trusted(kind, incident->verdict))
    return skips_slow_pass(intake, incident);
  // A hang is too costly to replay only as a sample.
  if (incident->verdict != VERDICT_HANG && !kind->lead->next.found.original.ir)
    return false;
  count_hit(intake, incident);
  return true;
}

static size_t backlog_of(const Lane *lane) {
  return lane->queue.count - lane->head;
}

static void drop_first(Lane *lane) {
  incident_free(&lane->queue.items[lane->head++]);
  text_clear(&lane->source);
  size_t left = backlog_of(lane);
  if (left > lane->head)
    return;
  memmove(lane->queue.items, lane->queue.items + lane->head, left * sizeof(CaseReport));
  lane->queue.count = left;
  lane->head = 0;
}

static void close_lane(ReplayQueue *intake, Lane *lane) {
  for (; backlog_of(lane); drop_first(lane)) {
    const CaseReport *incident = &lane->queue.items[lane->head];
    if (is_trusted(kind_of(intake, incident), incident->verdict)) {
      count_hit(intake, incident);
    } else {
      intake->ledger->counts.cases++;
      count_unconfirmed(intake, incident, "no time left for its replay");
    }
  }
  sandbox_destroy(lane->sandbox);
  LIST_FREE(lane->queue);
  text_free(&lane->source);
  reply_free(&lane->reply);
}

void replay_queue_destroy(ReplayQueue *intake) {
  for (size_t i = 0; i < INTAKE_LANES; i++)
    close_lane(intake, &intake->lanes[i]);
  map_free(&intake->kinds);
  arena_free(&intake->arena);
  free(intake);
}

size_t replay_queue_backlog(const ReplayQueue *intake) {
  return backlog_of(&intake->lanes[LANE_QUICK]) + backlog_of(&intake->lanes[LANE_SLOW]);
}

void replay_queue_list_polled(const ReplayQueue *intake, struct pollfd *polled) {
  for (size_t i = 0; i < INTAKE_LANES; i++)
    polled[i] =
        (struct pollfd){.fd = sandbox_descriptor(intake->lanes[i].sandbox), .events = POLLIN};
}

static void start_next(ReplayQueue *intake, Lane *lane) {
  while (backlog_of(lane) && count_if_known(intake, &lane->queue.items[lane->head]))
    drop_first(lane);
  if (!backlog_of(lane))
    return;
  Job job = {.kind = JOB_GENERATE,
             .pipeline = intake->plan->wishes.pipeline,
             .recipe = lane->queue.items[lane->head].trial.recipe};
  sandbox_submit(lane->sandbox, &job);
}

void replay_queue_add(ReplayQueue *intake, CaseReport incident) {
  bool is_failure = verdict_is_failure(incident.verdict);
  if (!is_failure)
    remark(intake, &incident, verdict_name(incident.verdict), text_string(&incident.key), NULL);
  if (!is_failure || count_if_known(intake, &incident)) {
    incident_free(&incident);
    return;
  }
  Lane *lane = &intake->lanes[incident.verdict == VERDICT_HANG ? LANE_SLOW : LANE_QUICK];
  LIST_PUSH(lane->queue, incident);
  if (backlog_of(lane) == 1)
    start_next(intake, lane);
}

static void start_replay(ReplayQueue *intake, Lane *lane) {
  text_puts(&lane->source, text_string(&lane->reply.text));
  Arena arena = {0};
  Job job = {.kind = JOB_JUDGE,
             .name = "case.mlir",
             .source = lane->source,
             .pipeline = pipeline_in_source(&arena, text_string(&lane->source)),
             .function = GENERATED_ENTRY,
             .options = intake->plan->options};
  job.options.explain = true;
  sandbox_submit(lane->sandbox, &job);
  arena_free(&arena);
}

static PendingCase specimen_of(const ReplayQueue *intake, const Lane *lane,
                               const FailureGroup *lead) {
  const Plan *plan = intake->plan;
  const Outcome *outcome = &lane->reply.outcomes.items[0];
  Arena arena = {0};
  const char *ir = arena_strdup(&arena, text_string(&lane->source));
  StoredCase found = {.campaign = intake->workshop->campaign,
                      .cheap_signature = lead->signature,
                      .settings = replay_store_settings(&plan->options, plan->limits),
                      .original = {.verdict = outcome->verdict, .ir = ir, .ops = lane->reply.ops}};
  Recipe recipe = lane->queue.items[lane->head].trial.recipe;
  if (recipe.choices)
    recipe.choices = arena_copy(&arena, recipe.choices, recipe.choice_count);
  found.recipe = replay_store_recipe(&arena, &recipe, plan->wishes.pipeline);
  found.original.pipeline = pipeline_in_source(&arena, ir);
  found.original.detail = arena_strdup(&arena, text_string(&outcome->detail));
  found.original.witness = arena_strdup(&arena, text_string(&outcome->witness));
  return (PendingCase){found, recipe, arena};
}

// Of two that wait to be reduced, this campaign's is kept, and then the smaller.
static void offer(FailureGroup *lead, PendingCase specimen) {
  const StoredCase *waiting = &lead->next.found;
  if (waiting->campaign == specimen.found.campaign &&
      waiting->original.ops <= specimen.found.original.ops) {
    arena_free(&specimen.arena);
    return;
  }
  arena_free(&lead->next.arena);
  lead->next = specimen;
}

static void accept_finding(ReplayQueue *intake, const Lane *lane, Kind *kind, const char *key) {
  const Outcome *outcome = &lane->reply.outcomes.items[0];
  Text signature = {0};
  outcome_signature(outcome, &signature);
  FailureGroup *lead = tally_group(intake->ledger, text_string(&signature));
  text_free(&signature);
  PendingCase specimen = specimen_of(intake, lane, lead);
  int64_t id = store_add_failure(intake->workshop->store, &specimen.found,
                                 text_string(&outcome->pass), text_string(&outcome->symptom));
  // The case is committed by now, so no kill can lose what is announced.
  lead->yield.provisional = !console_announce(intake->workshop->console, id);
  lead->provisional = lead->yield.provisional ? id : 0;
  tally_count_hit(lead);
  offer(lead, specimen);

  bool has_key = string_equal(lead->signature, key);
  if (has_key || !kind->lead_has_key)
    kind->lead = lead;
  kind->lead_has_key |= has_key;
  kind->confirmed++;
}

static void accept_fault(ReplayQueue *intake, const Lane *lane, const CaseReport *incident) {
  const char *error = text_string(&lane->reply.text);
  kind_of(intake, incident)->faults++;
  intake->ledger->counts.cases++;
  intake->ledger->counts.faults++;
  Text reason = {0};
  symptom_generalize(error, &reason);
  remark(intake, incident, "slotsmith's fault", text_string(&reason), error);
  text_free(&reason);
}

static void accept_replay(ReplayQueue *intake, const Lane *lane, const CaseReport *incident) {
  const Outcome *outcome = &lane->reply.outcomes.items[0];
  count_case(intake->ledger, outcome->verdict, outcome->changed);
  Kind *kind = kind_of(intake, incident), unrelated = {0};
  // A slow pass whose output is wrong says nothing of the next slow pass.
  bool was_slow = incident->verdict == VERDICT_HANG && outcome->verdict != VERDICT_HANG;
  bool is_failure = verdict_is_failure(outcome->verdict);
  kind->refuted += was_slow || !is_failure;
  if (is_failure)
    accept_finding(intake, lane, was_slow ? &unrelated : kind, text_string(&incident->key));
  else if (!was_slow)
    count_unconfirmed(intake, incident, "unconfirmed");
}

static void advance(ReplayQueue *intake, Lane *lane) {
  if (!sandbox_collect(lane->sandbox, &lane->reply))
    return;
  if (lane->reply.status == REPLY_DONE && !lane->source.length) {
    start_replay(intake, lane);
    return;
  }
  const CaseReport *incident = &lane->queue.items[lane->head];
  if (lane->reply.status == REPLY_DONE)
    accept_replay(intake, lane, incident);
  else
    accept_fault(intake, lane, incident);
  drop_first(lane);
  start_next(intake, lane);
}

void replay_queue_advance(ReplayQueue *intake, const struct pollfd *polled) {
  for (size_t i = 0; i < INTAKE_LANES; i++)
    if (polled[i].revents)
      advance(intake, &intake->lanes[i]);
}
