// Bugs as the commands name and print them.
#ifndef HARNESS_BUGS_PRINT_H
#define HARNESS_BUGS_PRINT_H

#include "triage/store/store.h"

uint64_t bug_id_or_die(const char *word);
// Says so when the row was folded into another.
Bug bug_find_or_die(Store *store, Arena *arena, const char *database, uint64_t id);
// Prints "bug 3: crash in sroa: title" and a newline.
void bug_print_heading(const Bug *bug);
// Prints the status with its link or original, and a newline.
void bug_print_status(const Bug *bug);
void bug_print(const Bug *bugs, size_t count);
// Appends the bug's members to an open object.
void bug_put_json(const Bug *bug, Text *out);
void bug_print_json(const Bug *bug);

#endif
