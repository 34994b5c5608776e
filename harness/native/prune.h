// Cuts a module down to one run, so that nothing else in it has to be lowered or linked.
#ifndef HARNESS_NATIVE_PRUNE_H
#define HARNESS_NATIVE_PRUNE_H

#include "oracle/compare/recorded_run.h"

// A new module with the run's function, the symbols that the run mentions, and what those need.
// The symbols of a nested module are at its top, under the names that the oracle gives them.
MlirOperation prune_for_run(MlirOperation module, const RecordedRun *run);

#endif
