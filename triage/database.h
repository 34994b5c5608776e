// Opening slotsmith's database safely, and running statements on it. Private to the store.
#ifndef TRIAGE_DATABASE_H
#define TRIAGE_DATABASE_H

#include "triage/store.h"

#include <sqlite3.h>
#include <stdint.h>

struct Store {
  sqlite3 *database;
  unsigned open_transactions;
};

#define EXECUTE(store, ...) database_finish(database_query((store)->database, __VA_ARGS__))
// A bug's cases are all reduced, or none is.
#define SMALLEST_FIRST " ORDER BY reduced_ops, ops, cases.id"

// Null, with the cause in `error`, unless the file is a sound database of today's schema. With
// STORE_WRITE, a missing or empty file becomes one.
sqlite3 *database_open(const char *path, StoreMode mode, Text *error);

// Prepares a statement and binds its parameters: one letter of `types` for each, `i` for a 64-bit
// integer, `r` for a double, `t` for a string, which must outlive the statement.
sqlite3_stmt *database_query(sqlite3 *database, const char *sql, const char *types, ...);
// Steps to the next row. After the last one it finalizes the statement.
bool database_next(sqlite3_stmt *statement);
// Runs the statement to its end. Returns the first column of its last row, or 0.
int64_t database_finish(sqlite3_stmt *statement);

#endif
