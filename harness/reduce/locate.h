// Where in the compiler a failure is, by experiments on its case.
#ifndef HARNESS_REDUCE_LOCATE_H
#define HARNESS_REDUCE_LOCATE_H

#include "harness/reduce/session.h"

// The rewrite pattern after which the program first fails as the session wants, or null.
const char *locate_pattern(Session *session, const Text *program);
// Sets the result's suspects.
void locate_suspects(Session *session);

#endif
