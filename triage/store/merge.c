// Merging. The source's tables are copied to temporary ones named their_*, since SQLite can attach
// only a few files in one transaction. campaign_map and bug_map lead from their ids to ours.
#include "support/list.h"
#include "triage/store/database.h"

// With the column that their rows are looked up by.
static const struct {
  const char *name, *key;
} tables[] = {{"campaigns", "id"},     {"lineage", "campaign"}, {"verdicts", "campaign"},
              {"samples", "campaign"}, {"bugs", "id"},          {"folds", "id"},
              {"origins", "bug"},      {"marks", "bug"},        {"retests", "bug"},
              {"results", "bug"},      {"changes", "bug"},      {"hits", "campaign"},
              {"cases", "id"}};

#define OUR_CAMPAIGN(id) "coalesce((SELECT ours FROM campaign_map WHERE theirs = " id "), 0)"
#define OUR_BUG(theirs) "(SELECT ours FROM bug_map WHERE theirs = " theirs ")"
#define TAKEN_CAMPAIGNS "(SELECT ours FROM campaign_map WHERE taken)"
// Pairs of `their` and `our` rows that were once one row. `mine` is the token that says so.
#define RELATED_ROWS                                                                               \
  " their_bugs their JOIN their_origins origin ON origin.bug = their.id JOIN origins mine ON "     \
  "mine.token = origin.token JOIN bugs our ON our.id = mine.bug"

typedef LIST(int64_t) Ids;

void store_check_or_die(Store *store, const char *path) {
  sqlite3_stmt *query = database_query(store->database, "PRAGMA main.foreign_key_check", "");
  if (database_next(query))
    die_bad_input("cannot merge %s: a row of its table %s refers to a missing one of %s", path,
                  sqlite3_column_text(query, 0), sqlite3_column_text(query, 2));
  Arena arena = {0};
  size_t count, case_count;
  store_list_campaigns(store, &arena, &count);
  const Bug *bugs = store_list_bugs(store, &arena, &count);
  for (size_t i = 0; i < count; i++) {
    store_list_cases(store, &arena, bugs[i].id, &case_count);
    store_list_results(store, &arena, bugs[i].id, &case_count);
  }
  arena_free(&arena);
}

static void run_all(Store *store, const char *const *steps, size_t count) {
  for (size_t i = 0; i < count; i++)
    EXECUTE(store, steps[i], "");
}

static Ids read_ids(sqlite3_stmt *query) {
  Ids ids = {0};
  while (database_next(query))
    LIST_PUSH(ids, sqlite3_column_int64(query, 0));
  return ids;
}

static void for_each_id(Store *store, const char *sql,
                        void (*act)(Store *store, int64_t id, MergeCounts *counts),
                        MergeCounts *counts) {
  Ids ids = read_ids(database_query(store->database, sql, ""));
  for (size_t i = 0; i < ids.count; i++)
    act(store, ids.items[i], counts);
  LIST_FREE(ids);
}

static void copy_table(Store *store, Store *source, const char *table, const char *key) {
  Arena arena = {0};
  EXECUTE(store,
          arena_printf(&arena,
                       "CREATE TEMP TABLE IF NOT EXISTS their_%s AS SELECT * FROM %s WHERE 0",
                       table, table),
          "");
  EXECUTE(store,
          arena_printf(&arena, "CREATE INDEX IF NOT EXISTS their_%s_key ON their_%s (%s)", table,
                       table, key),
          "");
  EXECUTE(store, arena_printf(&arena, "DELETE FROM their_%s", table), "");
  sqlite3_stmt *rows =
      database_query(source->database, arena_printf(&arena, "SELECT * FROM %s", table), "");
  int columns = sqlite3_column_count(rows);
  const char *places = "?";
  for (int i = 1; i < columns; i++)
    places = arena_printf(&arena, "%s, ?", places);
  const char *sql = arena_printf(&arena, "INSERT INTO their_%s VALUES (%s)", table, places);
  while (database_next(rows)) {
    sqlite3_stmt *insert = database_query(store->database, sql, "");
    for (int i = 0; i < columns; i++)
      sqlite3_bind_value(insert, i + 1, sqlite3_column_value(rows, i));
    database_finish(insert);
  }
  arena_free(&arena);
}

static void copy_source(Store *store, Store *source) {
  static const char *const steps[] = {
      "CREATE TEMP TABLE IF NOT EXISTS campaign_map (theirs INTEGER PRIMARY KEY, ours INTEGER, "
      "taken)",
      "CREATE TEMP TABLE IF NOT EXISTS bug_map (theirs INTEGER PRIMARY KEY, ours INTEGER)",
      "CREATE TEMP TABLE IF NOT EXISTS before_merge AS SELECT " NEWEST_CAMPAIGN " newest",
      "DELETE FROM campaign_map",
      "DELETE FROM bug_map",
  };
  run_all(store, steps, COUNT_OF(steps));
  EXECUTE(source, "BEGIN", ""); // one moment of a campaign that may still run
  for (size_t i = 0; i < COUNT_OF(tables); i++)
    copy_table(store, source, tables[i].name, tables[i].key);
  EXECUTE(source, "COMMIT", "");
}

#define TOTALS "finished, seconds, cases, changed, unconfirmed, faults, bugs, new_bugs"
#define CAMPAIGN_COLUMNS                                                                           \
  "token, started, compiler, options, seed, aliasing, inputs, fuel, megabytes, "                   \
  "cpu_seconds, lower, prove, " TOTALS
#define PROGRESS(row) "(" row ".finished IS NOT NULL, " row ".cases, " row ".seconds, " row ".bugs)"

// A campaign is taken whole from the side where it got further, so nothing is counted twice.
static void merge_campaign(Store *store, int64_t theirs, MergeCounts *counts) {
  int64_t ours = EXECUTE(store,
                         "SELECT our.id FROM campaigns our JOIN their_campaigns their USING "
                         "(token) WHERE their.id = ?",
                         "i", theirs);
  bool taken = true;
  if (ours) {
    taken = EXECUTE(
        store,
        "SELECT " PROGRESS("their") " > " PROGRESS(
            "our") " FROM their_campaigns their, campaigns our WHERE their.id = ? AND our.id = ?",
        "ii", theirs, ours);
    if (taken)
      EXECUTE(store,
              "UPDATE campaigns SET (" TOTALS ") = (SELECT " TOTALS
              " FROM their_campaigns WHERE id = ?) WHERE id = ?",
              "ii", theirs, ours);
    counts->grown += taken;
  } else {
    ours = EXECUTE(store,
                   "INSERT INTO campaigns (" CAMPAIGN_COLUMNS ") SELECT " CAMPAIGN_COLUMNS
                   " FROM their_campaigns WHERE id = ? RETURNING id",
                   "i", theirs);
    EXECUTE(store,
            "REPLACE INTO lineage SELECT ?, max(" OUR_CAMPAIGN(
                "follows") ", iif(follows, 0, newest)), stamp FROM their_lineage, before_merge "
                           "WHERE campaign = ?",
            "ii", ours, theirs);
    counts->campaigns++;
  }
  counts->cut_off +=
      taken && EXECUTE(store, "SELECT finished IS NULL FROM campaigns WHERE id = ?", "i", ours);
  EXECUTE(store, "INSERT INTO campaign_map VALUES (?, ?, ?)", "iii", theirs, ours, (int64_t)taken);
}

static const char *column_text(Arena *arena, sqlite3_stmt *query, int column) {
  return arena_strdup(arena, (const char *)sqlite3_column_text(query, column));
}

// Where both sides have a row under different names, the later retest has named it.
static void take_names(Store *store) {
  Arena arena = {0};
  LIST(Renaming) renamings = {0};
  sqlite3_stmt *query = database_query(
      store->database,
      "SELECT our.id, their.signature, their.pass, their.title, max(retest.made) FROM" RELATED_ROWS
      " JOIN their_retests retest ON retest.bug = their.id WHERE mine.reduced AND their.reduced"
      " AND retest.made > coalesce((SELECT made FROM retests WHERE bug = our.id), '')"
      " GROUP BY our.id HAVING NOT sum(their.signature = our.signature) ORDER BY our.id",
      "");
  while (database_next(query))
    LIST_PUSH(renamings, (Renaming){sqlite3_column_int64(query, 0),
                                    {column_text(&arena, query, 1), column_text(&arena, query, 2),
                                     column_text(&arena, query, 3)}});
  store_rename(store, renamings.items, renamings.count);
  LIST_FREE(renamings);
  arena_free(&arena);
}

// Two copies may reduce one provisional row to different bugs, so its token never joins those.
static int64_t find_counterpart(Store *store, int64_t theirs) {
  int64_t ours = EXECUTE(store,
                         "SELECT our.id FROM" RELATED_ROWS
                         " WHERE their.id = ? AND (mine.reduced OR NOT their.reduced) ORDER BY "
                         "our.signature = their.signature DESC, our.id LIMIT 1",
                         "i", theirs);
  return ours ? ours
              : EXECUTE(store,
                        "SELECT our.id FROM bugs our JOIN their_bugs their USING (signature, "
                        "reduced) WHERE their.id = ?",
                        "i", theirs);
}

// Our provisional rows that they have reduced to this bug. Returns the bug's row, if it has one.
static int64_t settle_provisional(Store *store, int64_t theirs, int64_t ours) {
  Ids rows = read_ids(
      database_query(store->database,
                     "SELECT DISTINCT our.id FROM" RELATED_ROWS
                     " WHERE their.id = ? AND their.reduced AND NOT our.reduced ORDER BY 1",
                     "i", theirs));
  for (size_t i = 0; i < rows.count; i++) {
    if (ours) {
      store_fold(store, rows.items[i], ours);
      continue;
    }
    ours = rows.items[i];
    EXECUTE(store, "DELETE FROM cases WHERE bug = ?", "i", ours);
    EXECUTE(store, "DELETE FROM results WHERE bug = ?", "i", ours);
    EXECUTE(store,
            "UPDATE bugs SET (reduced, signature, pass, title) = (SELECT 1, signature, pass, title "
            "FROM their_bugs WHERE id = ?) WHERE id = ?",
            "ii", theirs, ours);
  }
  LIST_FREE(rows);
  return ours;
}

// A row keeps its id when no row here has had one as high.
static void merge_bug(Store *store, int64_t theirs, MergeCounts *counts) {
  int64_t ours = settle_provisional(store, theirs, find_counterpart(store, theirs));
  if (!ours) {
    ours = EXECUTE(
        store,
        "INSERT INTO bugs SELECT iif(id > (SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE "
        "name = 'bugs'), id, NULL),"
        " reduced, signature, pass, title, 'new', '', NULL, " OUR_CAMPAIGN(
            "opened_by") ", first_seen, last_seen FROM their_bugs WHERE id = ? RETURNING id",
        "i", theirs);
    counts->bugs++;
  }
  EXECUTE(store,
          "UPDATE bugs SET first_seen = min(bugs.first_seen, their.first_seen), last_seen = "
          "max(bugs.last_seen, their.last_seen) FROM their_bugs their WHERE their.id = ? AND "
          "bugs.id = ?",
          "ii", theirs, ours);
  EXECUTE(store, "INSERT INTO bug_map VALUES (?, ?)", "ii", theirs, ours);
}

#define CASE_COLUMNS                                                                               \
  "cheap_signature, profile, seed, forced_on, forced_off, size, forced_pipeline, command, "        \
  "verdict, ops, pipeline, detail, witness, ir, reduced_verdict, reduced_ops, reduced_pipeline, "  \
  "reduced_detail, reduced_witness, reduced_ir, origin, suspects, output"
#define SIZE_OF(row) "(coalesce(" row ".reduced_ops, 0), " row ".ops)"
#define NO_LARGER " FROM cases our WHERE our.bug = ours AND " SIZE_OF("our") " <= " SIZE_OF("their")

static void merge_case(Store *store, int64_t theirs, MergeCounts *counts) {
  (void)counts;
  int64_t bug = EXECUTE(
      store,
      "SELECT ours FROM their_cases their JOIN bug_map ON theirs = their.bug JOIN bugs ON bugs.id "
      "= ours"
      " WHERE their.id = ? AND bugs.reduced = (their.reduced_ir IS NOT NULL) AND (SELECT "
      "count(*)" NO_LARGER ") < ?"
      " AND NOT EXISTS (SELECT 1" NO_LARGER " AND our.ir = their.ir)"
      " AND NOT EXISTS (SELECT 1 FROM cases WHERE bug = ours AND reduced_ir = their.reduced_ir)",
      "ii", theirs, (int64_t)STORE_CASES_A_BUG);
  if (!bug)
    return;
  EXECUTE(store,
          "DELETE FROM cases WHERE bug = ? AND ir = (SELECT ir FROM their_cases WHERE id = ?)",
          "ii", bug, theirs);
  EXECUTE(store,
          "INSERT INTO cases (bug, campaign, " CASE_COLUMNS
          ") SELECT ?, " OUR_CAMPAIGN("campaign") ", " CASE_COLUMNS
                                                  " FROM their_cases WHERE id = ?",
          "ii", bug, theirs);
  store_trim_cases(store, bug);
}

// A run's mark never replaces a person's, except that a bug marked `fixed` may come back.
static bool has_later_mark(Store *store, int64_t theirs, int64_t ours) {
  return EXECUTE(
      store,
      "SELECT CASE WHEN mine.bug IS NULL THEN 1"
      " WHEN mine.cause = 'shipped' THEN mark.cause != 'shipped'"
      " WHEN mine.cause = 'user' AND mark.cause != 'user' AND our.status != 'fixed' THEN 0"
      " WHEN mark.cause = 'user' AND mine.cause != 'user' AND their.status != 'fixed' THEN 1"
      " ELSE mark.made > mine.made END"
      " FROM their_bugs their JOIN their_marks mark ON mark.bug = their.id, bugs our"
      " LEFT JOIN marks mine ON mine.bug = our.id WHERE their.id = ? AND our.id = ?",
      "ii", theirs, ours);
}

// A link to a known bug's file gives way to one that the user wrote.
#define SHIPPED_LINK "link GLOB 'corpus/*'"

static void take_mark(Store *store, int64_t theirs, int64_t ours, MergeCounts *counts) {
  Arena arena = {0};
  BugStatus status = STATUS_NEW;
  const char *link = "";
  int64_t original = 0;
  bool known = false;
  sqlite3_stmt *query =
      database_query(store->database,
                     "SELECT status, iif(" SHIPPED_LINK
                     ", '', link), " OUR_BUG("duplicate_of") " FROM their_bugs WHERE id = ?",
                     "i", theirs);
  while (database_next(query)) {
    known = bug_status_parse(column_text(&arena, query, 0), &status);
    link = column_text(&arena, query, 1);
    original = sqlite3_column_int64(query, 2);
  }
  if (known && store_mark(store, ours, status, *link ? link : NULL, original)) {
    EXECUTE(store,
            "REPLACE INTO marks SELECT ?, made, cause, iif(follows, " OUR_CAMPAIGN(
                "follows") ", 0) FROM their_marks WHERE bug = ?",
            "ii", ours, theirs);
    counts->marks++;
  }
  arena_free(&arena);
}

// The last campaign just taken that reduced a failure to the bug after it was marked fixed.
static int64_t find_relapse(Store *store, int64_t theirs, int64_t ours) {
  return EXECUTE(
      store,
      "SELECT max(campaign) FROM their_bugs their, bugs LEFT JOIN marks ON marks.bug = bugs.id"
      " LEFT JOIN changes gone ON gone.bug = bugs.id JOIN hits ON hits.bug = bugs.id"
      " JOIN campaigns ON campaigns.id = campaign"
      " WHERE their.id = ?1 AND bugs.id = ?2 AND their.status != 'fixed' AND " IS_FIXED
      " AND NOT EXISTS (SELECT 1 FROM their_changes WHERE bug = ?1 AND news = 'now-fixed')"
      " AND reductions > 0 AND campaign IN " TAKEN_CAMPAIGNS " AND coalesce(finished, started)"
      " >= substr(coalesce(gone.made, marks.made), 1, length(started))",
      "ii", theirs, ours);
}

// The later change stays, unless a person has marked the bug since.
static void take_change(Store *store, int64_t theirs, int64_t ours) {
  EXECUTE(store,
          "REPLACE INTO changes SELECT ?2, made, news, iif(follows, " OUR_CAMPAIGN(
              "follows") ", 0) FROM their_changes WHERE bug = ?1"
                         " AND made > coalesce((SELECT made FROM changes WHERE bug = ?2), '')"
                         " AND made >= coalesce((SELECT made FROM marks WHERE bug = ?2), '')",
          "ii", theirs, ours);
}

static void merge_mark(Store *store, int64_t theirs, MergeCounts *counts) {
  int64_t ours = EXECUTE(store, "SELECT " OUR_BUG("?"), "i", theirs);
  if (has_later_mark(store, theirs, ours))
    take_mark(store, theirs, ours, counts);
  EXECUTE(store,
          "UPDATE bugs SET link = coalesce((SELECT nullif(link, '') FROM their_bugs WHERE id = ?"
          "  AND (bugs.link = '' OR NOT " SHIPPED_LINK ")), link)"
          " WHERE id = ? AND (link = '' OR " SHIPPED_LINK ")",
          "ii", theirs, ours);
  take_change(store, theirs, ours);
  int64_t campaign = find_relapse(store, theirs, ours);
  if (campaign)
    store_note_change(store, ours, NEWS_CAME_BACK, campaign);
}

static void merge_counts(Store *store) {
  static const char *const steps[] = {
      "DELETE FROM verdicts WHERE campaign IN " TAKEN_CAMPAIGNS,
      "DELETE FROM samples WHERE campaign IN " TAKEN_CAMPAIGNS,
      "DELETE FROM hits WHERE campaign IN " TAKEN_CAMPAIGNS,
      "INSERT INTO verdicts SELECT ours, verdict, cases FROM their_verdicts JOIN campaign_map ON "
      "theirs = campaign WHERE taken",
      "INSERT INTO samples SELECT ours, seconds, cases, bugs FROM their_samples JOIN campaign_map "
      "ON theirs = campaign WHERE taken",
      "INSERT INTO hits SELECT cheap_signature, run.ours, row.ours, sum(reductions), sum(hits) "
      "FROM their_hits JOIN campaign_map run ON run.theirs = campaign JOIN bug_map row ON "
      "row.theirs = bug WHERE taken GROUP BY 1, 2, 3",
  };
  run_all(store, steps, COUNT_OF(steps));
}

static void merge_history(Store *store, bool was_empty) {
  static const char *const steps[] = {
      "INSERT OR IGNORE INTO origins SELECT token, reduced, ours FROM their_origins JOIN bug_map "
      "ON theirs = bug",
      "INSERT INTO retests SELECT ours, made, stamp FROM their_retests JOIN bug_map ON theirs = "
      "bug WHERE 1 ON CONFLICT DO UPDATE SET made = excluded.made, stamp = excluded.stamp WHERE "
      "excluded.made > made",
      "INSERT INTO results SELECT ours, build, compiler, verdict, found, made FROM their_results"
      " JOIN bug_map ON theirs = bug JOIN their_bugs their ON their.id = theirs"
      " JOIN bugs our ON our.id = ours WHERE our.reduced = their.reduced" KEEP_LATER_RESULT,
  };
  // Only in a database that was empty do their ids mean the same.
  static const char *const old_ids[] = {
      "INSERT INTO folds SELECT id, ours FROM their_folds JOIN bug_map ON theirs = bug",
      "UPDATE sqlite_sequence SET seq = max(seq, (SELECT coalesce(max(id), 0) FROM folds)) WHERE "
      "name = 'bugs'",
  };
  run_all(store, steps, COUNT_OF(steps));
  if (was_empty)
    run_all(store, old_ids, COUNT_OF(old_ids));
}

void store_merge(Store *store, Store *source, MergeCounts *counts) {
  store_begin(store);
  bool was_empty = !EXECUTE(store, "SELECT count(*) FROM bugs", "");
  copy_source(store, source);
  for_each_id(store, "SELECT id FROM their_campaigns ORDER BY id", merge_campaign, counts);
  take_names(store);
  // Provisional rows come last, since the others may fold the rows that they would lead to.
  for_each_id(store,
              was_empty ? "SELECT id FROM their_bugs ORDER BY id"
                        : "SELECT id FROM their_bugs ORDER BY reduced DESC, id",
              merge_bug, counts);
  for_each_id(store, "SELECT id FROM their_cases ORDER BY reduced_ops, ops, id", merge_case,
              counts);
  merge_counts(store);
  for_each_id(store, "SELECT id FROM their_bugs ORDER BY id", merge_mark, counts);
  merge_history(store, was_empty);
  store_commit(store);
}
