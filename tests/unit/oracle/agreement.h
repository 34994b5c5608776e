// Holds the encoder to the interpreter.
#ifndef TESTS_UNIT_ORACLE_AGREEMENT_H
#define TESTS_UNIT_ORACLE_AGREEMENT_H

#include "oracle/oracle.h"

typedef enum { NOT_COMPARED, AGREES, DISAGREES } Agreement;

// Both require programs that were imported for proofs.
// Fixes the arguments and the memory from outside, and compares what the two make of the run:
// whether it is defined, what it passes and returns, and what its arguments' buffers hold.
Agreement agreement_on_run(Oracle *oracle, const Program *program, const char *function,
                           uint64_t seed, Text *why);
// For a pair that the interpreter calls a miscompile: the encoding must not rule that out.
Agreement agreement_on_miscompile(Oracle *oracle, const Program *before, const Program *after,
                                  const char *function, bool distinct_arguments);

#endif
