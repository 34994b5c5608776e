// Puts an external compiler's failed run into words.
#ifndef HARNESS_COMPILER_EXTERNAL_FAILURE_H
#define HARNESS_COMPILER_EXTERNAL_FAILURE_H

#include "harness/compiler/outcome.h"
#include "harness/process/run_program.h"

// Requires a compiler that reads the input, and fails with the passes. An error is `invalid-ir` if
// `is_invalid`, and else `declined`.
void external_failure_describe(const ProgramRun *run, Limits limits, bool is_invalid,
                               Outcome *failure);

#endif
