// The SQLite database of campaigns, bugs and cases. Several processes may use one at a time.
// After a successful open, an error of the database ends the process with its cause.
#ifndef TRIAGE_STORE_H
#define TRIAGE_STORE_H

#include "oracle/verdict.h"
#include "support/arena.h"
#include "support/text.h"

#include <stdint.h>

enum { STORE_CASES_A_BUG = 3 };

typedef struct {
  uint64_t cases, changed;
  uint64_t verdicts[VERDICT_COUNT];
  uint64_t unconfirmed; // failures that a fresh worker did not repeat
  uint64_t faults;      // of slotsmith itself
  uint64_t bugs, new_bugs;
  double seconds;
} CampaignCounts;

typedef struct {
  int64_t id;
  Verdict verdict;
  const char *pass, *title, *signature, *status, *first_seen, *last_seen;
  uint64_t hits, ops;
} Bug;

typedef struct {
  int64_t campaign;
  Verdict verdict;
  const char *ir; // under its pipeline line
  const char *pipeline, *detail, *witness;
  uint64_t ops;
  const char *profile; // this and the next four are the generator's recipe
  uint64_t seed, forced_on, forced_off, size;
  const char *compiler, *options; // of the campaign; only filled in by reading
} StoredCase;

typedef enum { STORE_READ, STORE_WRITE } StoreMode;
typedef struct Store Store;

// Writing creates the file. A foreign, newer or damaged one is left as it is: the result is then
// null, and `error` has the path and the cause.
Store *store_open(const char *path, StoreMode mode, Text *error);
Store *store_open_or_die(const char *path, StoreMode mode);
void store_close(Store *store);

// Groups the writes in between into one transaction. May nest.
void store_begin(Store *store);
void store_commit(Store *store);

int64_t store_add_campaign(Store *store, const char *compiler, const char *options, uint64_t seed);
void store_update_campaign(Store *store, int64_t campaign, const CampaignCounts *counts,
                           bool finished);
void store_add_sample(Store *store, int64_t campaign, const CampaignCounts *counts);

// Counts a hit on the bug with this pass, title and signature, which is added if need be, and
// keeps the case if it is among the smallest. Returns the bug's id.
int64_t store_add_case(Store *store, const Bug *bug, const StoredCase *found, bool *is_new);
void store_add_hits(Store *store, int64_t bug, uint64_t hits);

// What is read lives in the arena. Bugs come in the order of their ids.
const Bug *store_list_bugs(Store *store, Arena *arena, size_t *count);
bool store_find_bug(Store *store, Arena *arena, int64_t id, Bug *bug);
bool store_smallest_case(Store *store, Arena *arena, int64_t bug, StoredCase *found);

#endif
