// What counts as the same failure while a case shrinks.
#ifndef HARNESS_REDUCTION_LIKENESS_H
#define HARNESS_REDUCTION_LIKENESS_H

#include "harness/job.h"

typedef struct {
  Outcome wanted;
} Likeness;

void likeness_free(Likeness *likeness);
// The first of the reply's outcomes that is like the wanted one, or null.
Outcome *likeness_find(const Likeness *likeness, const Reply *reply);

#endif
