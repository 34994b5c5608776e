// Copies each commit from SQLite's log into the database's own file, so that a copy of that file
// alone has it. Private to the store.
#ifndef TRIAGE_STORE_CHECKPOINT_H
#define TRIAGE_STORE_CHECKPOINT_H

#include <sqlite3.h>
#include <stdbool.h>

// Requires no open transaction, and may replace the busy handler. `is_behind` tells, from call to
// call, that a long reader keeps the file as it was.
void checkpoint_or_die(sqlite3 *database, bool *is_behind);

#endif
