// Feedback from what the passes did to a program. It needs nothing of the compiler but its output.
#ifndef HARNESS_COVERAGE_IR_CHANGES_H
#define HARNESS_COVERAGE_IR_CHANGES_H

#include "harness/coverage/signals.h"
#include "oracle/oracle.h"

typedef struct Effects Effects;

Effects *effects_create(void);
void effects_destroy(Effects *effects);
// Raises each counter at most once, and the same ones for the same programs in any process.
void effects_raise(Effects *effects, const Program *before, const Program *after, Signals *signals);

#endif
