#include "harness/intake.h"

#include "harness/sandbox.h"
#include "harness/source.h"
#include "triage/signature.h"

#include <string.h>

// The failures that workers gave one key.
typedef struct {
  uint64_t confirmed, refuted, faults; // replays
  uint64_t lightest;                   // the least weight that was replayed
  int64_t bug;                         // where its hits go
  bool bug_has_key; // a use after free may replay with another signature than the worker saw
} Kind;

struct Intake {
  IntakeSetup setup;
  Sandbox *sandbox;
  Map kinds; // hash of a key -> Kind in `arena`
  Arena arena;
  LIST(Incident) queue; // from `head` on; the first is being replayed
  size_t head;
  Text source; // of the first, once it is generated
  Reply reply;
};

Intake *intake_create(IntakeSetup setup) {
  Intake *intake = xcalloc(1, sizeof *intake);
  intake->setup = setup;
  intake->sandbox = sandbox_create(setup.context, setup.schedule->plan->limits, SANDBOX_FRESH);
  return intake;
}

void intake_destroy(Intake *intake) {
  Ledger *ledger = intake->setup.ledger;
  for (size_t i = intake->head; i < intake->queue.count; i++) {
    ledger->counts.unconfirmed++;
    ledger_remark(ledger, "unconfirmed", "interrupted before its replay",
                  intake->queue.items[i].number);
    text_free(&intake->queue.items[i].key);
  }
  sandbox_destroy(intake->sandbox);
  map_free(&intake->kinds);
  arena_free(&intake->arena);
  LIST_FREE(intake->queue);
  text_free(&intake->source);
  reply_free(&intake->reply);
  free(intake);
}

size_t intake_backlog(const Intake *intake) {
  return intake->queue.count - intake->head;
}

int intake_descriptor(const Intake *intake) {
  return sandbox_descriptor(intake->sandbox);
}

static Kind *kind_of(Intake *intake, const Incident *incident) {
  MapValue *slot =
      map_slot(&intake->kinds, hash_bytes(text_string(&incident->key), incident->key.length));
  if (!slot->pointer) {
    slot->pointer = ARENA_NEW(&intake->arena, Kind, 1);
    ((Kind *)slot->pointer)->lightest = UINT64_MAX;
  }
  return slot->pointer;
}

static void count_case(Ledger *ledger, Verdict verdict, bool changed) {
  ledger->counts.cases++;
  ledger->counts.verdicts[verdict]++;
  ledger->counts.changed += changed;
}

// Counts the failure as a hit, unless its replay could still teach something.
static bool count_if_known(Intake *intake, const Incident *incident) {
  const Kind *kind = kind_of(intake, incident);
  bool trusted = kind->confirmed >= STORE_CASES_A_BUG && kind->confirmed > kind->refuted;
  // A hang is too costly to replay only because it is smaller.
  bool smaller = incident->weight < kind->lightest && incident->verdict != VERDICT_HANG;
  if (!trusted || kind->faults || smaller)
    return false;
  SeenBug *bug = ledger_find_bug(intake->setup.ledger, kind->bug);
  bug->hits++;
  bug->unstored++;
  count_case(intake->setup.ledger, incident->verdict, incident->changed);
  return true;
}

static void drop_first(Intake *intake) {
  text_free(&intake->queue.items[intake->head++].key);
  text_clear(&intake->source);
  size_t left = intake_backlog(intake);
  if (left > intake->head)
    return;
  memmove(intake->queue.items, intake->queue.items + intake->head, left * sizeof(Incident));
  intake->queue.count = left;
  intake->head = 0;
}

static void start_next(Intake *intake) {
  while (intake_backlog(intake) && count_if_known(intake, &intake->queue.items[intake->head]))
    drop_first(intake);
  if (!intake_backlog(intake))
    return;
  const Schedule *schedule = intake->setup.schedule;
  Job job = {.kind = JOB_GENERATE,
             .pipeline = schedule->plan->pipeline,
             .recipe = schedule_recipe(schedule, intake->queue.items[intake->head].number)};
  sandbox_submit(intake->sandbox, &job);
}

void intake_add(Intake *intake, Incident incident) {
  if (count_if_known(intake, &incident)) {
    text_free(&incident.key);
    return;
  }
  LIST_PUSH(intake->queue, incident);
  if (intake_backlog(intake) == 1)
    start_next(intake);
}

static void start_replay(Intake *intake) {
  text_puts(&intake->source, text_string(&intake->reply.text));
  Arena arena = {0};
  Job job = {.kind = JOB_JUDGE,
             .name = "case.mlir",
             .source = intake->source,
             .pipeline = pipeline_in_source(&arena, text_string(&intake->source)),
             .function = GENERATED_ENTRY,
             .options = intake->setup.schedule->plan->options};
  job.options.explain = true;
  sandbox_submit(intake->sandbox, &job);
  arena_free(&arena);
}

static int64_t store_finding(Intake *intake, const Incident *incident, const Outcome *outcome,
                             const char *signature, bool *is_new) {
  Arena arena = {0};
  Recipe recipe = schedule_recipe(intake->setup.schedule, incident->number);
  const char *ir = text_string(&intake->source), *pipeline = pipeline_in_source(&arena, ir);
  Text command = {0};
  source_put_gen_command(profile_name(recipe.profile), recipe.seed, recipe.size, pipeline,
                         &command);
  StoredCase found = {.campaign = intake->setup.campaign,
                      .cheap_signature = signature,
                      .recipe = {profile_name(recipe.profile), recipe.seed, recipe.forced_on,
                                 recipe.forced_off, recipe.size, text_string(&command), 0},
                      .original = {outcome->verdict, ir, pipeline, text_string(&outcome->detail),
                                   text_string(&outcome->witness), intake->reply.ops}};
  int64_t id = store_add_failure(intake->setup.store, &found, text_string(&outcome->pass),
                                 text_string(&outcome->symptom));
  Bug bug;
  *is_new =
      store_find_bug(intake->setup.store, &arena, id, &bug) && bug.opened_by == found.campaign;
  text_free(&command);
  arena_free(&arena);
  return id;
}

static void accept_finding(Intake *intake, const Incident *incident, const Outcome *outcome) {
  Text signature = {0};
  outcome_signature(outcome, &signature);
  bool is_new;
  int64_t id = store_finding(intake, incident, outcome, text_string(&signature), &is_new);
  SeenBug *seen = ledger_find_bug(intake->setup.ledger, id);
  if (!seen) { // the case is committed by now, so no kill can lose what is announced
    seen = ledger_add_bug(intake->setup.ledger, id, is_new);
    seen->signature = arena_strdup(&intake->setup.ledger->arena, text_string(&signature));
    console_announce(intake->setup.console, seen);
  }
  seen->hits++;
  seen->unstored++;

  Kind *kind = kind_of(intake, incident);
  bool has_key = string_equal(text_string(&signature), text_string(&incident->key));
  if (has_key || !kind->bug_has_key)
    kind->bug = id;
  kind->bug_has_key |= has_key;
  kind->confirmed++;
  if (incident->weight < kind->lightest)
    kind->lightest = incident->weight;
  text_free(&signature);
}

static void accept_fault(Intake *intake, const Incident *incident) {
  Ledger *ledger = intake->setup.ledger;
  const char *error = text_string(&intake->reply.text);
  kind_of(intake, incident)->faults++;
  ledger->counts.cases++;
  ledger->counts.faults++;
  Text reason = {0};
  signature_generalize(error, &reason);
  if (ledger_remark(ledger, "slotsmith's fault", text_string(&reason), incident->number))
    console_fault(intake->setup.console, incident->number, error);
  text_free(&reason);
}

static void accept_replay(Intake *intake, const Incident *incident) {
  Ledger *ledger = intake->setup.ledger;
  const Outcome *outcome = &intake->reply.outcomes.items[0];
  count_case(ledger, outcome->verdict, outcome->changed);
  if (verdict_is_finding(outcome->verdict)) {
    accept_finding(intake, incident, outcome);
    return;
  }
  kind_of(intake, incident)->refuted++;
  ledger->counts.unconfirmed++;
  ledger_remark(ledger, "unconfirmed", text_string(&incident->key), incident->number);
}

void intake_advance(Intake *intake) {
  if (!sandbox_collect(intake->sandbox, &intake->reply))
    return;
  if (intake->reply.status == REPLY_DONE && !intake->source.length) {
    start_replay(intake);
    return;
  }
  const Incident *incident = &intake->queue.items[intake->head];
  if (intake->reply.status == REPLY_DONE)
    accept_replay(intake, incident);
  else
    accept_fault(intake, incident);
  drop_first(intake);
  start_next(intake);
}
