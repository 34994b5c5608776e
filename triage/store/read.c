// Reading the store.
#include "support/list.h"
#include "triage/store/database.h"

#include <string.h>

// Reads a row's columns from left to right.
typedef struct {
  sqlite3_stmt *statement;
  Arena *arena;
  int column;
} Row;

static int64_t next_number(Row *row) {
  return sqlite3_column_int64(row->statement, row->column++);
}

static double next_real(Row *row) {
  return sqlite3_column_double(row->statement, row->column++);
}

static const char *next_text(Row *row) {
  const char *text = (const char *)sqlite3_column_text(row->statement, row->column++);
  return arena_strdup(row->arena, text ? text : "");
}

static _Noreturn void reject(const Row *row, const char *what, const char *name) {
  die_bad_input("%s: unknown %s '%s'",
                sqlite3_db_filename(sqlite3_db_handle(row->statement), "main"), what, name);
}

static Verdict next_verdict(Row *row) {
  Verdict verdict;
  const char *name = next_text(row);
  if (!verdict_parse(name, &verdict))
    reject(row, "verdict", name);
  return verdict;
}

static BugStatus next_status(Row *row) {
  BugStatus status;
  const char *name = next_text(row);
  if (!bug_status_parse(name, &status))
    reject(row, "status", name);
  return status;
}

static const void *read_all(sqlite3_stmt *query, Arena *arena, size_t item_size,
                            void (*read)(Row *row, void *item), size_t *count) {
  char *items = NULL;
  size_t capacity = 0;
  for (*count = 0; database_next(query); ++*count) {
    items = list_room(items, *count, &capacity, item_size);
    read(&(Row){query, arena, 0}, items + *count * item_size);
  }
  const void *list = items ? arena_copy(arena, items, *count * item_size) : NULL;
  free(items);
  return list;
}

#define SELECT_BUGS(which_hits)                                                                    \
  "SELECT bugs.id, reduced, coalesce(reduced_verdict, verdict), pass, title, signature,"           \
  " first_seen, last_seen, (SELECT sum(hits) FROM hits WHERE bug = bugs.id" which_hits ") total,"  \
  " coalesce(reduced_ops, ops), status, link, duplicate_of, opened_by, " NOW_PASSES                \
  " FROM bugs JOIN cases"                                                                          \
  " ON cases.id = (SELECT id FROM cases WHERE bug = bugs.id" SMALLEST_FIRST " LIMIT 1)"

static void read_bug(Row *row, void *item) {
  Bug *bug = item;
  bug->id = next_number(row);
  bug->reduced = next_number(row);
  bug->verdict = next_verdict(row);
  bug->pass = next_text(row);
  bug->title = next_text(row);
  bug->signature = next_text(row);
  bug->first_seen = next_text(row);
  bug->last_seen = next_text(row);
  bug->hits = next_number(row);
  bug->ops = next_number(row);
  bug->status = next_status(row);
  bug->link = next_text(row);
  bug->duplicate_of = next_number(row);
  bug->opened_by = next_number(row);
  bug->passes = next_number(row);
  bug->regression = store_is_regression(bug->signature);
}

const Bug *store_list_bugs(Store *store, Arena *arena, size_t *count) {
  sqlite3_stmt *query = database_query(store->database, SELECT_BUGS("") " ORDER BY bugs.id", "");
  return read_all(query, arena, sizeof(Bug), read_bug, count);
}

const Bug *store_list_campaign_bugs(Store *store, Arena *arena, int64_t campaign, size_t *count) {
  sqlite3_stmt *query = database_query(
      store->database, SELECT_BUGS(" AND hits.campaign = ?") " WHERE total > 0 ORDER BY bugs.id",
      "i", campaign);
  return read_all(query, arena, sizeof(Bug), read_bug, count);
}

const Bug *bugs_regressions_first(Arena *arena, const Bug *bugs, size_t count) {
  Bug *sorted = ARENA_NEW(arena, Bug, count), *next = sorted;
  for (size_t i = 0; i < 2 * count; i++)
    if (bugs[i % count].regression == (i < count))
      *next++ = bugs[i % count];
  return sorted;
}

bool store_find_bug(Store *store, Arena *arena, int64_t id, Bug *bug) {
  sqlite3_stmt *query = database_query(
      store->database,
      SELECT_BUGS("") " WHERE bugs.id = coalesce((SELECT bug FROM folds WHERE id = ?1), ?1)", "i",
      id);
  size_t count;
  const Bug *found = read_all(query, arena, sizeof(Bug), read_bug, &count);
  if (count)
    *bug = *found;
  return count;
}

#define SETTINGS "aliasing, inputs, fuel, megabytes, cpu_seconds"

static CaseSettings next_settings(Row *row) {
  CaseSettings settings;
  settings.aliasing = next_number(row);
  settings.inputs = next_number(row);
  settings.fuel = next_number(row);
  settings.limits.megabytes = next_number(row);
  settings.limits.cpu_seconds = next_real(row);
  return settings;
}

static CaseForm next_form(Row *row) {
  CaseForm form = {0};
  if (sqlite3_column_type(row->statement, row->column) == SQLITE_NULL)
    return form;
  form.verdict = next_verdict(row);
  form.ir = next_text(row);
  form.pipeline = next_text(row);
  form.detail = next_text(row);
  form.witness = next_text(row);
  form.ops = next_number(row);
  return form;
}

static void read_case(Row *row, void *item) {
  StoredCase *found = item;
  *found = (StoredCase){0};
  found->id = next_number(row);
  found->bug = next_number(row);
  found->campaign = next_number(row);
  found->cheap_signature = next_text(row);
  found->recipe.profile = next_text(row);
  found->recipe.seed = next_number(row);
  found->recipe.size = next_number(row);
  const char *command = next_text(row); // before schema 3 it named no version
  found->recipe.command = strstr(command, "slotsmith gen ") &&
                                  !strstr(command, " --generator-version ") &&
                                  !strstr(command, " --from ")
                              ? arena_printf(row->arena, "%s --generator-version 1", command)
                              : command;
  found->recipe.origin = next_text(row);
  const char *suspects = next_text(row), *output = next_text(row);
  found->compiler = next_text(row);
  found->options = next_text(row);
  found->lower = next_text(row);
  found->proof_bound = next_number(row);
  found->settings = next_settings(row);
  found->original = next_form(row);
  found->reduced = next_form(row);
  found->reduced.suspects = suspects;
  found->reduced.output = output;
}

const StoredCase *store_list_cases(Store *store, Arena *arena, int64_t bug, size_t *count) {
  sqlite3_stmt *query = database_query(
      store->database,
      "SELECT cases.id, bug, campaign, cheap_signature, profile, cases.seed, size, command, origin,"
      " suspects, output, compiler, options, lower, prove, " SETTINGS
      ", verdict, ir, pipeline, detail, witness, ops,"
      " reduced_verdict, reduced_ir, reduced_pipeline, reduced_detail, reduced_witness, reduced_ops"
      " FROM cases JOIN campaigns ON campaigns.id = campaign WHERE bug = ?" SMALLEST_FIRST,
      "i", bug);
  return read_all(query, arena, sizeof(StoredCase), read_case, count);
}

static void read_result(Row *row, void *item) {
  BuildResult *result = item;
  result->build = next_text(row);
  result->compiler = next_text(row);
  result->verdict = next_verdict(row);
  result->found = next_number(row);
  result->made = next_text(row);
}

const BuildResult *store_list_results(Store *store, Arena *arena, int64_t bug, size_t *count) {
  sqlite3_stmt *query =
      database_query(store->database,
                     "SELECT build, compiler, verdict, found, substr(made, 1, 19) FROM results"
                     " WHERE bug = ? ORDER BY made DESC, found DESC, build",
                     "i", bug);
  return read_all(query, arena, sizeof(BuildResult), read_result, count);
}

static void read_campaign(Row *row, void *item) {
  StoredCampaign *campaign = item;
  *campaign = (StoredCampaign){0};
  campaign->id = next_number(row);
  campaign->started = next_text(row);
  campaign->finished = next_text(row);
  campaign->compiler = next_text(row);
  campaign->options = next_text(row);
  campaign->seed = next_number(row);
  campaign->settings = next_settings(row);
  CampaignCounts *counts = &campaign->counts;
  *counts = (CampaignCounts){.seconds = next_real(row)};
  counts->cases = next_number(row);
  counts->changed = next_number(row);
  counts->unconfirmed = next_number(row);
  counts->faults = next_number(row);
  counts->bugs = next_number(row);
  counts->new_bugs = next_number(row);
  sqlite3_stmt *query =
      database_query(sqlite3_db_handle(row->statement),
                     "SELECT verdict, cases FROM verdicts WHERE campaign = ?", "i", campaign->id);
  while (database_next(query)) {
    Row pair = {query, row->arena, 0};
    Verdict verdict = next_verdict(&pair);
    counts->verdicts[verdict] = next_number(&pair);
  }
}

const StoredCampaign *store_list_campaigns(Store *store, Arena *arena, size_t *count) {
  sqlite3_stmt *query = database_query(
      store->database,
      "SELECT id, started, finished, compiler, options, seed, " SETTINGS ", seconds, cases,"
      " changed, unconfirmed, faults, bugs, new_bugs FROM campaigns ORDER BY id",
      "");
  return read_all(query, arena, sizeof(StoredCampaign), read_campaign, count);
}

static void read_sample(Row *row, void *item) {
  Sample *sample = item;
  sample->seconds = next_real(row);
  sample->cases = next_number(row);
  sample->bugs = next_number(row);
}

const Sample *store_list_samples(Store *store, Arena *arena, int64_t campaign, size_t *count) {
  sqlite3_stmt *query = database_query(
      store->database, "SELECT seconds, cases, bugs FROM samples WHERE campaign = ? ORDER BY 1",
      "i", campaign);
  return read_all(query, arena, sizeof(Sample), read_sample, count);
}
