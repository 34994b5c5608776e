// Brings a baseline of a released format up to today's.
#ifndef HARNESS_GATE_BASELINE_V1_H
#define HARNESS_GATE_BASELINE_V1_H

#include "harness/gate/results.h"

// For a baseline that ran the shipped corpus. `programs` is today's hash of the generated programs;
// afterwards the baseline has the same one exactly if it was recorded on those programs.
void baseline_v1_migrate(GateResults *baseline, uint64_t programs);

#endif
