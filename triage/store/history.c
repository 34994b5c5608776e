// What happens to bugs from night to night: news, retests and new names.
#include "triage/store/database.h"

#include <string.h>

const char *news_name(News news) {
  static const char *const names[NEWS_COUNT] = {"", "new", "came-back", "now-fixed"};
  return names[news];
}

// A bug that a later campaign opened is back if it is older than that campaign, since a mark may
// have cleared its change. An earlier campaign's hits do not tell: the two may have run at once.
News store_news(Store *store, int64_t bug, int64_t since) {
  return (News)EXECUTE(
      store,
      "SELECT CASE WHEN news = 'now-fixed' THEN iif(follows >= ?2, ?5, 0)"
      " WHEN status = 'fixed' THEN 0"
      " WHEN news = 'came-back' AND follows >= ?2 THEN"
      "  iif((SELECT min(campaign) FROM hits WHERE hits.bug = ?1) > ?2, ?3, ?4)"
      " WHEN opened_by > ?2 THEN iif(first_seen < started"
      "  AND EXISTS (SELECT 1 FROM hits WHERE hits.bug = ?1 AND campaign <= ?2), ?4, ?3) END"
      " FROM bugs LEFT JOIN changes ON bug = bugs.id JOIN campaigns ON campaigns.id = opened_by"
      " WHERE bugs.id = ?1",
      "iiiii", bug, since, (int64_t)NEWS_NEW, (int64_t)NEWS_CAME_BACK, (int64_t)NEWS_NOW_FIXED);
}

int64_t store_campaign_before(Store *store, int64_t campaign) {
  return EXECUTE(store,
                 "SELECT follows FROM lineage WHERE campaign = iif(?1, ?1, " NEWEST_CAMPAIGN ")",
                 "i", campaign);
}

bool store_has_campaign(Store *store, int64_t campaign) {
  return EXECUTE(store, "SELECT 1 FROM campaigns WHERE ?1 IN (id, 0) LIMIT 1", "i", campaign);
}

bool store_has_seed(Store *store, uint64_t seed) {
  return EXECUTE(store, "SELECT 1 FROM campaigns WHERE seed = ?", "i", seed);
}

// "A day" is less than 24 hours, or a nightly job that starts a minute early would skip its retest.
bool store_retest_is_due(Store *store, int64_t bug, const char *stamp) {
  return !EXECUTE(store,
                  "SELECT stamp = ?2 AND made > datetime('now', '-20 hours') FROM"
                  " (SELECT made, stamp FROM retests WHERE bug = ?1 UNION ALL"
                  "  SELECT started, stamp FROM bugs JOIN campaigns ON campaigns.id = opened_by"
                  "  JOIN lineage ON campaign = opened_by WHERE bugs.id = ?1)"
                  " ORDER BY made DESC LIMIT 1",
                  "it", bug, stamp);
}

void store_note_retest(Store *store, int64_t bug, const char *stamp) {
  EXECUTE(store, "REPLACE INTO retests SELECT id, " NOW ", ? FROM bugs WHERE id = ?", "ti", stamp,
          bug);
}

void store_note_result(Store *store, int64_t bug, const BuildResult *result) {
  EXECUTE(store,
          "INSERT INTO results SELECT id, ?, ?, ?, ?, " NOW
          " FROM bugs WHERE id = ?" KEEP_LATER_RESULT,
          "tttii", result->build, result->compiler, verdict_name(result->verdict),
          (int64_t)result->found, bug);
}

void store_note_change(Store *store, int64_t bug, News news, int64_t campaign) {
  bool is_back = news == NEWS_CAME_BACK;
  store_begin(store);
  int64_t follows = campaign ? store_campaign_before(store, campaign)
                             : EXECUTE(store, "SELECT " NEWEST_CAMPAIGN, "");
  if (is_back && campaign)
    EXECUTE(store, "UPDATE bugs SET opened_by = ? WHERE id = ?", "ii", campaign, bug);
  if (EXECUTE(store,
              "UPDATE bugs SET status = ?1 WHERE id = ?2 AND iif(?3, status = 'fixed',"
              " NOT EXISTS (SELECT 1 FROM marks WHERE bug = ?2 AND cause = 'user')) RETURNING 1",
              "tii", bug_status_name(is_back ? STATUS_NEW : STATUS_FIXED), bug, (int64_t)is_back))
    EXECUTE(store, "REPLACE INTO marks VALUES (?, " NOW ", ?, ?)", "iti", bug, news_name(news),
            follows);
  EXECUTE(store, "REPLACE INTO changes SELECT id, " NOW ", ?, ? FROM bugs WHERE id = ?", "tii",
          news_name(news), follows, bug);
  store_commit(store);
}

void store_rename(Store *store, const Renaming *renamings, size_t count) {
  store_begin(store);
  for (size_t i = 0; i < count; i++) // no signature lacks a bar
    EXECUTE(store, "UPDATE bugs SET signature = id WHERE id = ?", "i", renamings[i].bug);
  for (size_t i = 0; i < count; i++) {
    int64_t bug = renamings[i].bug;
    const BugName *name = &renamings[i].name;
    int64_t holder = store_find_row(store, name->signature, true);
    if (!holder)
      EXECUTE(store, "UPDATE bugs SET signature = ?, pass = ?, title = ? WHERE id = ?", "ttti",
              name->signature, name->pass, name->title, bug);
    else if (holder != bug && EXECUTE(store, "SELECT 1 FROM bugs WHERE id = ?", "i", bug))
      store_fold(store, bug, holder);
  }
  store_commit(store);
}

static int64_t copy_row(Store *store, int64_t from, const BugName *name) {
  static const char *const steps[] = {
      "INSERT INTO marks SELECT ?, made, cause, follows FROM marks WHERE bug = ?",
      "INSERT INTO changes SELECT ?, made, news, follows FROM changes WHERE bug = ?",
      "INSERT INTO results SELECT ?,build,compiler,verdict,found,made FROM results WHERE bug = ?",
      "INSERT INTO retests SELECT ?, made, stamp FROM retests WHERE bug = ?",
  };
  int64_t bug =
      EXECUTE(store,
              "INSERT INTO bugs SELECT NULL, 1, ?, ?, ?, status, link, duplicate_of, opened_by,"
              " first_seen, last_seen FROM bugs WHERE id = ? RETURNING id",
              "ttti", name->signature, name->pass, name->title, from);
  store_add_origin(store, bug);
  for (size_t i = 0; i < COUNT_OF(steps); i++)
    EXECUTE(store, steps[i], "ii", bug, from);
  return bug;
}

static const char *tags_of(Arena *arena, const char *signature) {
  return signature + strlen(store_untagged(arena, signature));
}

int64_t store_split(Store *store, int64_t case_id, const BugName *name) {
  Arena arena = {0};
  Bug from;
  store_begin(store);
  int64_t bug = store_find_row(store, name->signature, true);
  int64_t row = EXECUTE(
      store, "SELECT bug FROM cases WHERE id != ?1 AND bug = (SELECT bug FROM cases WHERE id = ?1)",
      "i", case_id);
  if (!store_find_bug(store, &arena, row, &from) ||
      (bug && string_equal(tags_of(&arena, from.signature), tags_of(&arena, name->signature))))
    bug = 0;
  else if (!bug)
    bug = copy_row(store, row, name);
  if (bug) {
    EXECUTE(store, "UPDATE cases SET bug = ? WHERE id = ?", "ii", bug, case_id);
    store_trim_cases(store, bug);
  }
  store_commit(store);
  arena_free(&arena);
  return bug;
}
