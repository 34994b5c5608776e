// The rule of debug_values.h: the target's variable may have any value that the source's had.
#ifndef ORACLE_SMT_DEBUG_H
#define ORACLE_SMT_DEBUG_H

#include "oracle/smt/encoder.h"

Encode encode_debug_declare, encode_debug_value;
// Makes a gap of each debug value that may break the rule.
void debug_compare(Encoder *source, Encoder *target);

#endif
