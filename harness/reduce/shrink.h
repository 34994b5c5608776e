// Runs the reducer on the session's source, and answers its questions about candidates.
#ifndef HARNESS_REDUCE_SHRINK_H
#define HARNESS_REDUCE_SHRINK_H

#include "harness/reduce/session.h"

// Requires a prepared input. False, with the reason in the result, when that cannot be read.
bool shrink_failure(Session *session);
// Asks the request's script instead.
void shrink_by_script(Session *session);

#endif
