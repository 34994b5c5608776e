// What a case must keep beside its failure, and is too dear to ask of every candidate: the
// request's merits, and the rewrite pattern that goes wrong. Most results keep them unasked.
#ifndef HARNESS_REDUCE_MERITS_H
#define HARNESS_REDUCE_MERITS_H

#include "harness/reduce/session.h"

// If the result has lost something that the input had, asks that of all later candidates, makes the
// last one that had it the source, and returns true.
bool merits_retreat(Session *session, const Text *input);
bool merits_are_kept(Session *session, const Text *candidate);

#endif
