// The SQLite database of campaigns, bugs and cases. Several processes may use one at a time.
// After a successful open, an error of the database ends the process with its cause.
//
// A failure has a cheap signature at once, and a final one when it is reduced. A bug is a row for a
// final signature, or a provisional row for a cheap one that no reduction has explained yet.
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

// What a campaign judged under, and so what its cases need in order to fail again.
typedef struct {
  uint64_t aliasing, inputs, fuel, megabytes;
  double cpu_seconds;
} CampaignSettings;

typedef struct {
  int64_t id;
  const char *started, *finished; // UTC; the latter is empty while it runs, and if it was killed
  const char *compiler, *options;
  uint64_t seed;
  CampaignSettings settings;
  CampaignCounts counts;
} StoredCampaign;

// A campaign's running totals.
typedef struct {
  double seconds;
  uint64_t cases, bugs;
} Sample;

typedef enum {
  STATUS_NEW,
  STATUS_KNOWN,
  STATUS_REPORTED,
  STATUS_FIXED,
  STATUS_INVALID,
  STATUS_DUPLICATE,
} BugStatus;
#define BUG_STATUS_NAMES "new|known|reported|fixed|invalid|duplicate"
const char *bug_status_name(BugStatus status);
bool bug_status_parse(const char *name, BugStatus *status);

typedef struct {
  const char *signature, *pass, *title;
} BugName;

typedef struct {
  int64_t id;
  bool reduced; // false for a provisional row, whose signature is a cheap one
  Verdict verdict;
  const char *pass, *title, *signature, *first_seen, *last_seen;
  uint64_t hits, ops;
  BugStatus status;
  const char *link;     // empty when there is none
  int64_t duplicate_of; // 0 unless the status says so
  int64_t opened_by;    // the campaign that found it, or found it again after it was fixed
} Bug;

// A failing program.
typedef struct {
  Verdict verdict;
  const char *ir;       // under its pipeline line
  const char *pipeline; // as mlir-opt takes it
  const char *detail, *witness;
  uint64_t ops;
} CaseForm;

typedef struct {
  const char *profile;
  uint64_t seed, forced_on, forced_off, size;
  const char *command; // the `slotsmith gen` command that prints the original
  uint64_t pipeline;   // the profile's pipeline that was forced, counting from 1; else 0
} StoredRecipe;

typedef struct {
  int64_t id, bug; // 0 until it is read from the store
  int64_t campaign;
  const char *cheap_signature;
  StoredRecipe recipe;
  CaseForm original;
  CaseForm reduced; // its `ir` is null until it is reduced
  // Of the campaign; only filled in by reading:
  const char *compiler, *options;
  CampaignSettings settings;
} StoredCase;

static inline const CaseForm *store_best_form(const StoredCase *found) {
  return found->reduced.ir ? &found->reduced : &found->original;
}

// Reading and updating need a file that exists; writing creates it.
typedef enum { STORE_READ, STORE_UPDATE, STORE_WRITE } StoreMode;
typedef struct Store Store;

// A foreign, newer or damaged file is left as it is: the result is then null, and `error` has the
// path and the cause.
Store *store_open(const char *path, StoreMode mode, Text *error);
Store *store_open_or_die(const char *path, StoreMode mode);
void store_close(Store *store);

// Groups the writes in between into one transaction. May nest.
void store_begin(Store *store);
void store_commit(Store *store);

// Takes the compiler, the options, the seed and the settings.
int64_t store_add_campaign(Store *store, const StoredCampaign *campaign);
void store_update_campaign(Store *store, int64_t campaign, const CampaignCounts *counts,
                           bool finished);
void store_add_sample(Store *store, int64_t campaign, const CampaignCounts *counts);

// For a failure that has replayed. Unless reductions have tied its cheap signature to a bug that is
// not fixed, keeps the case in that signature's provisional row. Returns the likeliest bug.
int64_t store_add_failure(Store *store, const StoredCase *found, const char *pass,
                          const char *title);
// Keeps a reduced case if it is among its bug's smallest, and returns that bug, which is no longer
// fixed. The case's provisional row takes the name, or is folded into the row that has it.
// A case read from a reduced row stays there, and takes the new form unless that is larger.
int64_t store_add_reduced(Store *store, const StoredCase *found, const BugName *name);
// Sets a campaign's total for one cheap signature. The bugs share it as the campaign's reductions
// fell, or without any as earlier campaigns' did.
void store_set_hits(Store *store, int64_t campaign, const char *cheap_signature, uint64_t hits);
// A null link keeps the present one. False, with no change, when duplicates would form a cycle.
bool store_mark(Store *store, int64_t bug, BugStatus status, const char *link,
                int64_t duplicate_of);

// What is read lives in the arena. Bugs and campaigns come in the order of their ids.
const Bug *store_list_bugs(Store *store, Arena *arena, size_t *count);
// Those that the campaign hit, with its hits alone.
const Bug *store_list_campaign_bugs(Store *store, Arena *arena, int64_t campaign, size_t *count);
// The id of a folded row finds the bug that it went to, so `bug->id` may differ.
bool store_find_bug(Store *store, Arena *arena, int64_t id, Bug *bug);
// Smallest first. Every bug has at least one.
const StoredCase *store_list_cases(Store *store, Arena *arena, int64_t bug, size_t *count);
const StoredCampaign *store_list_campaigns(Store *store, Arena *arena, size_t *count);
// In the order of time.
const Sample *store_list_samples(Store *store, Arena *arena, int64_t campaign, size_t *count);

#endif
