// Makes sure that the result fails as it is written, and names it.
#ifndef HARNESS_REDUCE_RECHECK_H
#define HARNESS_REDUCE_RECHECK_H

#include "harness/reduce/session.h"

// Judges the result from its own text, in a fresh worker, and a hang in full. If it fails,
// that becomes its outcome.
bool recheck_judge(Session *session);
// Settles on the latest candidate that still fails when judged so, and makes it the source.
// Returns whether that is the very last.
bool recheck_retreat(Session *session);
// Sets the result's signature and title.
void recheck_name(Session *session);

#endif
