#include "harness/campaign/tally.h"

#include <string.h>

FailureGroup *tally_group(Tally *ledger, const char *signature) {
  MapValue *slot = map_slot(&ledger->leads_by_signature, hash_bytes(signature, strlen(signature)));
  if (!slot->pointer) {
    FailureGroup *lead = slot->pointer = ARENA_NEW(&ledger->arena, FailureGroup, 1);
    lead->signature = arena_strdup(&ledger->arena, signature);
    LIST_PUSH(ledger->leads, lead);
  }
  return slot->pointer;
}

void tally_count_hit(FailureGroup *lead) {
  lead->yield.hits++;
  lead->unstored = true;
}

bool tally_skip_reason(Tally *ledger, const char *label, const char *reason, const char *example) {
  uint64_t key = hash_combine(hash_bytes(label, strlen(label)), hash_bytes(reason, strlen(reason)));
  MapValue *position = map_slot(&ledger->remark_indices, key); // counts from 1
  if (!position->number) {
    SkipReason remark = {.label = label, .reason = arena_strdup(&ledger->arena, reason)};
    remark.example = arena_strdup(&ledger->arena, example);
    LIST_PUSH(ledger->remarks, remark);
    position->number = ledger->remarks.count;
  }
  return ledger->remarks.items[position->number - 1].count++ == 0;
}

void tally_store_hits(Tally *ledger, Store *store, int64_t campaign) {
  for (size_t i = 0; i < ledger->leads.count; i++) {
    FailureGroup *lead = ledger->leads.items[i];
    if (lead->unstored && lead->yield.hits)
      store_set_hits(store, campaign, lead->signature, lead->yield.hits);
    lead->unstored = false;
  }
  Arena arena = {0};
  size_t count;
  const Bug *bugs = store_list_campaign_bugs(store, &arena, campaign, &count);
  ledger->counts.bugs = count;
  ledger->counts.new_bugs = 0;
  for (size_t i = 0; i < count; i++)
    ledger->counts.new_bugs += bugs[i].opened_by == campaign;
  arena_free(&arena);
}

uint64_t tally_judged(const CampaignCounts *counts) {
  uint64_t judged = 0;
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
    judged += verdict_is_judged((Verdict)verdict) ? counts->verdicts[verdict] : 0;
  return judged;
}

void tally_free(Tally *ledger) {
  for (size_t i = 0; i < ledger->leads.count; i++)
    arena_free(&ledger->leads.items[i]->next.arena);
  LIST_FREE(ledger->leads);
  map_free(&ledger->leads_by_signature);
  LIST_FREE(ledger->remarks);
  map_free(&ledger->remark_indices);
  arena_free(&ledger->arena);
}
