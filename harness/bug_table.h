// Bugs on standard output, a line each.
#ifndef HARNESS_BUG_TABLE_H
#define HARNESS_BUG_TABLE_H

#include "triage/store.h"

void bug_table_print(const Bug *bugs, size_t count);
// Appends the bug's members to an open object.
void bug_table_put_json(const Bug *bug, Text *out);
void bug_table_print_json(const Bug *bug);

#endif
