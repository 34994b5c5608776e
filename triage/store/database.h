// Opening slotsmith's database safely, and running statements on it. Private to the store.
#ifndef TRIAGE_STORE_DATABASE_H
#define TRIAGE_STORE_DATABASE_H

#include "triage/store/store.h"

#include <sqlite3.h>
#include <stdint.h>

struct Store {
  sqlite3 *database;
  unsigned open_transactions;
  bool is_behind; // see checkpoint_or_die
};

#define EXECUTE(store, ...) database_finish(database_query((store)->database, __VA_ARGS__))
// A bug's cases are all reduced, or none is.
#define SMALLEST_FIRST " ORDER BY reduced_ops, ops, cases.id"
#define NOW "strftime('%Y-%m-%d %H:%M:%f', 'now')"
// Of a row of `bugs`. A person's mark keeps its status when its cases stop failing.
#define NOW_PASSES                                                                                 \
  "EXISTS (SELECT 1 FROM changes WHERE changes.bug = bugs.id AND news = 'now-fixed')"
#define IS_FIXED "(bugs.status = 'fixed' OR " NOW_PASSES ")"
#define NEWEST_CAMPAIGN "(SELECT coalesce(max(id), 0) FROM campaigns)"

// False, with the cause in `error`, unless the file is a sound database of a released schema. With
// STORE_WRITE, a missing or empty file becomes one. An older one is migrated, unless it is only
// read. Close the store's connection either way.
bool database_open(Store *store, const char *path, StoreMode mode, Text *error);

// Prepares a statement and binds its parameters: one letter of `types` for each, `i` for a 64-bit
// integer, `r` for a double, `t` for a string, which must outlive the statement.
sqlite3_stmt *database_query(sqlite3 *database, const char *sql, const char *types, ...);
// Steps to the next row. After the last one it finalizes the statement.
bool database_next(sqlite3_stmt *statement);
// Runs the statement to its end. Returns the first column of its last row, or 0.
int64_t database_finish(sqlite3_stmt *statement);

// Shared by the store's files. Each needs an open transaction.
int64_t store_find_row(Store *store, const char *signature, bool reduced);
void store_add_origin(Store *store, int64_t bug);
void store_trim_cases(Store *store, int64_t bug);
// Ends an INSERT INTO results.
#define KEEP_LATER_RESULT                                                                          \
  " ON CONFLICT DO UPDATE SET found = found OR excluded.found,"                                    \
  " verdict = iif(excluded.made >= made, excluded.verdict, verdict), made = max(made, "            \
  "excluded.made)"
// Moves all that `from` has to `into`, and leaves its id leading there.
void store_fold(Store *store, int64_t from, int64_t into);

#endif
