// A miscompile, put into words.
#ifndef ORACLE_COMPARE_WITNESS_H
#define ORACLE_COMPARE_WITNESS_H

#include "oracle/compare/run_pair.h"

// Both require a pair that has just given VERDICT_MISCOMPILE.

// Whether the difference is between two defined numbers that native code can print.
bool witness_is_plain(const RunPair *pair);
// Sets the detail, witness and symptom.
void witness_write(RunPair *pair, Judgement *judgement);

// Requires a written witness. Gives it smaller numbers, where those fail in the same way.
void witness_shrink(RunPair *pair, Judgement *judgement);

#endif
