// Finds where two traced runs part, and says so in terms of loads and stores.
#ifndef ORACLE_COMPARE_EXPLAIN_H
#define ORACLE_COMPARE_EXPLAIN_H

#include "oracle/interp/observe.h"
#include "oracle/interp/trace.h"

// Requires the traces of a miscompile, and the observer as the target left it. Appends a sentence
// to `story`, and the ops involved to `symptom`. Appends nothing when the traces do not show it.
Harm explain_parting(const Tracer *source, const Tracer *target, const Observer *observer,
                     Text *story, Text *symptom);

#endif
