// The database's tables, version by version. Private to the store.
#ifndef TRIAGE_STORE_SCHEMA_H
#define TRIAGE_STORE_SCHEMA_H

#include "support/text.h"

#include <sqlite3.h>

enum { SCHEMA_VERSION = 3, SCHEMA_APPLICATION_ID = 0x534c4f54 }; // "SLOT"

// Appends the statements that bring this version up to date; 0 stands for an empty file. Unless
// `in_file`, all that they add is temporary, so that a reader leaves the file as it is.
void schema_put_upgrade(int version, bool in_file, Text *sql);
// For a file that was restored from a dump, whose header says nothing. 0 if it is not slotsmith's.
int schema_version_of_tables(sqlite3 *database);

#endif
