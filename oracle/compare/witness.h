// A miscompile, put into words.
#ifndef ORACLE_COMPARE_WITNESS_H
#define ORACLE_COMPARE_WITNESS_H

#include "oracle/compare/run_pair.h"

// Requires a pair that has just given VERDICT_MISCOMPILE. Sets the detail, witness and symptom.
void witness_write(RunPair *pair, Judgement *judgement);

#endif
