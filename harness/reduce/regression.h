// Keeps a case on its side of the second compiler: one that passes there goes on passing, and one
// that fails there does not come to pass.
#ifndef HARNESS_REDUCE_REGRESSION_H
#define HARNESS_REDUCE_REGRESSION_H

#include "harness/reduce/session.h"

// Finds the side of the input, once its failure is known.
void regression_begin(Session *session);
// For a program that fails under the job. Fills in the failure's `second` if it has to ask.
bool regression_is_kept(Session *session, const Case *job, const Text *program, Outcome *failure);
// The same, asked thoroughly and on either side, for what is to be the result.
bool regression_holds(Session *session, const Case *job, const Text *program, Outcome *failure);

#endif
