// What is new, back or fixed after a campaign, as the commands print it.
#ifndef HARNESS_BUGS_CHANGES_H
#define HARNESS_BUGS_CHANGES_H

#include "triage/store/store.h"

// Prints a line of counts, and one for each of the bugs whose news is of that kind or a later one.
void changes_print_of(Store *store, int64_t since, const Bug *bugs, size_t count,
                      News first_listed);
// Appends `since`, and the ids under `new`, `came_back` and `now_fixed`, to an open object.
void changes_put_json(Store *store, int64_t since, Text *out);

#endif
