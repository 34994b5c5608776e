#include "triage/store.h"

#include "support/list.h"
#include "triage/database.h"

struct Store {
  sqlite3 *database;
  unsigned open_transactions;
};

#define EXECUTE(store, ...) database_finish(database_query((store)->database, __VA_ARGS__))

Store *store_open(const char *path, StoreMode mode, Text *error) {
  sqlite3 *database = database_open(path, mode == STORE_WRITE, error);
  if (!database)
    return NULL;
  Store *store = xcalloc(1, sizeof *store);
  store->database = database;
  return store;
}

Store *store_open_or_die(const char *path, StoreMode mode) {
  Text error = {0};
  Store *store = store_open(path, mode, &error);
  if (!store)
    die_bad_input("%s", text_string(&error));
  return store;
}

void store_close(Store *store) {
  sqlite3_close(store->database);
  free(store);
}

void store_begin(Store *store) {
  if (store->open_transactions++ == 0)
    EXECUTE(store, "BEGIN IMMEDIATE", "");
}

void store_commit(Store *store) {
  if (--store->open_transactions == 0)
    EXECUTE(store, "COMMIT", "");
}

int64_t store_add_campaign(Store *store, const char *compiler, const char *options, uint64_t seed) {
  EXECUTE(store, "INSERT INTO campaigns (compiler, options, seed) VALUES (?, ?, ?)", "tti",
          compiler, options, seed);
  return sqlite3_last_insert_rowid(store->database);
}

void store_update_campaign(Store *store, int64_t campaign, const CampaignCounts *counts,
                           bool finished) {
  store_begin(store);
  EXECUTE(store,
          "UPDATE campaigns SET seconds = ?, cases = ?, changed = ?, unconfirmed = ?, faults = ?,"
          " bugs = ?, finished = CASE WHEN ? THEN CURRENT_TIMESTAMP END WHERE id = ?",
          "riiiiiii", counts->seconds, counts->cases, counts->changed, counts->unconfirmed,
          counts->faults, counts->bugs, (int64_t)finished, campaign);
  for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
    if (counts->verdicts[verdict])
      EXECUTE(store, "REPLACE INTO verdicts VALUES (?, ?, ?)", "iti", campaign,
              verdict_name((Verdict)verdict), counts->verdicts[verdict]);
  store_commit(store);
}

void store_add_sample(Store *store, int64_t campaign, const CampaignCounts *counts) {
  EXECUTE(store, "INSERT INTO samples VALUES (?, ?, ?, ?)", "irii", campaign, counts->seconds,
          counts->cases, counts->bugs);
}

void store_add_hits(Store *store, int64_t bug, uint64_t hits) {
  EXECUTE(store, "UPDATE bugs SET hits = hits + ?, last_seen = CURRENT_TIMESTAMP WHERE id = ?",
          "ii", hits, bug);
}

static void keep_if_small(Store *store, int64_t bug, const StoredCase *found) {
  if (EXECUTE(store, "SELECT 1 FROM cases WHERE bug = ? AND ir = ?", "it", bug, found->ir))
    return;
  EXECUTE(store,
          "INSERT INTO cases (bug, campaign, verdict, ir, pipeline, detail, witness, ops, profile,"
          " seed, forced_on, forced_off, size) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
          "iitttttitiiii", bug, found->campaign, verdict_name(found->verdict), found->ir,
          found->pipeline, found->detail, found->witness, found->ops, found->profile, found->seed,
          found->forced_on, found->forced_off, found->size);
  EXECUTE(store,
          "DELETE FROM cases WHERE id IN"
          " (SELECT id FROM cases WHERE bug = ? ORDER BY ops, id LIMIT -1 OFFSET ?)",
          "ii", bug, (int64_t)STORE_CASES_A_BUG);
  EXECUTE(store,
          "UPDATE bugs SET (verdict, ops) ="
          " (SELECT verdict, ops FROM cases WHERE bug = ?1 ORDER BY ops, id LIMIT 1) WHERE id = ?1",
          "i", bug);
}

int64_t store_add_case(Store *store, const Bug *bug, const StoredCase *found, bool *is_new) {
  store_begin(store);
  int64_t id = EXECUTE(store, "SELECT id FROM bugs WHERE signature = ?", "t", bug->signature);
  *is_new = id == 0;
  if (*is_new) {
    EXECUTE(store, "INSERT INTO bugs (signature, verdict, pass, title) VALUES (?, ?, ?, ?)", "tttt",
            bug->signature, verdict_name(found->verdict), bug->pass, bug->title);
    id = sqlite3_last_insert_rowid(store->database);
  }
  store_add_hits(store, id, 1);
  keep_if_small(store, id, found);
  store_commit(store);
  return id;
}

// Reads a row's columns from left to right.
typedef struct {
  sqlite3_stmt *statement;
  Arena *arena;
  int column;
} Row;

static int64_t next_number(Row *row) {
  return sqlite3_column_int64(row->statement, row->column++);
}

static const char *next_text(Row *row) {
  const char *text = (const char *)sqlite3_column_text(row->statement, row->column++);
  return arena_strdup(row->arena, text ? text : "");
}

static Verdict next_verdict(Row *row) {
  Verdict verdict;
  const char *name = next_text(row);
  if (!verdict_parse(name, &verdict))
    die_bad_input("%s: unknown verdict '%s'",
                  sqlite3_db_filename(sqlite3_db_handle(row->statement), "main"), name);
  return verdict;
}

#define SELECT_BUGS                                                                                \
  "SELECT id, verdict, pass, title, signature, status, first_seen, last_seen, hits, ops FROM bugs"

static Bug read_bug(Row row) {
  Bug bug;
  bug.id = next_number(&row);
  bug.verdict = next_verdict(&row);
  bug.pass = next_text(&row);
  bug.title = next_text(&row);
  bug.signature = next_text(&row);
  bug.status = next_text(&row);
  bug.first_seen = next_text(&row);
  bug.last_seen = next_text(&row);
  bug.hits = next_number(&row);
  bug.ops = next_number(&row);
  return bug;
}

const Bug *store_list_bugs(Store *store, Arena *arena, size_t *count) {
  LIST(Bug) bugs = {0};
  sqlite3_stmt *query = database_query(store->database, SELECT_BUGS " ORDER BY id", "");
  while (database_next(query))
    LIST_PUSH(bugs, read_bug((Row){query, arena, 0}));
  *count = bugs.count;
  const Bug *list = bugs.count ? arena_copy(arena, bugs.items, bugs.count * sizeof(Bug)) : NULL;
  LIST_FREE(bugs);
  return list;
}

bool store_find_bug(Store *store, Arena *arena, int64_t id, Bug *bug) {
  sqlite3_stmt *query = database_query(store->database, SELECT_BUGS " WHERE id = ?", "i", id);
  if (!database_next(query))
    return false;
  *bug = read_bug((Row){query, arena, 0});
  database_finish(query);
  return true;
}

bool store_smallest_case(Store *store, Arena *arena, int64_t bug, StoredCase *found) {
  sqlite3_stmt *query = database_query(
      store->database,
      "SELECT campaign, verdict, ir, pipeline, detail, witness, ops, profile, cases.seed,"
      " forced_on, forced_off, size, compiler, options"
      " FROM cases JOIN campaigns ON campaigns.id = campaign"
      " WHERE bug = ? ORDER BY ops, cases.id LIMIT 1",
      "i", bug);
  if (!database_next(query))
    return false;
  Row row = {query, arena, 0};
  found->campaign = next_number(&row);
  found->verdict = next_verdict(&row);
  found->ir = next_text(&row);
  found->pipeline = next_text(&row);
  found->detail = next_text(&row);
  found->witness = next_text(&row);
  found->ops = next_number(&row);
  found->profile = next_text(&row);
  found->seed = next_number(&row);
  found->forced_on = next_number(&row);
  found->forced_off = next_number(&row);
  found->size = next_number(&row);
  found->compiler = next_text(&row);
  found->options = next_text(&row);
  database_finish(query);
  return true;
}
