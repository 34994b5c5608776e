#include "harness/ledger.h"

#include <string.h>

SeenBug *ledger_find_bug(Ledger *ledger, int64_t id) {
  for (size_t i = 0; i < ledger->bugs.count; i++)
    if (ledger->bugs.items[i].id == id)
      return &ledger->bugs.items[i];
  return NULL;
}

SeenBug *ledger_add_bug(Ledger *ledger, int64_t id, bool is_new) {
  ledger->counts.bugs++;
  ledger->counts.new_bugs += is_new;
  LIST_PUSH(ledger->bugs, (SeenBug){.id = id, .is_new = is_new});
  return &ledger->bugs.items[ledger->bugs.count - 1];
}

bool ledger_remark(Ledger *ledger, const char *label, const char *reason, uint64_t number) {
  uint64_t key = hash_combine(hash_bytes(label, strlen(label)), hash_bytes(reason, strlen(reason)));
  MapValue *position = map_slot(&ledger->remark_indices, key); // counts from 1
  if (!position->number) {
    LIST_PUSH(ledger->remarks, (Remark){label, arena_strdup(&ledger->arena, reason), 0, number});
    position->number = ledger->remarks.count;
  }
  Remark *remark = &ledger->remarks.items[position->number - 1];
  if (number < remark->example)
    remark->example = number;
  return remark->count++ == 0;
}

void ledger_store_hits(Ledger *ledger, Store *store, int64_t campaign) {
  for (size_t i = 0; i < ledger->bugs.count; i++) {
    SeenBug *bug = &ledger->bugs.items[i];
    if (bug->unstored)
      store_set_hits(store, campaign, bug->signature, bug->hits);
    bug->unstored = 0;
  }
}

uint64_t ledger_judged(const CampaignCounts *counts) {
  uint64_t judged = 0;
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
    judged += verdict_is_judged((Verdict)verdict) ? counts->verdicts[verdict] : 0;
  return judged;
}

void ledger_free(Ledger *ledger) {
  LIST_FREE(ledger->bugs);
  LIST_FREE(ledger->remarks);
  map_free(&ledger->remark_indices);
  arena_free(&ledger->arena);
}
