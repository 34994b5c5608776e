// Writing bugs: provisional rows, their folding, the sharing of hits, and the life cycle.
#include "support/list.h"
#include "triage/store/database.h"

#include <string.h>

static const char *const status_names[] = {"new",   "known",   "reported",
                                           "fixed", "invalid", "duplicate"};

const char *bug_status_name(BugStatus status) {
  return status_names[status];
}

bool bug_status_parse(const char *name, BugStatus *status) {
  for (size_t i = 0; i < COUNT_OF(status_names); i++)
    if (string_equal(name, status_names[i])) {
      *status = (BugStatus)i;
      return true;
    }
  return false;
}

bool store_is_regression(const char *signature) {
  const char *last = strrchr(signature, '|');
  return last && string_equal(last, STORE_REGRESSION);
}

const char *store_tag_regression(Arena *arena, const char *signature, bool is_regression) {
  size_t length =
      strlen(signature) - (store_is_regression(signature) ? strlen(STORE_REGRESSION) : 0);
  return arena_printf(arena, "%.*s%s", (int)length, signature,
                      is_regression ? STORE_REGRESSION : "");
}

const char *store_untagged(Arena *arena, const char *signature) {
  const char *plain = store_tag_regression(arena, signature, false), *last = strrchr(plain, '|');
  return last && string_starts_with(last, STORE_APART)
             ? arena_strndup(arena, plain, (size_t)(last - plain))
             : plain;
}

bool store_mark(Store *store, int64_t bug, BugStatus status, const char *link,
                int64_t duplicate_of) {
  store_begin(store);
  bool cycle = EXECUTE(store,
                       "WITH RECURSIVE chain (id) AS (SELECT ?1 UNION SELECT duplicate_of FROM bugs"
                       " JOIN chain USING (id)) SELECT 1 FROM chain WHERE id = ?2",
                       "ii", duplicate_of, bug);
  if (!cycle) {
    EXECUTE(store, "REPLACE INTO marks SELECT id, " NOW ", 'user', 0 FROM bugs WHERE id = ?", "i",
            bug);
    EXECUTE(store, "DELETE FROM changes WHERE bug = ?", "i", bug);
    EXECUTE(store,
            "UPDATE bugs SET status = ?, link = coalesce(?, link), duplicate_of = nullif(?, 0)"
            " WHERE id = ?",
            "ttii", bug_status_name(status), link, duplicate_of, bug);
  }
  store_commit(store);
  return !cycle;
}

bool store_is_unmarked(Store *store, int64_t bug) {
  return EXECUTE(store,
                 "SELECT status = 'new' AND bug IS NULL FROM bugs LEFT JOIN marks ON bug = id"
                 " WHERE id = ?",
                 "i", bug);
}

void store_mark_shipped(Store *store, int64_t bug, const char *link) {
  store_begin(store);
  if (store_is_unmarked(store, bug)) {
    EXECUTE(store, "UPDATE bugs SET status = 'known', link = trim(link || ' ' || ?) WHERE id = ?",
            "ti", link, bug);
    EXECUTE(store, "INSERT INTO marks VALUES (?, '', 'shipped', 0)", "i", bug);
  }
  store_commit(store);
}

typedef struct {
  int64_t bug;
  uint64_t weight;
  uint64_t certain; // hits that were reduced to it
} Share;
typedef LIST(Share) Shares;

// The bugs that a campaign's failures of one kind are taken for, likeliest first. Only a reduction
// can bring a fixed bug back, so history never names one.
static Shares find_shares(Store *store, int64_t campaign, const char *cheap_signature) {
  static const char *const sources[] = {
      "SELECT bug, reductions, reductions FROM hits"
      " WHERE campaign = ?1 AND cheap_signature = ?2 AND reductions > 0 ORDER BY 2 DESC, 1",
      "SELECT id, 1, 0 FROM bugs WHERE signature = ?2 AND NOT reduced AND NOT " IS_FIXED,
      "SELECT bug, sum(reductions), 0 FROM hits JOIN bugs ON bugs.id = bug"
      " WHERE cheap_signature = ?2 AND reductions > 0 AND NOT " IS_FIXED
      " AND (signature GLOB '*" STORE_REGRESSION "') = (?2 GLOB '*" STORE_REGRESSION "')"
      " GROUP BY bug ORDER BY 2 DESC, 1",
  };
  Shares shares = {0};
  for (size_t i = 0; i < COUNT_OF(sources) && !shares.count; i++) {
    sqlite3_stmt *query =
        database_query(store->database, sources[i], "it", campaign, cheap_signature);
    while (database_next(query))
      LIST_PUSH(shares, (Share){sqlite3_column_int64(query, 0), sqlite3_column_int64(query, 1),
                                sqlite3_column_int64(query, 2)});
  }
  return shares;
}

void store_set_hits(Store *store, int64_t campaign, const char *cheap_signature, uint64_t hits) {
  store_begin(store);
  Shares shares = find_shares(store, campaign, cheap_signature);
  uint64_t weight = 0;
  for (size_t i = 0; i < shares.count; i++) {
    weight += shares.items[i].weight;
    hits -= hits < shares.items[i].certain ? hits : shares.items[i].certain;
  }
  if (shares.count)
    EXECUTE(store, "DELETE FROM hits WHERE campaign = ? AND cheap_signature = ?", "it", campaign,
            cheap_signature);
  for (size_t i = shares.count; i-- > 0;) { // what rounding leaves goes to the likeliest
    const Share *share = &shares.items[i];
    uint64_t part = (uint64_t)((unsigned __int128)hits * share->weight / weight);
    hits -= part;
    weight -= share->weight;
    if (!part && !share->certain)
      continue;
    EXECUTE(store, "INSERT INTO hits VALUES (?, ?, ?, ?, ?)", "tiiii", cheap_signature, campaign,
            share->bug, share->certain, share->certain + part);
    EXECUTE(store, "UPDATE bugs SET last_seen = CURRENT_TIMESTAMP WHERE id = ?", "i", share->bug);
  }
  LIST_FREE(shares);
  store_commit(store);
}

int64_t store_find_row(Store *store, const char *signature, bool reduced) {
  return EXECUTE(store, "SELECT id FROM bugs WHERE signature = ? AND reduced = ?", "ti", signature,
                 (int64_t)reduced);
}

void store_add_origin(Store *store, int64_t bug) {
  EXECUTE(store,
          "INSERT INTO origins SELECT hex(randomblob(16)), reduced, id FROM bugs WHERE id = ?", "i",
          bug);
}

void store_trim_cases(Store *store, int64_t bug) {
  EXECUTE(store,
          "DELETE FROM cases WHERE id IN"
          " (SELECT id FROM cases WHERE bug = ?" SMALLEST_FIRST " LIMIT -1 OFFSET ?)",
          "ii", bug, (int64_t)STORE_CASES_A_BUG);
}

// Finds or adds the row, and reopens it if it was fixed.
static int64_t open_row(Store *store, const BugName *name, bool reduced, int64_t campaign) {
  int64_t bug = store_find_row(store, name->signature, reduced);
  if (!bug) {
    bug = EXECUTE(store,
                  "INSERT INTO bugs (reduced, signature, pass, title, opened_by)"
                  " VALUES (?, ?, ?, ?, ?) RETURNING id",
                  "ittti", (int64_t)reduced, name->signature, name->pass, name->title, campaign);
    store_add_origin(store, bug);
  } else if (EXECUTE(store, "SELECT " IS_FIXED " FROM bugs WHERE id = ?", "i", bug)) {
    store_note_change(store, bug, NEWS_CAME_BACK, campaign);
  }
  return bug;
}

static void set_reduced_form(Store *store, int64_t id, const CaseForm *form) {
  EXECUTE(store,
          "UPDATE cases SET reduced_verdict = ?, reduced_ops = ?, reduced_pipeline = ?,"
          " reduced_detail = ?, reduced_witness = ?, reduced_ir = ?, suspects = coalesce(?, ''),"
          " output = coalesce(?, '') WHERE id = ? AND coalesce(reduced_ops >= ?2, 1)",
          "titttttti", verdict_name(form->verdict), form->ops, form->pipeline, form->detail,
          form->witness, form->ir, form->suspects, form->output, id);
}

static void keep_if_small(Store *store, int64_t bug, const StoredCase *found) {
  if (EXECUTE(store, "SELECT 1 FROM cases WHERE bug = ? AND coalesce(reduced_ir, ir) = ?", "it",
              bug, store_best_form(found)->ir))
    return;
  const StoredRecipe *recipe = &found->recipe;
  const CaseForm *form = &found->original;
  int64_t id = EXECUTE(
      store,
      "INSERT INTO cases (bug, campaign, cheap_signature, profile, seed, forced_on, forced_off,"
      " size, forced_pipeline, command, origin, verdict, ops, pipeline, detail, witness, ir)"
      " VALUES (?, ?, ?, ?, ?, 0, 0, ?, 0, ?, coalesce(?, ''), ?, ?, ?, ?, ?, ?) RETURNING id",
      "iittiitttitttt", bug, found->campaign, found->cheap_signature, recipe->profile, recipe->seed,
      recipe->size, recipe->command, recipe->origin, verdict_name(form->verdict), form->ops,
      form->pipeline, form->detail, form->witness, form->ir);
  if (found->reduced.ir)
    set_reduced_form(store, id, &found->reduced);
  store_trim_cases(store, bug);
}

static void note_found(Store *store, int64_t bug, const StoredCase *found) {
  EXECUTE(
      store,
      "INSERT INTO results SELECT ?, coalesce(nullif(stamp, ''), compiler), compiler, ?, 1, " NOW
      " FROM campaigns JOIN lineage ON campaign = id WHERE id = ?" KEEP_LATER_RESULT,
      "iti", bug, verdict_name(store_best_form(found)->verdict), found->campaign);
}

int64_t store_add_failure(Store *store, const StoredCase *found, const char *pass,
                          const char *title) {
  store_begin(store);
  Shares shares = find_shares(store, found->campaign, found->cheap_signature);
  int64_t bug = shares.count ? shares.items[0].bug : 0;
  LIST_FREE(shares);
  if (!bug || bug == store_find_row(store, found->cheap_signature, false)) {
    bug = open_row(store, &(BugName){found->cheap_signature, pass, title}, false, found->campaign);
    keep_if_small(store, bug, found);
    note_found(store, bug, found);
  }
  EXECUTE(store, "INSERT OR IGNORE INTO hits VALUES (?, ?, ?, 0, 1)", "tii", found->cheap_signature,
          found->campaign, bug);
  store_commit(store);
  return bug;
}

// What the user said of the folded row holds for the bug, unless they have said more of that.
static void carry_marks(Store *store, int64_t from, int64_t into) {
  int64_t duplicate;
  while ((duplicate = EXECUTE(store, "SELECT id FROM bugs WHERE duplicate_of = ?", "i", from)))
    if (!store_mark(store, duplicate, STATUS_DUPLICATE, NULL, into))
      store_mark(store, duplicate, STATUS_NEW, NULL, 0);
  EXECUTE(
      store,
      "UPDATE bugs SET link = trim(bugs.link || ' ' || old.link) FROM bugs old WHERE bugs.id = ?2"
      " AND old.id = ?1 AND NOT instr(' ' || bugs.link || ' ', ' ' || old.link || ' ')",
      "ii", from, into);
  // A reduced row is folded because it fails, so the bug is not fixed.
  if (!EXECUTE(store,
               "SELECT bug.status = 'new' AND old.status NOT IN ('new', 'fixed')"
               " OR bug.status = 'known' AND old.status = 'reported'"
               " OR mark.cause = 'shipped' AND old.status IN ('invalid', 'duplicate')"
               " OR bug.status = 'fixed' AND old.reduced"
               " FROM bugs old, bugs bug LEFT JOIN marks mark ON mark.bug = bug.id"
               " WHERE old.id = ?1 AND bug.id = ?2",
               "ii", from, into))
    return;
  int64_t original = EXECUTE(store, "SELECT duplicate_of FROM bugs WHERE id = ?", "i", from);
  if (original && !store_mark(store, into, STATUS_DUPLICATE, NULL, original))
    return;
  EXECUTE(store,
          "UPDATE bugs SET status = old.status FROM bugs old WHERE bugs.id = ?2 AND old.id = ?1",
          "ii", from, into);
  EXECUTE(store, "REPLACE INTO marks SELECT ?2, made, cause, follows FROM marks WHERE bug = ?1",
          "ii", from, into);
  EXECUTE(store, "DELETE FROM changes WHERE bug = ?", "i", into);
  EXECUTE(store, "UPDATE changes SET bug = ?2 WHERE bug = ?1", "ii", from, into);
}

void store_fold(Store *store, int64_t from, int64_t into) {
  carry_marks(store, from, into);
  static const char *const steps[] = {
      "INSERT INTO hits SELECT cheap_signature, campaign, ?2, reductions, hits FROM hits WHERE bug "
      "= ?1"
      " ON CONFLICT DO UPDATE SET hits = hits + excluded.hits, reductions = reductions + "
      "excluded.reductions",
      "DELETE FROM cases WHERE bug = ?1 AND (reduced_ir IS NULL OR reduced_ir IN (SELECT "
      "reduced_ir FROM cases WHERE bug = ?2))",
      "UPDATE cases SET bug = ?2 WHERE bug = ?1",
      "INSERT INTO results SELECT ?2, build, compiler, verdict, found, made FROM results"
      " JOIN bugs ON id = bug WHERE bug = ?1 AND reduced" KEEP_LATER_RESULT,
      "UPDATE origins SET bug = ?2 WHERE bug = ?1",
      "UPDATE folds SET bug = ?2 WHERE bug = ?1",
      "DELETE FROM hits WHERE bug = ?1 AND bug != ?2",
      "UPDATE bugs SET first_seen = min(bugs.first_seen, old.first_seen),"
      " last_seen = max(bugs.last_seen, old.last_seen),"
      " opened_by = iif(?1 < ?2, old.opened_by, bugs.opened_by)"
      " FROM bugs old WHERE bugs.id = ?2 AND old.id = ?1",
      "INSERT INTO folds VALUES (?1, ?2)",
      "DELETE FROM bugs WHERE id = ?1 AND id != ?2",
  };
  for (size_t i = 0; i < COUNT_OF(steps); i++)
    EXECUTE(store, steps[i], "ii", from, into);
  store_trim_cases(store, into);
}

// The row's other cases go, since they may have other causes.
static void settle(Store *store, int64_t provisional, const BugName *name) {
  EXECUTE(store, "DELETE FROM cases WHERE bug = ?", "i", provisional);
  EXECUTE(store, "DELETE FROM results WHERE bug = ?", "i", provisional);
  int64_t bug = store_find_row(store, name->signature, true);
  if (bug) {
    store_fold(store, provisional, bug);
    return;
  }
  EXECUTE(store, "UPDATE bugs SET reduced = 1, signature = ?, pass = ?, title = ? WHERE id = ?",
          "ttti", name->signature, name->pass, name->title, provisional);
  store_add_origin(store, provisional);
}

int64_t store_add_reduced(Store *store, const StoredCase *found, const BugName *name) {
  store_begin(store);
  int64_t bug = EXECUTE(store, "SELECT bug FROM cases WHERE id = ? AND reduced_ops IS NOT NULL",
                        "i", found->id);
  if (bug) {
    set_reduced_form(store, found->id, &found->reduced);
  } else {
    int64_t provisional = store_find_row(store, found->cheap_signature, false);
    if (provisional)
      settle(store, provisional, name);
    bug = open_row(store, name, true, found->campaign);
    keep_if_small(store, bug, found);
    note_found(store, bug, found);
    EXECUTE(store,
            "INSERT INTO hits VALUES (?, ?, ?, 1, 1) ON CONFLICT DO UPDATE"
            " SET reductions = reductions + 1, hits = max(hits, reductions + 1)",
            "tii", found->cheap_signature, found->campaign, bug);
  }
  // The title is that of the case that `show` prints.
  EXECUTE(store,
          "UPDATE bugs SET title = ?1 WHERE id = ?2 AND signature = ?3 AND ?4 ="
          " (SELECT reduced_ir FROM cases WHERE bug = ?2" SMALLEST_FIRST " LIMIT 1)",
          "titt", name->title, bug, name->signature, found->reduced.ir);
  store_commit(store);
  return bug;
}
