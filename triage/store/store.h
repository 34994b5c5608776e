// The SQLite database of campaigns, bugs and cases. Several processes may use one at a time.
// After a successful open, an error of the database ends the process with its cause.
//
// A failure has a cheap signature at once, and a final one when it is reduced. A bug is a row for a
// final signature, or a provisional row for a cheap one that no reduction has explained yet.
// Failures that a second compiler passes have signatures, and so rows, of their own.
#ifndef TRIAGE_STORE_STORE_H
#define TRIAGE_STORE_STORE_H

#include "oracle/program/verdict.h"
#include "support/arena.h"
#include "support/text.h"
#include "triage/store/settings.h"

#include <stdint.h>

enum { STORE_CASES_A_BUG = 3 };
// Tags at a signature's end keep rows apart whose cases look alike. In this order:
#define STORE_APART "|#"               // and a token: the cases that some build tells from the rest
#define STORE_REGRESSION "|regression" // the failures that a second compiler passes
bool store_is_regression(const char *signature);
const char *store_tag_regression(Arena *arena, const char *signature, bool is_regression);
const char *store_untagged(Arena *arena, const char *signature);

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
  const char *started, *finished; // UTC; the latter is empty while it runs, and if it was killed
  const char *compiler, *options;
  uint64_t seed;
  CaseSettings settings;
  CampaignCounts counts;
  const char *stamp;    // see store_retest_is_due; may be null, and is not read back
  const char *lower;    // the pipeline of --lower; may be null, and is read back with its cases
  uint64_t proof_bound; // likewise; 0 without --prove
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
  bool regression;      // its cases pass on a second compiler
  bool passes;          // a retest saw it go, whatever its status says
} Bug;

// What one build of a compiler makes of a bug's cases, under their own campaigns' settings.
typedef struct {
  const char *build;    // a stamp; see store_retest_is_due
  const char *compiler; // its name and version
  Verdict verdict;      // that of a case that fails, else of one that was not judged, else ok
  bool found;           // by a campaign on this build
  const char *made;     // UTC; only filled in by reading
} BuildResult;

// A failing program.
typedef struct {
  Verdict verdict;
  const char *ir;       // under its pipeline line
  const char *pipeline; // as mlir-opt takes it
  const char *detail, *witness;
  uint64_t ops;
  const char *suspects; // of a reduced form: lines of evidence, a tab and a name; may be null
  const char *output;   // what the passes made of a reduced form; may be null or empty
} CaseForm;

typedef struct {
  const char *profile;
  uint64_t seed, size;
  const char *command; // the `slotsmith gen` command that prints the original
  const char *origin;  // the place in a user's file that it was mutated from; may be null
} StoredRecipe;

typedef struct {
  int64_t id, bug; // 0 until it is read from the store
  int64_t campaign;
  const char *cheap_signature;
  StoredRecipe recipe;
  CaseForm original;
  CaseForm reduced; // its `ir` is null until it is reduced
  // Of the campaign; only filled in by reading:
  const char *compiler, *options, *lower;
  uint64_t proof_bound;
  CaseSettings settings;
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

// Groups the writes in between into one transaction. May nest. What is committed is in the
// database's own file, and not only in SQLite's log beside it.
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
// Whether it is `new`, and its status has never been set.
bool store_is_unmarked(Store *store, int64_t bug);
// Makes an unmarked bug `known`, by a mark that gives way to any other.
void store_mark_shipped(Store *store, int64_t bug, const char *link);

// What became of a bug after some campaign.
typedef enum { NEWS_NONE, NEWS_NEW, NEWS_CAME_BACK, NEWS_NOW_FIXED, NEWS_COUNT } News;
const char *news_name(News news);
// A `since` of 0 is before the first campaign.
News store_news(Store *store, int64_t bug, int64_t since);
// The newest campaign when this one started, or 0. Shards that started from copies of one database
// share it. A `campaign` of 0 stands for the newest.
int64_t store_campaign_before(Store *store, int64_t campaign);
// Any at all, for 0.
bool store_has_campaign(Store *store, int64_t campaign);
bool store_has_seed(Store *store, uint64_t seed);

// A stamp stands for a compiler and a way of naming bugs. A retest is due unless the bug was found
// or retested under this one within a day.
bool store_retest_is_due(Store *store, int64_t bug, const char *stamp);
void store_note_retest(Store *store, int64_t bug, const char *stamp);
void store_note_result(Store *store, int64_t bug, const BuildResult *result);
// For NEWS_CAME_BACK or NEWS_NOW_FIXED. The status follows, unless a person has set it to anything
// but `fixed`. `campaign` is 0 outside one.
void store_note_change(Store *store, int64_t bug, News news, int64_t campaign);

typedef struct {
  int64_t bug;
  BugName name;
} Renaming;
// Each reduced row takes its name, or is folded into the row that has it once all are renamed.
void store_rename(Store *store, const Renaming *renamings, size_t count);
// Moves the case to a new row with the marks and age of its present one. If a row has the name, the
// case goes there only when its tags differ. Returns its new row, or 0. A row's last case stays.
int64_t store_split(Store *store, int64_t case_id, const BugName *name);

typedef struct {
  uint64_t campaigns, grown, bugs, marks;
  uint64_t cut_off; // of the campaigns added or grown, those that did not finish
} MergeCounts;
// Ends the process with the cause unless everything in the store can be read and merged.
void store_check_or_die(Store *store, const char *path);
// Joins what `source` has, by the rules in docs/database.md, and adds to the counts.
void store_merge(Store *store, Store *source, MergeCounts *counts);

// What is read lives in the arena. Bugs and campaigns come in the order of their ids.
const Bug *store_list_bugs(Store *store, Arena *arena, size_t *count);
// Those that the campaign hit, with its hits alone.
const Bug *store_list_campaign_bugs(Store *store, Arena *arena, int64_t campaign, size_t *count);
// A copy with the regressions first, and otherwise in the same order.
const Bug *bugs_regressions_first(Arena *arena, const Bug *bugs, size_t count);
// The id of a folded row finds the bug that it went to, so `bug->id` may differ.
bool store_find_bug(Store *store, Arena *arena, int64_t id, Bug *bug);
// Smallest first. Every bug has at least one.
const StoredCase *store_list_cases(Store *store, Arena *arena, int64_t bug, size_t *count);
// Newest first.
const BuildResult *store_list_results(Store *store, Arena *arena, int64_t bug, size_t *count);
const StoredCampaign *store_list_campaigns(Store *store, Arena *arena, size_t *count);
// In the order of time.
const Sample *store_list_samples(Store *store, Arena *arena, int64_t campaign, size_t *count);

#endif
