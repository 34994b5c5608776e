// Runs each of a gate's cases once.
#ifndef HARNESS_GATE_RUN_H
#define HARNESS_GATE_RUN_H

#include "harness/gate/suite.h"

// On the heap of that number (see heap.h). Adds the failures to the results and sets its counts,
// and adds the cases that were not judged to `unjudged`, with the reason as their signature.
void gate_run(Suite *suite, unsigned heap, GateResults *results, GateResults *unjudged);

#endif
