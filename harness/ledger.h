// What a campaign has seen so far, beyond the workers' own counts.
#ifndef HARNESS_LEDGER_H
#define HARNESS_LEDGER_H

#include "support/list.h"
#include "support/map.h"
#include "triage/store.h"

typedef struct {
  int64_t id;
  const char *signature;
  bool is_new;       // to the database
  uint64_t hits;     // in this campaign
  uint64_t unstored; // of those
} SeenBug;

// Cases that were not judged, failures that did not replay, or slotsmith's faults, of one kind.
typedef struct {
  const char *label, *reason;
  uint64_t count;
  uint64_t example; // the lowest case number
} Remark;

// A zeroed one is empty and ready.
typedef struct {
  CampaignCounts counts; // of the cases that failed in a worker
  LIST(SeenBug) bugs;
  LIST(Remark) remarks;
  Map remark_indices;
  Arena arena;
} Ledger;

// Null when the campaign has not seen it. Valid until the next is added.
SeenBug *ledger_find_bug(Ledger *ledger, int64_t id);
SeenBug *ledger_add_bug(Ledger *ledger, int64_t id, bool is_new);
// The label must outlive the ledger. Returns whether the remark is the first of its kind.
bool ledger_remark(Ledger *ledger, const char *label, const char *reason, uint64_t number);
void ledger_store_hits(Ledger *ledger, Store *store, int64_t campaign);
uint64_t ledger_judged(const CampaignCounts *counts);
void ledger_free(Ledger *ledger);

#endif
