// Opening the store, its transactions, and writing campaigns.
#include "triage/store/store.h"

#include "triage/store/database.h"

#include <stdlib.h>

Store *store_open(const char *path, StoreMode mode, Text *error) {
  Store *store = xcalloc(1, sizeof *store);
  if (database_open(store, path, mode, error))
    return store;
  store_close(store);
  return NULL;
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

int64_t store_add_campaign(Store *store, const StoredCampaign *campaign) {
  const CaseSettings *settings = &campaign->settings;
  store_begin(store);
  int64_t follows = EXECUTE(store, "SELECT " NEWEST_CAMPAIGN, "");
  EXECUTE(store,
          "INSERT INTO campaigns (compiler, options, seed, aliasing, inputs, fuel, megabytes,"
          " cpu_seconds, lower, prove)"
          " VALUES (?, ?, ?, ?, ?, ?, ?, ?, coalesce(?, ''), coalesce(nullif(?, 0), ''))",
          "ttiiiiirti", campaign->compiler, campaign->options, campaign->seed, settings->aliasing,
          settings->inputs, settings->fuel, settings->limits.megabytes,
          settings->limits.cpu_seconds, campaign->lower, campaign->proof_bound);
  int64_t id = sqlite3_last_insert_rowid(store->database);
  EXECUTE(store, "REPLACE INTO lineage VALUES (?, ?, coalesce(?, ''))", "iit", id, follows,
          campaign->stamp);
  store_commit(store);
  return id;
}

void store_update_campaign(Store *store, int64_t campaign, const CampaignCounts *counts,
                           bool finished) {
  store_begin(store);
  EXECUTE(store,
          "UPDATE campaigns SET seconds = ?, cases = ?, changed = ?, unconfirmed = ?, faults = ?,"
          " bugs = ?, new_bugs = ?, finished = CASE WHEN ? THEN CURRENT_TIMESTAMP END WHERE id = ?",
          "riiiiiiii", counts->seconds, counts->cases, counts->changed, counts->unconfirmed,
          counts->faults, counts->bugs, counts->new_bugs, (int64_t)finished, campaign);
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
